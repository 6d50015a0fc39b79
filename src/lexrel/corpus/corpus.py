"""A user's text, and the cached shards that every other step reads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel import cache, files
from lexrel.arrays import Ints
from lexrel.corpus import reading, shards
from lexrel.corpus.merging import merged
from lexrel.corpus.tokens import are_words, folded
from lexrel.corpus.workers import Output, Workers
from lexrel.errors import LexrelError, check_count, listed
from lexrel.parallel import cores
from lexrel.progress import bar

SHARD_SHIFT = 32
"""A sentence's number is its shard's, shifted by this, plus its row."""
_COUNT = "count"


class Corpus:
    """Text files, folders or globs, and how to read them.

    `field` names the text in JSON Lines. Words match in any letter case unless `keep_case`. The
    work goes to `workers` local processes, by default one for each core, or a Dask `scheduler`.
    """

    def __init__(
        self,
        sources: files.PathLike | Iterable[files.PathLike],
        *,
        field: str | None = None,
        keep_case: bool = False,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        given = [sources] if isinstance(sources, str | os.PathLike) else sources
        try:
            self.sources = [os.fspath(source) for source in given]
        except TypeError as error:
            raise LexrelError("A corpus is a path or a list of paths.") from error
        if not self.sources or not all(self.sources):
            raise LexrelError("A corpus needs a file, a folder or a glob.")
        check_count("workers", 1 if workers is None else workers)
        self.name = listed(self.sources, 3)
        self.field, self.keep_case = field, keep_case
        self.workers = Workers(workers or cores(), scheduler)

    def __repr__(self) -> str:
        return f"<Corpus {self.name}>"


@dataclass(frozen=True)
class Text:
    """A corpus as it was when it was opened, in shards."""

    corpus: Corpus
    shards: list[Path]
    key: str
    """Names the corpus in the cache."""
    state: str
    """Changes with its content."""
    inputs: tuple[str, ...]

    def map(self, what: str, function: Callable[..., Output], *shared: Any) -> Iterator[Output]:
        """Call `function(shard, number, *shared)` for each shard."""
        tasks = ((files.read_bytes(path), n, *shared) for n, path in enumerate(self.shards))
        with bar(what, len(self.shards), "shards") as progress:
            for result in self.corpus.workers.map(function, tasks):
                progress.update()
                yield result

    def sentences(self, numbers: Ints) -> pa.Array:
        """The sentences with these numbers, which must be in order."""
        homes, starts = np.unique(numbers >> SHARD_SHIFT, return_index=True)
        rows = np.split(numbers % (1 << SHARD_SHIFT), starts[1:])
        parts = (
            shards.sentences_of(files.read_bytes(self.shards[home])).take(part)
            for home, part in zip(homes, rows, strict=False)
        )
        return pa.chunked_array(parts, pa.string()).cast(pa.large_string()).combine_chunks()

    def word_counts(self) -> pa.Table:
        """Each word's `key`, commonest `spelling` and `count`, the most frequent first."""
        order = [("count", "descending"), ("spelling", "descending")]
        total = merged(self.map("Counting words", _count_tokens), _summed, len).sort_by(order)
        total = total.append_column("key", folded(total["spelling"], self.corpus.keep_case))
        words = total.group_by("key", use_threads=False).aggregate(
            [("spelling", "first"), ("count", "sum")]
        )
        return words.rename_columns(["key", "spelling", "count"]).sort_by(order)


def open_text(source: Any) -> Text:
    """Split the corpus into shards, or those of them that an earlier run did not finish."""
    corpus = source if isinstance(source, Corpus) else Corpus(source)
    paths = reading.without_media(reading.find_files(corpus.sources))
    key = " ".join(str(Path(name).expanduser().resolve()) for name in corpus.sources)
    key += f" ({corpus.field})" if corpus.field else ""
    state = cache.digest(f"{shards.VERSION} {reading.BLOCK} {cache.stamp(paths)}")
    with cache.workspace("corpora", key, state) as folder:
        made = sorted(folder.glob("*.arrow"))
        if not (folder / _COUNT).exists() or (folder / _COUNT).read_text() != str(len(made)):
            _make_shards(corpus, paths, folder)
            made = sorted(folder.glob("*.arrow"))
            if not any(are_words(shards.tokens_of(p.read_bytes()).vocabulary).any() for p in made):
                raise LexrelError(f"{corpus.name} holds no words. Is it the right corpus?")
            (folder / _COUNT).write_text(str(len(made)))
    return Text(corpus, made, key, state, tuple(map(str, paths)))


def _make_shards(corpus: Corpus, paths: list[Path], folder: Path) -> None:
    targets: deque[Path] = deque()

    def unfinished(blocks: Iterator[bytes]) -> Iterator[tuple[bytes]]:
        for number, block in enumerate(blocks):
            if not (target := folder / f"{number:07}.arrow").exists():
                targets.append(target)
                yield (block,)

    with bar("Reading the corpus", sum(path.stat().st_size for path in paths), "B") as progress:
        blocks = reading.text_blocks(paths, corpus.field, progress.update)
        for shard in corpus.workers.map(shards.make_shard, unfinished(blocks)):
            with files.replacing(targets.popleft()) as scratch:
                scratch.write_bytes(shard)


def _count_tokens(shard: bytes, number: int) -> pa.Table:
    tokens = shards.tokens_of(shard)
    counts = np.bincount(tokens.numbers, minlength=len(tokens.vocabulary))
    return pa.table({"spelling": tokens.vocabulary, "count": counts}).filter(
        are_words(tokens.vocabulary)
    )


def _summed(parts: list[pa.Table]) -> pa.Table:
    sums = pa.concat_tables(parts).group_by("spelling").aggregate([("count", "sum")])
    return sums.rename_columns(["spelling", "count"])
