"""Short names for published vectors on the hub. No download of these has been tried."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Published:
    about: str
    repository: str
    filename: str
    member: str | None = None


def _glove(about: str, archive: str, member: str) -> Published:
    return Published(about, "stanfordnlp/glove", f"glove.{archive}.zip", f"glove.{member}.txt")


SHORT_NAMES = {
    "google-news": Published(
        "word2vec on Google News, 3M words; a third party's copy, as Google has none on the hub",
        "NathaNn1111/word2vec-google-news-negative-300-bin",
        "GoogleNews-vectors-negative300.bin",
    ),
    "glove-6b": _glove("GloVe on Wikipedia and Gigaword, 400K words, 822 MB", "6B", "6B.300d"),
    "glove-42b": _glove("GloVe on Common Crawl, 1.9M words, 1.75 GB", "42B.300d", "42B.300d"),
    "glove-840b": _glove(
        "GloVe on Common Crawl, 2.2M cased words, 2.03 GB", "840B.300d", "840B.300d"
    ),
    "glove-twitter": _glove(
        "GloVe on tweets, 1.2M words, 1.42 GB", "twitter.27B", "twitter.27B.200d"
    ),
    "fasttext-XX": Published(
        "fastText with subwords, for the language code XX: fasttext-en, fasttext-de and so on",
        "facebook/fasttext-XX-vectors",
        "model.bin",
    ),
}


def published(name: str) -> Published | None:
    if language := re.fullmatch(r"fasttext-([a-z]{2,3})", name):
        model = SHORT_NAMES["fasttext-XX"]
        return Published(model.about, model.repository.replace("XX", language[1]), model.filename)
    return SHORT_NAMES.get(name.lower())
