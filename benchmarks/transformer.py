"""The fine-tuned classifier, beside the recipe of Pitarch et al. 2023 and a plain loop."""

import time

import numpy as np

import lexrel
from benchmarks.classifying import calibration_error, cogalex
from benchmarks.common import data, folder, report, timed
from lexrel.pairs.reading import read_pairs

BASE, LARGE = "FacebookAI/roberta-base", "FacebookAI/roberta-large"
T3 = "Today, I finally discovered the relation between {} and {}."


def tuned(name, training, test, ignore=(), **options):
    """The model is kept beside the cache, for the timing of classification."""
    seconds, model = timed(lexrel.train, training, method="transformer", **options)
    model.save(folder("LEXREL_CACHE") / name)
    result = model.classify(test)
    f1 = lexrel.evaluate(result, ignore=ignore)["f1"]
    report(name, "F1", f1, "training s", seconds, "calibration error", calibration_error(result))
    return f1


def on_cogalex(base, seed):
    name = f"{base.partition('/')[2]}-{seed}"
    return tuned(name, cogalex("train", 2), cogalex("test", 2), "RANDOM", base=base, seed=seed)


def transformer_cogalex():
    report("mean", float(np.mean([on_cogalex(BASE, seed) for seed in range(3)])))


def transformer_large():
    on_cogalex(LARGE, 0)


def transformer_evalution():
    training, dev, test = (data(f"lexnet/EVALution/{x}.tsv") for x in ("train", "val", "test"))
    tuned("EVALution", training, test, dev=dev)


def published_epoch():
    """All weights in float32, template T3, batches of 32 padded to their longest. It takes ten."""
    import torch
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    table, tokenizer = read_pairs(cogalex("train", 2)), AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForSequenceClassification.from_pretrained(BASE, num_labels=5).train()
    optimiser = torch.optim.AdamW(model.parameters(), 2e-5, weight_decay=0.01, fused=True)
    labels = torch.tensor(np.unique(table.labels, return_inverse=True)[1])
    texts, start = [T3.format(*pair) for pair in table.pairs], time.perf_counter()
    for rows in torch.randperm(len(texts)).split(32):
        batch = tokenizer([texts[row] for row in rows], padding=True, return_tensors="pt")
        model(**batch, labels=labels[rows]).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    report("one epoch, s", time.perf_counter() - start)


def transformer_speed():
    """The plain loop has the same weights and inputs, in float32, 64 at a time in file order."""
    import torch

    from lexrel.classifiers.calibration import calibrated
    from lexrel.classifiers.protocol import Pairs, choose
    from lexrel.classifiers.storage import read_model
    from lexrel.classifiers.transformer.reader import Reader

    path, table = folder("LEXREL_CACHE") / "roberta-base-0", read_pairs(cogalex("test", 2))
    model, arrays = lexrel.load_model(path), read_model(path).arrays
    model.classify([("a", "b")])
    seconds, result = timed(model.classify, table)
    report(
        "lexrel, pairs/s and F1",
        len(table) / seconds,
        lexrel.evaluate(result, ignore="RANDOM")["f1"],
    )

    reader, start = Reader.from_arrays(arrays), time.perf_counter()
    reader.mixed, inputs = False, reader.inputs(Pairs(*table.numbered()))
    with torch.inference_mode():
        batches = (rows.numpy() for rows in torch.arange(2 * len(table)).split(64))
        scores = torch.cat([reader.scores(inputs, x, reader.states(inputs, x)) for x in batches])
    seconds, both = time.perf_counter() - start, scores.log_softmax(1).view(2, len(table), -1)
    labels = np.array(model.labels)[choose(calibrated(both.mean(0).numpy(), arrays), arrays)]
    answers = [(*pair, label) for pair, label in zip(table.pairs, labels, strict=True)]
    report(
        "plain loop", len(table) / seconds, lexrel.evaluate(table, answers, ignore="RANDOM")["f1"]
    )


BENCHMARKS = (
    transformer_cogalex,
    transformer_speed,
    transformer_evalution,
    transformer_large,
    published_epoch,
)
