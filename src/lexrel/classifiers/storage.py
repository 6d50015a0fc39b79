"""A saved model: a folder with model.json and one safetensors file. It holds data only."""

import hashlib
import json
import secrets
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from lexrel import files
from lexrel.classifiers.protocol import Arrays
from lexrel.errors import LexrelError

FORMAT, VERSION = "lexrel model", 1
_DESCRIPTION = "model.json"


@dataclass(frozen=True)
class SourceRecord:
    location: str | None
    """Where the vectors were at training, unless they were in memory."""
    fingerprint: str


@dataclass(frozen=True)
class Stored:
    method: str
    labels: list[str]
    sources: list[SourceRecord]
    arrays: Arrays


def check_target(path: files.PathLike) -> None:
    """A model may replace another model or fill an empty folder, and nothing else."""
    folder = Path(path).expanduser()
    files.check_output(path, ())
    with files.explained(path, "write"):
        if folder.exists() and not (
            folder.is_dir() and (_is_model(folder) or not any(folder.iterdir()))
        ):
            raise LexrelError(f"{path} exists and is not a lexrel model. Choose another name.")


def write_model(path: files.PathLike, model: Stored) -> None:
    """Weights are named by their hash, so the old model is whole until model.json changes."""
    check_target(path)
    folder = Path(path).expanduser()
    weights = safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in model.arrays.items()})
    description = {
        "format": FORMAT,
        "version": VERSION,
        "method": model.method,
        "labels": model.labels,
        "vectors": [asdict(source) for source in model.sources],
        "weights_sha256": (digest := hashlib.sha256(weights).hexdigest()),
    }
    place = folder if folder.exists() else folder.with_name(f".lexrel-{secrets.token_hex(6)}.part")
    try:
        with files.explained(path, "write"):
            place.mkdir(exist_ok=True)
            with files.replacing(_weights_file(place, digest)) as scratch:
                scratch.write_bytes(weights)
            with files.replacing(place / _DESCRIPTION) as scratch:
                scratch.write_text(json.dumps(description, indent=2) + "\n", encoding="utf-8")
            for old in set(place.glob(f"weights-{'[0-9a-f]' * 16}.safetensors")) - {
                _weights_file(place, digest)
            }:
                old.unlink()
            if place != folder:
                place.rename(folder)
    finally:
        if place != folder:
            shutil.rmtree(place, ignore_errors=True)


def read_model(path: files.PathLike) -> Stored:
    folder = Path(path).expanduser()
    if not _is_model(folder):
        raise LexrelError(
            f"{path} is not a lexrel model with a sound {_DESCRIPTION}. Make one with lexrel train."
        )
    about = json.loads(files.read_bytes(folder / _DESCRIPTION))
    if about.get("version") != VERSION:
        raise LexrelError(f"{path} has format version {about.get('version')}. Upgrade lexrel.")
    try:
        digest = bytes.fromhex(about["weights_sha256"]).hex()
        weights = files.read_bytes(_weights_file(folder, digest))
        if hashlib.sha256(weights).hexdigest() != digest:
            raise ValueError("the weights do not match their checksum")
        sources = [SourceRecord(**source) for source in about["vectors"]]
        labels = [str(label) for label in about["labels"]]
        return Stored(str(about["method"]), labels, sources, safetensors.numpy.load(weights))
    except (KeyError, TypeError, ValueError, safetensors.SafetensorError) as error:
        raise LexrelError(f"{path} is damaged ({error}). Copy or train it again.") from error


def _is_model(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _DESCRIPTION).read_bytes())["format"] == FORMAT)
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return False


def _weights_file(folder: Path, digest: str) -> Path:
    return folder / f"weights-{digest[:16]}.safetensors"
