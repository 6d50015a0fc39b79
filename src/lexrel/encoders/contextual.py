"""A word's vector in a sentence: the top four layers, averaged over its pieces and occurrences."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from lexrel.arrays import Floats, Ints, positions_in
from lexrel.corpus.mentions import Terms, character_spans
from lexrel.corpus.tokens import tokenise
from lexrel.errors import LexrelError
from lexrel.neural.bases import find_base, longest_input, plain_tokenizer
from lexrel.neural.batches import by_length, padded
from lexrel.neural.devices import choose_device, explained_memory, mixed_precision

_LAYERS = 4
_opening = threading.Lock()


def word_vectors(
    sentences: list[str], slots: Ints, terms: Terms, base: str, stamp: str, device: str
) -> Floats:
    """A row for each slot, sentence · terms.count + term. The slots are in order.

    A sentence past the model's limit is read in overlapping windows.
    """
    with _opening:
        model, tokenizer = _opened(base, stamp, device)
    encodings = map(tokenizer.encode, sentences)
    windows = [
        (n, part) for n, whole in enumerate(encodings) for part in (whole, *whole.overflowing)
    ]
    spans = _spans(sentences, slots, terms)
    sums = np.zeros((len(spans.slots), model.config.hidden_size), np.float32)
    pieces = np.zeros(len(spans.slots), np.float32)
    with torch.inference_mode(), explained_memory(model.device):
        for batch in by_length(np.array([len(part) for _, part in windows]), model.device):
            inputs = padded([windows[index][1].ids for index in batch], model)
            with mixed_precision(model.device):
                layers = model(**inputs, output_hidden_states=True).hidden_states[1:][-_LAYERS:]
            for index, states in zip(
                batch, torch.stack(layers).float().mean(0).cpu().numpy(), strict=True
            ):
                sentence, part = windows[index]
                here = slice(*np.searchsorted(spans.sentences, [sentence, sentence + 1]))
                starts, stops = np.array(part.offsets).T
                inside = (starts < spans.stops[here, None]) & (stops > spans.starts[here, None])
                sums[here] += inside.astype(np.float32) @ states[: len(part)]
                pieces[here] += inside.sum(axis=1)
    rows = np.zeros((len(slots), sums.shape[1]), np.float32)
    occurrences = np.bincount(spans.slots)[spans.slots]
    np.add.at(rows, spans.slots, sums / (np.maximum(pieces, 1) * occurrences)[:, None])
    return rows


@dataclass(frozen=True)
class _Spans:
    """Each occurrence of a wanted word, in characters."""

    slots: Ints
    sentences: Ints
    starts: Ints
    stops: Ints


def _spans(sentences: list[str], slots: Ints, terms: Terms) -> _Spans:
    tokens = tokenise(pa.array(sentences, pa.string()))
    places = np.array(
        [
            span
            for n, text in enumerate(sentences)
            for span in character_spans(text, tokens.spelled(n))
        ]
    )
    found = terms.find(tokens)
    which = positions_in(slots, found.sentences * terms.count + found.terms)
    starts, stops = places[found.starts, 0], places[found.stops - 1, 1]
    return _Spans(*(column[which >= 0] for column in (which, found.sentences, starts, stops)))


@lru_cache(1)
def _opened(name: str, stamp: str, device: str) -> tuple[Any, Any]:
    """A worker keeps its model from task to task."""
    if (base := find_base(name)).stamp != stamp:
        raise LexrelError(f"A worker has another version of {name}. Give them all the same one.")
    tokenizer = plain_tokenizer(base.tokenizer().backend_tokenizer.to_str())
    limit = longest_input(base.config())
    tokenizer.enable_truncation(limit, stride=limit // 4)
    return base.encoder().to(choose_device(device)), tokenizer
