"""BERT-D and BERT-C: equations 1 and 2 of Jadhav et al."""

import hashlib
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from lexrel import cache
from lexrel.arrays import Floats, Ints, runs
from lexrel.corpus.corpus import Text
from lexrel.corpus.mentions import Terms, terms_for
from lexrel.corpus.scanning import couple_keys, scan
from lexrel.corpus.workers import Workers
from lexrel.encoders.contextual import word_vectors
from lexrel.encoders.encoder import Prepared, Streaming
from lexrel.errors import LexrelError
from lexrel.neural.bases import Base
from lexrel.neural.devices import check_memory, choose_device, free_memory
from lexrel.parallel import blocks
from lexrel.progress import bar, note

_SENTENCES_A_TASK = 256
_CHARACTERS_A_TOKEN = 4.5
_FLOPS_A_CORE = 6e10
_BYTES_A_WORKER = 600_000_000
"""Besides the weights."""


@dataclass
class BertEncoder(Streaming):
    name: str
    """bert-d or bert-c"""
    text: Text
    base: Base
    device: str
    limit: int
    """The most sentences for one pair."""
    seed: int
    lacks = "no sentence holds both words"

    def prepare(self, words: list[str], pairs: Ints) -> Prepared:
        terms, term_of = terms_for(words, self.text.corpus.keep_case)
        heads, tails = term_of[pairs].T
        keys = couple_keys(heads, tails, terms.count)
        shared = scan(self.text, terms, keys, self.limit, self.seed)
        chosen, homes = np.unique(shared.hit_sentences, return_inverse=True)
        slots = np.unique(homes * terms.count + np.divmod(shared.hit_keys, terms.count))
        vectors = self._word_vectors(words, terms, chosen, slots, len(shared.keys))

        def rows(which: Ints) -> Floats:
            sizes, sentences = shared.sentences_of(keys[which])
            first = np.searchsorted(chosen, sentences) * terms.count
            shares = np.repeat(1 / sizes, sizes).astype(np.float32)
            bounds, shape = np.append(0, np.cumsum(sizes)), (len(which), len(slots))
            columns = (
                np.searchsorted(slots, first + x[which].repeat(sizes)) for x in (heads, tails)
            )
            head, tail = (sparse.csr_array((shares, x, bounds), shape) @ vectors for x in columns)
            return head - tail if self.name == "bert-d" else np.hstack([head, tail])

        return Prepared(shared.count_of(keys) > 0, rows)

    def _word_vectors(
        self, words: list[str], terms: Terms, chosen: Ints, slots: Ints, pair_count: int
    ) -> Floats:
        """A file with a row for each slot, filled by tasks of sentences of about one length."""
        shape = (len(slots), self.base.config().hidden_size)
        if not len(slots):
            return np.zeros(shape, np.float32)
        asked = hashlib.sha256(ascii(words).encode() + chosen.tobytes() + slots.tobytes())
        name = f"{self.text.key} {self.base.name} {asked.hexdigest()[:24]} {terms.keep_case}"
        with cache.workspace("encodings", name, self.text.state + self.base.stamp) as folder:
            sentences = self.text.sentences(chosen)
            order = np.argsort(-pc.utf8_length(sentences).to_numpy(), kind="stable")
            tasks = [order[part] for part in blocks(len(order), _SENTENCES_A_TASK)]
            vectors, done = _files(folder, shape, len(tasks))
            bounds = np.searchsorted(slots, np.arange(len(chosen) + 1) * terms.count)
            sizes, left = np.diff(bounds), np.flatnonzero(done == 0)

            def task(rows: Ints) -> tuple[object, ...]:
                own = slots[runs(bounds[rows], sizes[rows])] % terms.count
                own += np.arange(len(rows)).repeat(sizes[rows]) * terms.count
                base, texts = self.base, sentences.take(rows).to_pylist()
                return texts, own, terms, base.name, base.stamp, self.device

            if len(left):
                waiting = sentences.take(np.concatenate([tasks[number] for number in left]))
                workers = self._announce(waiting, pair_count, vectors.nbytes)
                found = workers.map(word_vectors, (task(tasks[number]) for number in left))
                with bar(f"Encoding with {self.base.name}", len(left), "batches") as progress:
                    for number, values in zip(left, found, strict=True):
                        vectors[runs(bounds[tasks[number]], sizes[tasks[number]])] = values
                        vectors.flush()
                        done[number] = 1
                        progress.update()
        return np.asarray(vectors)

    def _announce(self, sentences: pa.Array, pair_count: int, disk: int) -> Workers:
        """Say what the run will cost, and choose as many workers as there is memory for."""
        workers, weights, config = (
            self.text.corpus.workers,
            self.base.parameter_count(),
            self.base.config(),
        )
        tokens = pc.sum(pc.utf8_length(sentences)).as_py() / _CHARACTERS_A_TOKEN
        flops = 2 * tokens * (weights - config.vocab_size * config.hidden_size)
        note(
            f"Encoding {len(sentences):,} sentences for {pair_count:,} pairs takes about "
            f"{flops / _FLOPS_A_CORE / 60:,.1f} minutes of one core, and {disk / 1e9:,.2f} "
            "GB in the cache. --sentences lowers both, and a run that is stopped resumes."
        )
        if workers.scheduler:
            return workers
        device, each = choose_device(self.device), 4 * weights + _BYTES_A_WORKER
        check_memory(each, device, self.base.name)
        most = free_memory(device) // each if device.type == "cpu" else 1
        return replace(workers, count=max(min(workers.count, most), 1))


def _files(folder: Path, shape: tuple[int, int], task_count: int) -> tuple[np.memmap, np.memmap]:
    """The vectors, and a mark for each task that is done."""
    vectors, done, size = folder / "vectors.f32", folder / "done", 4 * shape[0] * shape[1]
    begun = all(
        p.is_file() and p.stat().st_size == n for p, n in ((vectors, size), (done, task_count))
    )
    if not begun and size > (free := shutil.disk_usage(folder).free):
        raise LexrelError(
            f"The vectors need {size / 1e9:,.1f} GB, and the cache has {free / 1e9:,.1f} GB. "
            "Give fewer --sentences, or set LEXREL_CACHE to a larger disk."
        )
    marks = np.memmap(done, np.uint8, "r+" if begun else "w+", shape=task_count)
    return np.memmap(vectors, np.float32, "r+" if begun else "w+", shape=shape), marks
