"""Finds and opens a pretrained encoder. Only data is read: no pickle, and none of its code."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from lexrel import cache, files
from lexrel.errors import LexrelError
from lexrel.hub import Repository

_WEIGHTS, _INDEX = "model.safetensors", "model.safetensors.index.json"
_NAMES_CODE = ("auto_map", "implementation", "quantization", "transformers_weights", "kernel")
_DAMAGE = (OSError, ValueError, TypeError, KeyError, RuntimeError, AttributeError, SafetensorError)


@dataclass(frozen=True)
class Base:
    name: str
    folder: Path
    settings: dict[str, Any]
    """Its config.json."""
    stamp: str
    """The hub's commit, or for a folder a value that changes with its files."""

    def config(self) -> Any:
        return safe_config(self.settings, self.name)

    def parameter_count(self) -> int:
        with torch.device("meta"):
            return sum(values.numel() for values in untrained(self.config()).parameters())

    def encoder(self) -> Any:
        with _opening(self.name):
            model, report = AutoModel.from_pretrained(
                self.folder,
                config=self.config(),
                use_safetensors=True,
                trust_remote_code=False,
                dtype=torch.float32,
                output_loading_info=True,
            )
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise LexrelError(f"{self.name} lacks weights such as {missing[0]}. Get it again.")
        return _without_pooler(model).eval()

    def tokenizer(self) -> Any:
        source = self.folder if _is_folder(self.name) else self.name
        with _opening(self.name):
            found = AutoTokenizer.from_pretrained(
                source, config=self.config(), revision=self.stamp, trust_remote_code=False
            )
            if found.backend_tokenizer.get_vocab_size(with_added_tokens=False) <= 5:
                raise ValueError("it has no tokenizer.json")
        return found


def find_base(name: files.PathLike) -> Base:
    """A folder, or a hub model, which is downloaded once it is known to be an encoder."""
    name = str(name)
    folder, repository = Path(name).expanduser(), Repository(name)

    def fetch(filename: str) -> Path | None:
        if not _is_folder(name):
            return repository.file(filename)
        return folder / filename if (folder / filename).is_file() else None

    if (config := fetch("config.json")) is None:
        raise LexrelError(f"{name} has no config.json, so it is not a transformers model.")
    with _opening(name):
        settings = dict(json.loads(config.read_bytes()))
    safe_config(settings, name)
    if not fetch(_WEIGHTS):
        if (index := fetch(_INDEX)) is None:
            raise LexrelError(
                f"{name} has no {_WEIGHTS}. Its other weights are pickles, which can run code, "
                "so lexrel does not open them. Choose a model with safetensors."
            )
        with _opening(name):
            for part in set(json.loads(index.read_bytes())["weight_map"].values()):
                if not part.endswith(".safetensors") or not fetch(part):
                    raise ValueError(f"{part} is missing, or not safetensors")
    if not _is_folder(name):
        return Base(name, config.parent, settings, config.parent.name)
    stamp = cache.stamp(sorted(path for path in folder.iterdir() if path.is_file()))
    return Base(str(folder.resolve()), folder.resolve(), settings, stamp)


def safe_config(settings: dict[str, Any], name: str) -> Any:
    """Without the keys by which a config can have transformers fetch and run code."""
    kind = str(settings.get("model_type"))
    if kind in MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        plain = {
            key: value
            for key, value in settings.items()
            if not key.startswith("_") and not any(part in key for part in _NAMES_CODE)
        }
        with _opening(name):
            config = AutoConfig.for_model(**plain)
        if not (config.is_encoder_decoder or getattr(config, "is_decoder", False)):
            return config
    elif "auto_map" in settings:
        raise LexrelError(f"{name} needs code of its own, which lexrel never runs. Choose another.")
    raise LexrelError(
        f"{name} is a {kind} model, and not an encoder. Give one like BERT, RoBERTa or XLM-R."
    )


def untrained(config: Any) -> Any:
    with _opening(config.model_type):
        make: Any = AutoModel.from_config
        model = make(config, trust_remote_code=False, dtype=torch.float32)
    return _without_pooler(model).eval()


def plain_tokenizer(description: str) -> Tokenizer:
    """One that neither pads nor cuts, and to which a word such as `<mask>` is only text."""
    tokenizer = Tokenizer.from_str(description)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def longest_input(config: Any) -> int:
    """RoBERTa's positions start at 2."""
    return min(int(getattr(config, "max_position_embeddings", 514)) - 2, 512)


def _is_folder(name: str) -> bool:
    return Path(name).expanduser().is_dir()


def _without_pooler(model: Any) -> Any:
    if isinstance(getattr(model, "pooler", None), torch.nn.Module):
        model.pooler = None
    return model


@contextmanager
def _opening(name: str) -> Iterator[None]:
    """Without the report of unused weights that transformers prints."""
    log: Any = transformers.logging
    level = log.get_verbosity()
    log.set_verbosity_error()
    hook = log.set_tqdm_hook(lambda make, args, kwargs: make(*args, **{**kwargs, "disable": True}))
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise LexrelError(f"Cannot open {name}: {cause}.") from error
    finally:
        log.set_verbosity(level)
        log.set_tqdm_hook(hook)
