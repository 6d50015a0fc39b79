"""How right and how fast the thesaurus is."""

import numpy as np

import lexrel
from benchmarks.common import command, empty_cache, report, source, timed, vectors
from lexrel.arrays import row_dots, unit
from lexrel.classifiers.methods import classifier_named
from lexrel.lexicon import building, ready
from lexrel.lexicon.choosing import Judge
from lexrel.lexicon.database import wordnet_folder
from lexrel.lexicon.wordnet import Lexicon
from lexrel.mining.pool import Pool
from lexrel.offsets.neighbours import nearest_neighbours

BEST = 1000


def thesaurus_quality(rerank=False, development=False):
    """Half of the words are held out. Settings were chosen with the halves exchanged."""
    glove, folder = vectors("glove"), wordnet_folder(None)
    taught = (np.random.default_rng(0).random(len(glove)) < 0.5) == development
    lexicon, number = Lexicon(folder, glove.words), {w: n for n, w in enumerate(glove.words)}
    plain = [
        w.lower() in entry.lemmas for w, entry in zip(glove.words, lexicon.entries, strict=True)
    ]
    judged = ~taught & plain

    def truth(pairs):
        return np.array(ready.LABELS)[lexicon.labels(np.reshape(pairs, (-1, 2)))]

    def shares(name, pairs):
        labels = truth(pairs)
        labels = labels[labels != "inflection"][:BEST]
        report(name, len(labels), *(float(np.mean(labels == x)) for x in ("synonym", "antonym")))

    report("ranking", "pairs", "synonyms", "antonyms")
    words, points = np.flatnonzero(judged), unit(glove.matrix)
    near = words[nearest_neighbours(points[words], 60).indices]
    pairs = np.unique(np.sort(np.column_stack([words.repeat(60), near.ravel()])), axis=0)
    shares("cosine", pairs[np.argsort(-row_dots(points[pairs[:, 0]], points[pairs[:, 1]]))])

    first = ready.train_first(glove, folder, taught)
    judge = Judge(ready.LABELS, classifier_named("spelled").predictor(first, [glove]))
    rerankers = {"default": None}
    if rerank:
        second = ready.train_reranker(glove, folder, first, taught)
        rerankers["reranked"] = Judge(
            ready.LABELS, classifier_named("transformer").predictor(second, [])
        )
    candidates = building.candidates(Pool(glove, []), None)
    candidates = candidates[judged[candidates.numbers].all(axis=1)]
    for name, reranker in rerankers.items():
        rows = building.typed(candidates, 0.1, judge, reranker)
        both = [way for row in rows for way in row.both_ways()]
        shares(name, [(number[r.head], number[r.tail]) for r in rows if r.relation == "synonym"])
        for kind in ("synonym", "antonym", "hypernym"):
            kept = [r for r in (both if kind == "hypernym" else rows) if r.relation == kind]
            kept = [(number[r.head], number[r.tail]) for r in kept if r.score >= 0.25]
            report(
                f"  {kind}s above .25, and precision",
                len(kept),
                float(np.mean(truth(kept) == kind)),
            )


def thesaurus_reranked():
    thesaurus_quality(rerank=True)


def thesaurus_sample():
    """100 of the default thesaurus's pairs with a word that WordNet lacks, to be judged."""
    result = lexrel.thesaurus(vectors=vectors("glove"))
    known = dict(zip(result.words, Lexicon(wordnet_folder(None), result.words).known, strict=True))
    rows = [
        r for r in result if r["head"] < r["tail"] and not (known[r["head"]] and known[r["tail"]])
    ]
    report("pairs", len(result) // 2, "with such a word", len(rows))
    for index in np.random.default_rng(0).choice(len(rows), 100, replace=False):
        report(*rows[index].values())


def thesaurus_speed():
    report("job", "seconds", "peak MB")
    glove = ("--vectors", source("glove"))
    with empty_cache():
        command("vectors", "info", source("glove"))
        report("first use", *command("thesaurus", "cheap", *glove))
        report("one word", *min(command("thesaurus", "cheap", *glove) for _ in range(3)))
        report("30,000 words", *command("thesaurus", *glove))
        report("the same in the API", timed(lexrel.thesaurus, vectors=source("glove"))[0])


BENCHMARKS = (thesaurus_quality, thesaurus_reranked, thesaurus_sample, thesaurus_speed)
