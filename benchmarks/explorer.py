"""How fast the page is, and what a review gains."""

import os
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np

import lexrel
from benchmarks.common import by_relation, command, google, report, source, timed, vectors
from benchmarks.mining_quality import answer_key, lowered


def page_speed():
    """The relations that glove holds, filled up to each size by expand."""
    from playwright.sync_api import sync_playwright

    glove = vectors("glove")
    examples = lexrel.discover(glove, top=5)
    report("pairs", "API s", "command s", "peak MB", "page MB", "map drawn s", "search s")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        table, path = Path(folder, "pairs.tsv"), Path(folder, "page.html")
        sandbox = os.geteuid() != 0
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=sandbox
        )
        for size in (1000, 10_000, 100_000):
            result = lexrel.expand(examples, glove, top=size // len(set(examples["relation"])) + 1)
            result.save(table)
            whole, peak = command("export", table, "--vectors", source("glove"), "-o", path)
            seconds, page = timed(result.save, path)[0], browser.new_page()
            page.goto(path.as_uri())
            drawn = page.wait_for_function(
                "Object.values(Bokeh.index).some(v => v.is_idle) && performance.now()"
            )
            searched = timed(page.fill, "#search", "king")[0]
            report(
                len(result),
                seconds,
                whole,
                peak,
                path.stat().st_size / 1e6,
                drawn.json_value() / 1000,
                searched,
            )


def review_gain():
    """The wrong pairs of the first 20 are rejected, and nothing else is marked. Ten draws."""
    report("relation", "precision at 50", "after the review", "draws that gain", "that lose")
    for name in ("family", "capital-world"):
        right, runs = answer_key()[name], []
        for draw in range(10):
            examples = random.Random(draw).sample(by_relation(google())[name], 5)
            first = lexrel.expand(examples, vectors("glove")).pairs
            wrong = [pair for pair in first[:20] if lowered([pair])[0] not in right]
            second = lexrel.expand(examples, vectors("glove"), counter_examples=wrong).pairs
            runs.append([len(set(lowered(found)) & right) / 50 for found in (first, second)])
        gains = np.diff(runs)
        report(name, *np.mean(runs, axis=0).tolist(), (gains > 0).sum(), (gains < 0).sum())


BENCHMARKS = (page_speed, review_gain)
