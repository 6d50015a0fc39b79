"""The page in real Chromium."""

import os
import shutil

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from worlds import tsv_rows

import lexrel
from lexrel.report import geometry

HOSTILE = [
    "</script><script>window.hacked=1</script>",
    '<img src=x onerror="window.hacked=1">',
    "<!--<script>",
    '"quoted", it\'s',
    "=HYPERLINK(1)",
    "שלום",
    "北京",
    "$data ${x} a/b%",
    "__proto__",
]


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        yield playwright.chromium.launch(executable_path=program, chromium_sandbox=not is_root)


@pytest.fixture
def opened(browser):
    """Opens a file, and afterwards checks that it raised no error and asked for nothing."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 800}), []

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("request", lambda asked: asked.is_navigation_request() or faults.append(asked.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []


def downloaded(page, path):
    with page.expect_download() as waiting:
        page.click("#download")
    waiting.value.save_as(path)
    return path


def shown_pairs(page, selector="tr"):
    return [tuple(t.split(" → ")) for t in page.locator(f"{selector} .words").all_text_contents()]


def test_search_open_reject_reload_download_and_expand(opened, run, world, vector_file, tmp_path):
    examples = [":".join(pair) for pair in world.relations["plural"][:3]]
    first = tsv_rows(run("expand", *examples, "--vectors", vector_file).stdout)
    run("expand", *examples, "--vectors", vector_file, "-o", tmp_path / "page.html")
    page = opened(tmp_path / "page.html")
    pairs = [(row["head"], row["tail"]) for row in first]

    page.fill("#search", pairs[0][0].upper())
    assert shown_pairs(page) == pairs[:1]
    page.click("td.relation a")
    expect(page.locator(".arrows .label").first).to_be_visible()
    assert shown_pairs(page)[3:] == pairs
    page.locator(".reject").nth(3).click()
    for key in ("ArrowDown", "r", "r", "u"):
        page.keyboard.press(key)
    page.reload()
    assert shown_pairs(page, ".rejected") == pairs[:2]
    expect(page.locator("#tally")).to_have_text("3 accepted, 2 rejected")

    reviewed = downloaded(page, tmp_path / "reviewed.csv")
    again = tsv_rows(run("expand", "--pairs", reviewed, "--vectors", vector_file).stdout)
    found = {(row["head"], row["tail"]) for row in again}
    assert found.isdisjoint(pairs[:2])
    assert len(found & set(pairs)) > 25


def test_the_map_opens_relations_that_rename_merge_and_undo(opened, vectors, tmp_path):
    result = lexrel.discover(vectors)
    result.save(tmp_path / "page.html")
    page, names = opened(tmp_path / "page.html"), list(dict.fromkeys(result["relation"]))
    label = page.locator(".map .label").first
    expect(page.locator(".map canvas").first).to_be_visible()
    box = label.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    expect(page.locator(".tip")).to_contain_text("pairs")
    page.mouse.wheel(0, -100)
    page.click("text=+")
    page.wait_for_timeout(200)
    assert label.bounding_box() != box
    page.click("text=Fit")
    page.wait_for_timeout(200)
    page.mouse.click(box["x"] + 9, box["y"] + 9)

    page.click("text=Rename")
    old = page.locator("h2").text_content()
    page.keyboard.type("plural")
    page.keyboard.press("Enter")
    expect(page.locator("h2")).to_have_text("plural")
    page.select_option("select", other := next(name for name in names if name != old))
    expect(page.locator("#relations a")).to_have_count(len(names) - 1)
    merged = lexrel.export(downloaded(page, tmp_path / "a.csv"), tmp_path / "a.tsv")
    assert merged["relation"] == [other if name == old else name for name in result["relation"]]
    page.click("#undo")
    assert "plural" in page.locator("#relations").text_content()


def test_words_stay_text(opened, tmp_path):
    words = HOSTILE + [f"{word}!" for word in HOSTILE]
    vectors = (words, np.random.default_rng(0).standard_normal((len(words), 8)))
    rows = [
        {"head": w, "tail": f"{w}!", "relation": w, "score": 0.5, "gold": w, "evidence_1": w}
        for w in HOSTILE
    ]
    lexrel.export(rows, tmp_path / "page.html", vectors=vectors)
    page = opened(tmp_path / "page.html")
    for number, word in enumerate(HOSTILE):
        page.locator("#relations a").nth(number).click()
        expect(page.locator("h2")).to_have_text(word)
        expect(page.locator("blockquote")).to_have_text(word)
        expect(page.locator(".arrows .label").first).to_have_text(word)
        page.fill("#search", word)
        assert shown_pairs(page) == [(word, f"{word}!")]
    for tab in page.locator("#tabs a:visible").all():
        tab.click()
    assert page.evaluate("() => [window.hacked, document.images.length]") == [None, 0]
    path = downloaded(page, tmp_path / "reviewed.csv")
    assert "\n=" not in path.read_text("utf-8")
    back = lexrel.export(path, tmp_path / "back.json")
    assert [{name: row[name] for name in rows[0]} for row in back] == rows


def test_a_cell_of_the_confusion_matrix_opens_its_pairs(opened, tmp_path):
    gold = [("a", "b", "X"), ("c", "d", "X"), ("e", "f", "X"), ("g", "h", "Y"), ("i", "j", "Y")]
    answers = [
        ("c", "d", "Y", 0.6),
        ("a", "b", "Y", 0.9),
        ("e", "f", "X", 0.7),
        ("g", "h", "Y", 0.4),
    ]
    lexrel.evaluate(gold, answers).save(tmp_path / "page.html")
    page = opened(tmp_path / "page.html")
    assert page.locator(".matrix td").all_text_contents() == ["1", "2", "·", "·", "1", "1"]
    page.click(".matrix td >> text=2")
    expect(page.locator("h2")).to_have_text("X answered as Y")
    assert shown_pairs(page) == [("c", "d"), ("a", "b")]
    page.click("text=Least certain")
    expect(page.locator("h2")).to_have_text("Least certain first")
    assert [head for head, _ in shown_pairs(page)] == list("gceai")


def test_every_verb_has_a_page_that_fits_a_phone(opened, world, vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(geometry, "MAP_PAIRS", 100)
    rows = [(*pair, name) for name, pairs in world.relations.items() for pair in pairs[:30]]
    results = {
        "cluster": lexrel.cluster([*rows, ("un", "known", "past")], vectors),
        "all": lexrel.cluster(rows, vectors, all_pairs=True),
        "compare": lexrel.compare(vectors, vectors),
        "classify": lexrel.train(rows, vectors, method="logistic").classify(rows),
    }
    for name, result in results.items():
        result.save(tmp_path / f"{name}.html")
        page = opened(tmp_path / f"{name}.html")
        page.set_viewport_size({"width": 380, "height": 700})
        for tab in page.locator("#tabs a").all():
            tab.click()
            expect(tab).to_have_attribute("aria-current", "page")
            assert page.evaluate("() => document.body.scrollWidth") <= 380
        page.click("#tabs >> text=Map")
        expect(page.locator("main")).to_contain_text("shows a sample of")


def test_an_empty_result_has_a_page(opened, tmp_path):
    noise = ([f"w{n}" for n in range(50)], np.random.default_rng(0).standard_normal((50, 40)))
    lexrel.discover(noise).save(tmp_path / "page.html")
    expect(opened(tmp_path / "page.html").locator("main")).to_contain_text("0 pairs")
