"""The network: an encoder that reads `' head ' <mask> ' tail '`, and a layer that scores labels."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag
from transformers.initialization import no_init_weights

from lexrel.arrays import Floats, Ints, row_dots, unit
from lexrel.classifiers.protocol import Arrays, Pairs
from lexrel.errors import LexrelError, listed
from lexrel.neural.bases import Base, longest_input, plain_tokenizer, safe_config, untrained
from lexrel.neural.batches import by_length, padded
from lexrel.neural.devices import mixed_precision
from lexrel.parallel import blocks
from lexrel.progress import note

_KEPT = 3 / 4
"""The share of layers that is used. Those above are specialised in predicting words."""
_FEW_LAYERS = 6


@dataclass(frozen=True)
class Inputs:
    """Input i is pair i, and input i + len(pairs) is the same pair reversed."""

    ids: list[list[int]]
    masks: Ints
    """Where each has its mask."""
    cosines: Floats
    """Between the two words' rows in the encoder's embedding table."""

    @property
    def lengths(self) -> Ints:
        return np.array([len(ids) for ids in self.ids])

    @property
    def pair_count(self) -> int:
        return len(self.ids) // 2


class Reader(nn.Module):
    mean: Tensor
    spread: Tensor
    mixed = True
    """Whether to use bfloat16 where the device has it."""

    def __init__(self, encoder: Any, tokenizer: str, template: Ints, label_count: int) -> None:
        """`template` has the tokens around the mask, with -1 for each of the two words."""
        super().__init__()
        self.encoder, self.template = encoder, template
        self.tokenizer = plain_tokenizer(tokenizer)
        width = encoder.config.hidden_size * 2 + 1
        self.labels = nn.Linear(width, 2 * label_count)
        """One set of scores for a pair in its own order, and one for it reversed."""
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))

    @staticmethod
    def pretrained(base: Base, label_count: int) -> "Reader":
        tokenizer, encoder = base.tokenizer(), base.encoder()
        if tokenizer.mask_token is None:
            raise LexrelError(f"{base.name} has no mask token. Give an encoder like BERT.")
        quote = tokenizer(" '", add_special_tokens=False)["input_ids"]
        opening = tokenizer(f"' {tokenizer.mask_token} '")["input_ids"]
        place = opening.index(tokenizer.mask_token_id)
        middle = [-1, *quote, opening[place], *quote, -1]
        template = np.array([*opening[:place], *middle, *opening[place + 1 :]])
        encoder.get_input_embeddings().requires_grad_(False)
        layers = _layers(encoder)
        if len(layers) > _FEW_LAYERS:
            encoder.config.num_hidden_layers = round(len(layers) * _KEPT)
            del layers[encoder.config.num_hidden_layers :]
            for name in ("layer_types", "attention_window"):
                if isinstance(each := getattr(encoder.config, name, None), list):
                    del each[len(layers) :]
        return Reader(encoder, tokenizer.backend_tokenizer.to_str(), template, label_count)

    @staticmethod
    def from_arrays(arrays: Arrays) -> "Reader":
        try:
            settings = json.loads(arrays["config"].tobytes())
            with no_init_weights():
                encoder = untrained(safe_config(settings, "The model's base"))
            label_count = len(arrays["weights.labels.bias"]) // 2
            text = arrays["tokenizer"].tobytes().decode()
            reader = Reader(encoder, text, arrays["template"], label_count)
            names = reader.state_dict()
            reader.load_state_dict({k: torch.from_numpy(arrays[f"weights.{k}"]) for k in names})
        except (KeyError, ValueError, RuntimeError) as error:
            raise LexrelError(f"The model is damaged ({error}). Train it again.") from error
        return reader.eval()

    def to_arrays(self) -> Arrays:
        """Everything, so that a model needs neither its base nor the network."""
        texts = {
            "config": self.encoder.config.to_json_string(use_diff=False),
            "tokenizer": self.tokenizer.to_str(),
        }
        arrays: Arrays = {name: np.frombuffer(x.encode(), np.uint8) for name, x in texts.items()}
        arrays["template"] = self.template
        for name, values in self.state_dict().items():
            is_large = (
                name.startswith("encoder.") and values.ndim == 2 and values.is_floating_point()
            )
            arrays[f"weights.{name}"] = (values.half() if is_large else values).cpu().numpy()
        return arrays

    def inputs(self, pairs: Pairs) -> Inputs:
        """A space before each word gives it the token that it has in running text."""
        spaced = [" " + " ".join(word.replace("_", " ").split()) for word in pairs.words]
        pieces = [x.ids for x in self.tokenizer.encode_batch(spaced, add_special_tokens=False)]
        most = (longest_input(self.encoder.config) - len(self.template)) // 2
        if long := listed(
            w[:30] for w, ids in zip(pairs.words, pieces, strict=True) if len(ids) > most
        ):
            note(f"Only the first {most} tokens of these are read: {long}.")
        first, second = np.flatnonzero(self.template < 0)
        before, middle, after = (
            x[x >= 0].tolist() for x in np.split(self.template, [first, second])
        )
        both = np.vstack([pairs.numbers, pairs.numbers[:, ::-1]])
        ids = [
            before + pieces[a][:most] + middle + pieces[b][:most] + after for a, b in both.tolist()
        ]
        masks = (
            len(before) + len(middle) // 2 + np.minimum([len(x) for x in pieces], most)[both[:, 0]]
        )
        return Inputs(ids, masks, np.tile(self._cosines(pieces, pairs.numbers), 2))

    @torch.no_grad()
    def _cosines(self, pieces: list[list[int]], pairs: Ints) -> Floats:
        table = self.encoder.get_input_embeddings().weight
        tokens = torch.tensor(
            [*chain.from_iterable(pieces)], dtype=torch.int64, device=table.device
        )
        starts = torch.tensor(np.cumsum([0, *map(len, pieces[:-1])]), device=table.device)
        words = unit((embedding_bag(tokens, table, starts) - table.mean(dim=0)).cpu().numpy())
        parts = (pairs[part].T for part in blocks(len(pairs), 4096))
        return np.concatenate([row_dots(words[heads], words[tails]) for heads, tails in parts])

    def states(self, inputs: Inputs, rows: Ints) -> Tensor:
        """The mask's last state, the mean of all tokens', and the words' cosine."""
        batch = padded([inputs.ids[row] for row in rows], self.encoder)
        with mixed_precision(self.mean.device, self.mixed):
            hidden: Tensor = self.encoder(**batch).last_hidden_state
        at_masks = hidden[torch.arange(len(rows)), torch.tensor(inputs.masks[rows])].float()
        real = batch["attention_mask"][..., None]
        means = (hidden.float() * real).sum(dim=1) / real.sum(dim=1)
        return torch.column_stack([at_masks, means, at_masks.new_tensor(inputs.cosines[rows])])

    def scores(self, inputs: Inputs, rows: Ints, states: Tensor) -> Tensor:
        both: Tensor = self.labels((states - self.mean) / self.spread).unflatten(1, (2, -1))
        return both[torch.arange(len(rows)), torch.tensor(rows // inputs.pair_count)]

    @torch.no_grad()
    def all_states(self, inputs: Inputs, rows: Ints, done: Callable[[int], object] = int) -> Tensor:
        self.eval()
        states = self.mean.new_empty((len(rows), len(self.mean)))
        for batch in by_length(inputs.lengths[rows], self.mean.device):
            states[torch.tensor(batch)] = self.states(inputs, rows[batch])
            done(len(batch))
        return states

    @torch.no_grad()
    def log_shares(self, inputs: Inputs, rows: Ints, states: Tensor) -> Floats:
        scores = self.scores(inputs, rows, states)
        shares: Floats = scores.log_softmax(dim=1).cpu().numpy()
        return shares


def _layers(encoder: Any) -> nn.ModuleList:
    """Empty for a design, such as ALBERT's, that is no plain stack. That one is tuned whole."""
    size = encoder.config.num_hidden_layers
    stacks = [m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == size]
    return stacks[0] if len(stacks) == 1 else nn.ModuleList()
