"""Runs every example of the docs on made-up files, and checks the links and the reference."""

import bz2
import gzip
import json
import re
import shlex
import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np
import pytest
from encoders import tiny_encoder
from wordnets import FAMILIES, family_rows, write_wordnet
from worlds import DIMENSIONS, write_text_vectors

import lexrel
from lexrel.classifiers.methods import METHODS as CLASSIFIERS
from lexrel.cli import main
from lexrel.clustering.methods import METHODS as CLUSTERINGS

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^ *```(console|sh|python)\n(.*?)^ *```", re.M | re.S)
RUN_ELSEWHERE = re.compile(r"^lexrel reproduce \w|lexrel\.reproduce\(")
"""test_reproduce.py has data for these."""
ENGLISH = {
    "gender": "king queen man woman",
    "plural": "France Paris Japan Tokyo Italy Rome Spain Madrid Australia Sydney",
    "past": "cheap laptop dog animal hot cold",
}


def examples(page):
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        lines = (line.strip().removeprefix("$ ") for line in text.replace("\\\n", "").split("\n"))
        for example in [text] if language == "python" else lines:
            if (language == "python" or example.startswith("lexrel ")) and not RUN_ELSEWHERE.search(
                example
            ):
                yield language, example


@pytest.fixture(scope="module")
def files(world, tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("docs"), np.random.default_rng(0)
    names = {
        made_up: word
        for relation, words in ENGLISH.items()
        for made_up, word in zip(np.ravel(world.relations[relation]), words.split(), strict=False)
    }
    words = [names.get(word, word) for word in world.words]
    rows = family_rows(DIMENSIONS) | dict(zip(words, world.matrix, strict=True))
    vectors = write_text_vectors(folder / "glove.txt", list(rows), np.array([*rows.values()]))
    for name in ("glove.6B.300d.txt", "a.txt", "b.txt", "cc.de.300.bin", "de_core_news_lg"):
        shutil.copy(vectors, folder / name)
    with zipfile.ZipFile(folder / "glove.6B.zip", "w") as archive:
        archive.write(vectors, "glove.6B.300d.txt")

    labelled = [
        (names.get(head, head), names.get(tail, tail), name)
        for name, pairs in world.relations.items()
        for head, tail in pairs[:20]
    ] + [(*random.choice(words, 2), "RANDOM") for _ in range(20)]
    tables = """examples.tsv candidates.tsv pairs.csv questions-words.txt gold.tsv clusters.tsv
    labelled.tsv test.tsv reviewed.csv discover-reviewed.csv relations.tsv"""
    for name in tables.split():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in labelled))
    (folder / "thesaurus-reviewed.csv").write_text(
        "head,tail,relation,review\ncheap,laptop,synonym,accepted\n"
    )

    topics = [*FAMILIES, *(list(row[:2]) for row in labelled)]
    sentences = [" ".join(random.choice(topic, 6)) for topic in topics * 12]
    text = "\n".join(random.permutation(sentences))
    for name in ("texts", "2019", "2024", "dump/a"):
        (folder / name).mkdir(parents=True)
        (folder / name / "text.bz2").write_bytes(bz2.compress(text.encode()))
    posts = "\n".join(json.dumps({"body": sentence}) for sentence in sentences)
    (folder / "posts.jsonl.gz").write_bytes(gzip.compress(posts.encode()))
    write_wordnet(folder / "WordNet")
    return folder


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.name)
def test_the_examples_run(page, files, run, monkeypatch, tmp_path):
    monkeypatch.chdir(files)
    monkeypatch.setenv("LEXREL_CACHE", str(files / "cache"))
    monkeypatch.setenv("WNSEARCHDIR", str(files / "WordNet"))
    monkeypatch.setattr("lexrel.classifiers.static._STEPS", (100, 100))
    vectors = lexrel.load("glove.txt")
    monkeypatch.setattr("lexrel.vectors.sources._hub_table", lambda name: vectors.table)
    if has_torch := find_spec("transformers"):
        base = str(tiny_encoder(tmp_path))
        monkeypatch.setattr("lexrel.classifiers.transformer.DEFAULT_BASE", base)
        monkeypatch.setattr("lexrel.api.encoders.DEFAULT_BERT", base)
    names = {"lexrel": lexrel, "vectors": vectors, "other": vectors}
    for language, example in examples(page):
        if language == "python":
            exec(example, names)
        else:
            piped = None
            line = example if has_torch else re.sub(r"--\w+ (transformer|bert-d)", "", example)
            for command in line.split(" | "):
                arguments = shlex.split(command, comments=True)[1:]
                piped = run(*arguments, stdin=piped).stdout
            assert (
                Path(arguments[arguments.index("-o") + 1]).exists() if "-o" in arguments else piped
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]


def test_the_reference_has_every_option_and_name():
    def names(command):
        for parameter in command.params:
            if isinstance(parameter, click.Option) and parameter.name != "version":
                yield from parameter.opts
                yield from getattr(parameter.type, "choices", ())
        for name, own in getattr(command, "commands", {}).items():
            yield from (name, *names(own))

    text = "".join((ROOT / f"docs/{x}.md").read_text("utf-8") for x in ("reference", "explorer"))
    known = set(re.findall(r"[\w-]+", text))
    assert {*names(main), *lexrel.__all__} - known == set()


@pytest.mark.parametrize(("name", "methods"), [("train", CLASSIFIERS), ("cluster", CLUSTERINGS)])
def test_the_command_line_offers_every_method(name, methods):
    [option] = (option for option in main.commands[name].params if option.name == "method")
    assert set(option.type.choices) == set(methods)
