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
    """Precision at 20 and 50, as a mean of ten draws. Accepted pairs count as the first."""
    report("relation", "wrong in the first 20", "at first", "those rejected", "the rest accepted")
    glove = vectors("glove")
    for name in ("family", "capital-world", "city-in-state", "gram2-opposite"):
        right, runs = answer_key()[name], []
        for draw in range(10):
            examples = random.Random(draw).sample(by_relation(google())[name], 5)
            first = lexrel.expand(examples, glove).pairs
            good = [pair for pair in first[:20] if lowered([pair])[0] in right]
            wrong = [pair for pair in first[:20] if pair not in good]
            second = lexrel.expand(examples, glove, counter_examples=wrong).pairs
            third = good + lexrel.expand(examples + good, glove, counter_examples=wrong).pairs
            lists = [lowered(found) for found in (first, second, third)]
            runs.append([[len(set(x[:top]) & right) / top for top in (20, 50)] for x in lists])
        means = np.mean(runs, axis=0).round(3)
        report(name, 20 - 20 * means[0, 0], *means)


BENCHMARKS = (page_speed, review_gain)
