"""Finds more pairs of a relation from examples. Nothing here reads spelling."""

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, best_first, first_occurrences, ranks_within, row_dots
from lexrel.mining.contest import Candidates, Contest, run_out, scores, soft_maximum, winners
from lexrel.mining.pool import Pool
from lexrel.mining.relation import Examples, Relation, agreement, learn
from lexrel.offsets.edges import SAME_WORD
from lexrel.parallel import blocks, in_parallel

_LEARNING_STEPS = (10, 20, 30)
"""How many of the best new pairs join the examples, round by round."""
_FOUND_WEIGHT = 0.4
_CLASS_WORDS = (120, 1500)
_LEAST_PARALLEL = 0.08
_CONTESTANTS = 15_000
_ODD = 0.3
_TRIALS = 7
_CLEAR_LOSS = 0.3
"""Held-out examples that lose to their rivals by this much show that words have many partners."""
_REPEAT_COST = 0.1


class Expansion:
    """One relation, learned from examples and counter-examples (n × 2 arrays of pool words)."""

    def __init__(self, pool: Pool, examples: Ints, counter: Ints, top: int) -> None:
        self._pool, self._examples, self._counter = pool, examples, counter
        self._class_words = int(np.clip(2 * top, *_CLASS_WORDS))
        self._contestants = max(_CONTESTANTS, 20 * top)
        # An example's tail may answer a new head, as with a currency that countries share.
        self._allowed_heads, self._allowed_tails = (pool.searched_and(side) for side in examples.T)

        given = pool.examples(examples)
        factors = _agreement_factors(given)
        self.odd: Bools = factors < _ODD
        """The examples that disagree with the others, and so count for little."""
        given = given.scaled(factors)
        self._contest = self._contest_for(given)
        self._learn(given)
        for count in () if self._contest.is_loose else _LEARNING_STEPS:
            # Each tail teaches once, or one that fits many heads would draw the relation to it.
            best = self._new[first_occurrences(self._pairs.tails[self._new])][:count]
            leading = self._confidences[best]
            found = self._pairs[best[leading > 0.5 * leading.max(initial=0)]]
            rows = pool.points(found.heads), pool.points(found.tails)
            self._learn(given + Examples.plain(*rows, _FOUND_WEIGHT))

    def best(self, top: int) -> tuple[Ints, Ints, Floats]:
        """Heads, tails and scores of the best new pairs."""
        chosen = self._new[:top]
        pairs = self._pairs[chosen]
        return pairs.heads, pairs.tails, self._scores(self._confidences[chosen])

    def tails_for(self, head: int, top: int) -> tuple[Ints, Floats]:
        """The best tails for one head, with their scores."""
        fits = self._own_fits(np.array([head]), as_heads=True)[0]
        fits[self._pool.among(np.array([head]), np.arange(len(fits)), self._counter)] = -np.inf
        tails = best_first(fits, top + 20)
        tails = tails[np.isfinite(fits[tails])]
        rated = self.rate(np.full(len(tails), head), tails)
        order = best_first(rated, top)
        return tails[order], rated[order]

    def rate(self, heads: Ints, tails: Ints) -> Floats:
        """Scores of any pairs, each against all rivals for its two words."""
        pool, products = self._pool, self._products
        cosines = np.empty(len(heads), np.float32)
        for part in blocks(len(heads), 4096):
            cosines[part] = row_dots(pool.points(heads[part]), pool.points(tails[part]))
        fits = self._relation.fit(products[:, heads], products[:, tails], cosines)
        head_totals = np.maximum(self._totals(heads, as_heads=True), fits)
        tail_totals = np.maximum(self._totals(tails, as_heads=False), fits)
        pairs = Candidates(heads, tails, cosines, fits)
        confidences = self._contest.against(pairs, head_totals, tail_totals)
        return np.where(cosines < SAME_WORD, self._scores(confidences), 0)

    def _contest_for(self, given: Examples) -> Contest:
        """Hold out each example in turn, to see whether a word has one partner or many."""
        pool = self._pool
        trials = np.flatnonzero(~self.odd & ~pool.composed[self._examples].any(axis=1))[:_TRIALS]
        if len(trials) < 3:
            return Contest(pool.crowding)
        held_out = [learn(given.scaled(np.arange(len(given)) != trial)) for trial in trials]
        pairs = self._examples[trials]
        rows = [np.vstack([r.axes, pool.points(p)]) for r, p in zip(held_out, pairs, strict=True)]
        losses = []
        for relation, (head, tail), products in zip(
            held_out, pairs, np.split(pool.products(np.vstack(rows)), len(rows)), strict=True
        ):
            axes, (head_cosines, tail_cosines) = products[:3], products[3:, None]
            tails = self._rival_fits(relation, axes, np.array([head]), head_cosines, as_heads=True)
            heads = self._rival_fits(relation, axes, np.array([tail]), tail_cosines, as_heads=False)
            own = relation.fit(axes[:, head], axes[:, tail], head_cosines[0, tail])
            losses.append(np.maximum(soft_maximum(np.vstack([tails, heads])) - own, 0))
        head_rigour, tail_rigour = 1 / (1 + (np.median(losses, axis=0) / _CLEAR_LOSS) ** 4)
        return Contest(pool.crowding, float(head_rigour), float(tail_rigour))

    def _learn(self, examples: Examples) -> None:
        pool = self._pool
        self._relation = learn(examples, pool.examples(self._counter))
        self._products = pool.products(self._relation.axes)
        # A refused pair stays a rival, or its head's next tail, which is mostly worse, would rise.
        pairs = self._candidates()
        allowed = ~pool.among(pairs.heads, pairs.tails, self._counter)
        self._confidences = self._contest.among(pairs)[allowed]
        self._pairs = pairs = pairs[allowed]
        if self._contest.is_loose:
            for words in (pairs.heads, pairs.tails):
                earlier_uses = ranks_within(words, np.lexsort((-self._confidences, words)))
                self._confidences -= _REPEAT_COST * np.log1p(earlier_uses)
        self._new = self._winners()
        self._cut, self._top = run_out(self._confidences[self._new])

    def _candidates(self) -> Candidates:
        """Pairs of neighbours, and every likely head with every likely tail, however far apart."""
        pool, products = self._pool, self._products
        lengths = np.maximum(np.linalg.norm(self._relation.axes[1:], axis=1), 1e-6)
        head_like, tail_like = products[1:] / lengths[:, None]
        class_heads = self._likeliest(head_like - 0.3 * tail_like, self._allowed_heads)
        class_tails = self._likeliest(tail_like - 0.3 * head_like, self._allowed_tails)
        class_heads = np.union1d(class_heads, self._examples[:, 0])

        heads, tails, cosines, _ = pool.space.edges.along(products[0], _LEAST_PARALLEL)
        # 0 for a word that may not stand here, 2 for one of the class, and 1 for any other.
        head_kinds, tail_kinds = np.array([self._allowed_heads, self._allowed_tails], np.int8)
        head_kinds[class_heads] = tail_kinds[class_tails] = 2
        kinds = head_kinds.take(heads) * tail_kinds.take(tails)
        apart = np.flatnonzero((kinds > 0) & (kinds < 4))
        across = pool.points(class_heads) @ pool.points(class_tails).T
        rows, columns = np.nonzero(across < SAME_WORD)
        heads = np.concatenate([heads[apart], class_heads[rows]])
        tails = np.concatenate([tails[apart], class_tails[columns]])
        cosines = np.concatenate([cosines[apart], across[rows, columns]])
        fits = self._relation.fit(products.take(heads, 1), products.take(tails, 1), cosines)
        pairs = Candidates(heads, tails, cosines, fits)
        if len(fits) > self._contestants:
            least = np.partition(fits, -self._contestants)[-self._contestants]
            pairs = pairs[np.flatnonzero(fits >= least)]
        return pairs[pool.variants[pairs.heads] != pool.variants[pairs.tails]]

    def _likeliest(self, likeness: Floats, allowed: Bools) -> Ints:
        words = np.flatnonzero(allowed)
        return words[best_first(likeness[words], self._class_words)]

    def _winners(self) -> Ints:
        """The best tail of each head or, if the examples repeat a head, the reverse."""
        pairs, (heads, tails) = self._pairs, self._examples[~self.odd].T
        heads_repeat, tails_repeat = len(set(heads)) < len(heads), len(set(tails)) < len(tails)
        if self._contest.is_loose or (heads_repeat and tails_repeat):
            won = best_first(self._confidences)
        else:
            words, taken = (pairs.tails, tails) if heads_repeat else (pairs.heads, heads)
            won = winners(words, self._confidences)
            won = won[~np.isin(words[won], taken)]
        shown = np.vstack([self._examples, self._examples[:, ::-1]])
        return won[~self._pool.among(pairs.heads[won], pairs.tails[won], shown)]

    def _rival_fits(
        self, relation: Relation, products: Floats, words: Ints, cosines: Floats, as_heads: bool
    ) -> Floats:
        """The fit of each of `words` with every word that may be its partner."""
        own, others = products[:, words, None], products[:, None, :]
        fits = relation.fit(*((own, others) if as_heads else (others, own)), cosines)
        distinct = (cosines < SAME_WORD) & (self._pool.variants != self._pool.variants[words, None])
        allowed = self._allowed_tails if as_heads else self._allowed_heads
        return np.where(distinct & allowed, fits, -np.inf)

    def _own_fits(self, words: Ints, as_heads: bool) -> Floats:
        cosines = self._pool.products(self._pool.points(words))
        return self._rival_fits(self._relation, self._products, words, cosines, as_heads)

    def _totals(self, words: Ints, as_heads: bool) -> Floats:
        distinct, back = np.unique(words, return_inverse=True)

        def totals(part: slice) -> Floats:
            return soft_maximum(self._own_fits(distinct[part], as_heads))

        found = in_parallel(totals, blocks(len(distinct), 32))
        joined: Floats = np.concatenate([np.zeros(0, np.float32), *found])[back]
        return joined

    def _scores(self, confidences: Floats) -> Floats:
        return scores(confidences, self._cut, self._top)


def _agreement_factors(examples: Examples) -> Floats:
    """1 for an example that agrees with the others about as well as most do, and less below."""
    agreed = agreement(examples.offsets, examples.weights)
    usual = float(np.median(agreed))
    if len(examples) < 3 or usual < 0.1:
        return np.ones(len(examples), np.float32)
    factors: Floats = np.clip(agreed / (0.8 * usual), 0.02, 1)
    return factors
