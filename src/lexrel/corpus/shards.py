"""A block of text as sentences and tokens, in the form that is cached and sent to workers."""

import pyarrow as pa

from lexrel.corpus.tokens import Tokens, split_sentences, tokenise

VERSION = 1
"""Changes with the rules for sentences and tokens."""


def make_shard(text: bytes) -> bytes:
    sentences = split_sentences(text.decode())
    tokens = tokenise(sentences)
    words = pa.DictionaryArray.from_arrays(tokens.numbers, tokens.vocabulary)
    batch = pa.record_batch(
        {"text": sentences, "tokens": pa.LargeListArray.from_arrays(tokens.bounds, words)}
    )
    sink, options = pa.BufferOutputStream(), pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_file(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    shard: bytes = sink.getvalue().to_pybytes()
    return shard


def sentences_of(shard: bytes) -> pa.Array:
    return _column(shard, 0)


def tokens_of(shard: bytes) -> Tokens:
    lists = _column(shard, 1)
    return Tokens(
        lists.values.dictionary, lists.values.indices.to_numpy(), lists.offsets.to_numpy()
    )


def _column(shard: bytes, index: int) -> pa.Array:
    options = pa.ipc.IpcReadOptions(included_fields=[index], use_threads=False)
    return pa.ipc.open_file(shard, options=options).get_batch(0).column(0)
