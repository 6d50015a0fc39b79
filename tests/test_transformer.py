import json
import shutil
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from encoders import tiny_encoder
from worlds import made_up_words, tsv_rows

import lexrel

NAMES = made_up_words(np.random.default_rng(0))
KINDS, THINGS = list(islice(NAMES, 6)), list(islice(NAMES, 60))


def labelled(things):
    """The label shows only in which side has the kind, so the order of a pair matters."""
    return [
        row
        for thing, other, kind in zip(things, things[::-1], KINDS * 99, strict=False)
        for row in [(thing, kind, "is a"), (kind, thing, "has"), (thing, other, "unrelated")]
    ]


TRAINING, TEST = labelled(THINGS[:44]), labelled(THINGS[44:])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("base"), KINDS + THINGS)


@pytest.fixture(scope="module")
def saved(base, tmp_path_factory):
    """A model whose base is gone."""
    folder = tmp_path_factory.mktemp("saved")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXREL_CACHE", str(folder / "cache"))
        model = lexrel.train(
            TRAINING, method="transformer", base=shutil.copytree(base, folder / "b")
        )
    shutil.rmtree(folder / "b")
    model.save(folder / "model")
    return model, folder / "model"


def shares(model, pairs):
    result = model.classify(pairs, probabilities=True)
    return np.array([result[f"p({label})"] for label in model.labels]).T


def test_it_learns_and_is_saved_whole(saved, run, tmp_path):
    model, folder = saved
    assert lexrel.evaluate(model.classify(TEST))["f1"] > 0.75
    assert model.evaluation["f1"] > 0.75
    assert np.array_equal(shares(lexrel.load_model(folder), TEST), shares(model, TEST))
    (row,) = tsv_rows(run("classify", f"{THINGS[50]}:{KINDS[0]}", "--model", folder).stdout)
    assert row["relation"] == "is a"
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".safetensors"]


def test_an_answer_does_not_depend_on_the_other_rows(saved):
    model, _ = saved
    odd = [("ice cream", "frozen_food"), ("[MASK]", "[SEP] [PAD]"), ("long " * 200, "東京")]
    pairs = [row[:2] for row in TEST[:9]] + odd + [pair[::-1] for pair in odd]
    together = shares(model, pairs * 2)
    assert np.allclose(
        together, np.vstack([shares(model, [pair]) for pair in pairs * 2]), atol=0.02
    )
    assert np.allclose(together.sum(axis=1), 1, atol=1e-5)
    spelled_out = shares(model, [("[ mask ]", "[ sep ] [ pad ]")])
    assert np.allclose(shares(model, odd[1:2]), spelled_out)


def test_int8_is_close_to_float32(base):
    import torch

    from lexrel.neural import int8
    from lexrel.neural.bases import find_base

    if not int8.is_available(torch.device("cpu")):
        pytest.skip("int8 needs AVX2")
    encoder, tokens = find_base(base).encoder(), torch.arange(5, 65).view(6, 10)
    with torch.no_grad():
        with int8.measured_peaks(encoder) as peaks:
            exact = encoder(tokens).last_hidden_state
        int8.quantise(encoder, peaks)
        error = (encoder(tokens).last_hidden_state - exact).std() / exact.std()
    assert 0 < error < 0.05


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_stopped_run_resumes_to_the_same_model(base, monkeypatch, caplog, cache_folder, bfloat16):
    from lexrel.classifiers.transformer import checkpoints, tuning
    from lexrel.neural import devices

    monkeypatch.setattr(devices, "has_bfloat16", lambda device: bfloat16)
    options = {"method": "transformer", "base": base, "epochs": 2, "dev": TEST}
    whole = lexrel.train(TRAINING, **options)
    step, taken = tuning.Tuner._step, []

    def stopping_once(tuner, rows, number):
        taken.append(number)
        if len(taken) == 12:
            raise KeyboardInterrupt
        step(tuner, rows, number)

    monkeypatch.setattr(checkpoints, "INTERVAL", 0)
    monkeypatch.setattr(checkpoints, "WORK_FOR_EACH_WRITE", 0)
    monkeypatch.setattr(tuning.Tuner, "_step", stopping_once)
    with pytest.raises(KeyboardInterrupt):
        lexrel.train(TRAINING, **options)
    resumed = lexrel.train(TRAINING, **options)
    assert taken == [*range(12), *range(11, 34)]
    assert "Resuming at step 11" in caplog.text
    assert np.array_equal(shares(resumed, TEST), shares(whole, TEST))
    assert not list(cache_folder.rglob("*.safetensors"))


def test_development_pairs_choose_the_epoch(base, monkeypatch):
    from lexrel.classifiers.transformer import tuning

    step = tuning.Tuner._step

    def ruining_the_last_epoch(tuner, rows, number):
        step(tuner, rows, number)
        if number == tuner.steps - 1:
            tuner.reader.labels.weight.data *= -1

    monkeypatch.setattr(tuning.Tuner, "_step", ruining_the_last_epoch)
    model = lexrel.train(TRAINING, method="transformer", base=base, epochs=12, dev=TEST)
    assert model.evaluation["f1"] > 0.9


@pytest.mark.parametrize("kind", ["roberta", "albert", "electra", "deberta-v2", "modernbert"])
def test_other_designs_and_two_labels(tmp_path, kind):
    base = tiny_encoder(tmp_path / "base", KINDS + THINGS, kind=kind, layers=8)
    pairs = [(thing, kind, kind) for thing in THINGS for kind in KINDS[:2]]
    model = lexrel.train(pairs, method="transformer", base=base, epochs=2)
    assert lexrel.evaluate(model.classify(pairs))["f1"] > 0.7


def edited(base, folder, **changes):
    shutil.copytree(base, folder)
    settings = json.loads((base / "config.json").read_text()) | changes
    (folder / "config.json").write_text(json.dumps(settings))
    return folder


def test_a_base_never_runs_code(base, tmp_path):
    code = {"AutoConfig": "own.C", "AutoModel": "own.M", "AutoTokenizer": ["own.T", None]}
    kernel = {
        "_attn_implementation_internal": "owner/kernel",
        "attn_implementation": "owner/kernel",
    }
    known = edited(base, tmp_path / "known", auto_map=code, **kernel)
    unknown = edited(base, tmp_path / "unknown", auto_map=code, model_type="own")
    for folder in (known, unknown):
        (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert lexrel.train(TRAINING, method="transformer", base=known, epochs=1).labels
    with pytest.raises(lexrel.LexrelError, match="code of its own"):
        lexrel.train(TRAINING, method="transformer", base=unknown)
    assert not (tmp_path / "ran").exists()


def test_what_cannot_work_gets_one_message(base, tmp_path, run, monkeypatch, vector_file):
    from lexrel.neural import devices

    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("".join("\t".join(row) + "\n" for row in TRAINING))
    pickled, cut, mute = (edited(base, tmp_path / name) for name in ("pickled", "cut", "mute"))
    (pickled / "model.safetensors").rename(pickled / "pytorch_model.bin")
    (cut / "model.safetensors").write_bytes((base / "model.safetensors").read_bytes()[:5000])
    (mute / "tokenizer.json").unlink()

    def message(*options):
        line = ("train", pairs, "-o", tmp_path / "model", "--method", "transformer", *options)
        return run(*line, fails=True).stderr

    assert "not an encoder" in message("--base", edited(base, tmp_path / "a", model_type="gpt2"))
    assert "not an encoder" in message("--base", edited(base, tmp_path / "b", model_type="bart"))
    assert "lacks weights" in message("--base", edited(base, tmp_path / "c", num_hidden_layers=6))
    assert "pickles" in message("--base", pickled)
    assert "Cannot open" in message("--base", cut)
    assert "no tokenizer.json" in message("--base", mute)
    assert "no config.json" in message("--base", tmp_path)
    assert "no device 'tpu9'" in message("--base", base, "--device", "tpu9")
    assert "reads no vectors" in message("--vectors", vector_file)
    monkeypatch.setattr(devices, "free_memory", lambda device: 1000)
    assert "GB of memory" in message("--base", base)


def test_a_missing_extra_gives_the_install_command():
    code = "import sys; sys.modules['torch'] = None; import lexrel.__main__"
    line = [
        sys.executable,
        "-c",
        code,
        "train",
        "a:b",
        "-o",
        "unwritten",
        "--method",
        "transformer",
    ]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith('-m pip install "lexrel[torch]"\n')
