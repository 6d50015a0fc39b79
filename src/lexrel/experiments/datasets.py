"""The public data that the papers use, from a user's folder or from its source."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from lexrel import cache, files
from lexrel.downloads import download
from lexrel.errors import LexrelError

_GITHUB = "https://raw.githubusercontent.com"
_WIKIPEDIA = f"{_GITHUB}/jason-feng/wikiVisual/1c0fac92f29f17c1603bfffbe864e0dfdff66897/text/AA"
_COGALEX = "sites.google.com/site/cogalex2016/home/shared-task"


@dataclass(frozen=True)
class Dataset:
    path: str
    """Within the folder of `--data`."""
    credit: str
    sha256: str
    urls: tuple[str, ...] = ()
    """With none, it is fetched by hand."""


def _cogalex(path: str, sha256: str) -> Dataset:
    return Dataset(f"cogalex-v/{path}", "Santus et al. 2016, labelled by crowd workers", sha256)


DATASETS = {
    "Google": Dataset(
        "google/questions-words.txt",
        "Mikolov et al. 2013",
        "8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
        (
            f"{_GITHUB}/tmikolov/word2vec/20c129af10659f7c50e86e3be406df663beff438"
            "/questions-words.txt",
        ),
    ),
    "DiffVec": Dataset(
        "diffvec/word_pairs_final.SEMBLESS.csv",
        "Vylomova et al. 2016",
        "a30ccafc415c548a16b907e8e7a73bdde7d7d66a10d1a6afe41cedbfeb235315",
        (
            f"{_GITHUB}/ivri/DiffVec/ae7afdfc79d997b679d95f14765dd255eba42a14"
            "/word_pairs_final.SEMBLESS.csv",
        ),
    ),
    "Wikipedia": Dataset(
        "wikipedia",
        "a sample of the English Wikipedia of 2015, by its contributors",
        "2af13395f799dd7982c9b62fdbad0a20521e1c22f29e5ed019f2e4703b37ad32",
        tuple(f"{_WIKIPEDIA}/wiki_{number:02}" for number in range(100)),
    ),
    "CogALex-V train 1": _cogalex(
        "train/gold_task1.txt", "58250e1a040ee22fe512841cd330b574d9a89773dfc6d7ef4c5e5f4ad32d7539"
    ),
    "CogALex-V train 2": _cogalex(
        "train/gold_task2.txt", "b7903c17c3c5821e097e0f550f7341a10374bfc1ee79ed6cb9ad32192a6079bb"
    ),
    "CogALex-V test 1": _cogalex(
        "test/gold_task1.txt", "7dbedf68f8db9b4c514aef4aa51e2f36758e59f3f88f32e6c5779c2a7b489e8a"
    ),
    "CogALex-V test 2": _cogalex(
        "test/gold_task2.txt", "89320006502b77f38e420dd8c81181aac3b58c23ca079e82045ffccab10cb2db"
    ),
}


def locate(name: str, folder: Path | None) -> tuple[Path, str]:
    """Where a data set is, and what to say of it."""
    dataset = DATASETS[name]
    if folder is not None and (own := folder / dataset.path).exists():
        same = own.is_dir() or hashlib.sha256(files.read_bytes(own)).hexdigest() == dataset.sha256
        return own, dataset.credit if same else f"{own}, which differs from the published file"
    if not dataset.urls:
        raise LexrelError(
            f"CogALex-V has no confirmed address. Fetch its training and test data by hand from "
            f"{_COGALEX}, and give --data DIR with gold_task1.txt and gold_task2.txt in both "
            f"DIR/cogalex-v/train and DIR/cogalex-v/test. Now {dataset.path} is missing."
        )
    filename = Path(dataset.path).name

    def fetch(entry: Path) -> None:
        remedy = f"Fetch it by hand, and give --data DIR with it as DIR/{dataset.path}."
        download(dataset.urls, dataset.sha256, entry / filename, remedy)

    def whole(entry: Path) -> Path:
        return (entry / filename).resolve(strict=True)

    return cache.cached("datasets", dataset.path, fetch, whole, dataset.sha256), dataset.credit
