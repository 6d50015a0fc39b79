import json
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from worlds import tsv_rows

import lexrel

WORDS = ["a", "man", "woman", "king", "queen", "boy", "girl"]
TOKENS = ["[UNK]", *WORDS, "##s", "##dom"]
TABLE = np.random.default_rng(0).standard_normal((len(TOKENS), 8)).astype(np.float32)
CENTRED = TABLE - TABLE[1:8].mean(axis=0)


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    tokenizer = Tokenizer(models.WordPiece({t: i for i, t in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Whitespace(), decoders.WordPiece()
    tokenizer.add_special_tokens(["[UNK]"])
    tokenizer.save(str(folder / "tokenizer.json"))
    tensors = {
        "bert.embeddings.word_embeddings.weight": TABLE,
        "bert.embeddings.position_embeddings.weight": np.ones((50_000, 8), np.float32),
    }
    save_file(tensors, folder / "model.safetensors")
    return folder


@pytest.fixture
def hub(model):
    """A local hub with `owner/model`. It redirects ranges, and cuts them short."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            path = model / self.path.rsplit("/", 1)[-1]
            body, headers = (
                b"",
                {"X-Repo-Commit": "c" * 40, "ETag": f'"{sha1(path.name.encode()).hexdigest()}"'},
            )
            if self.path.startswith("/owner/gated/"):
                status, headers = 401, {"X-Error-Code": "GatedRepo"}
            elif self.headers.get("Authorization") == "Bearer stale":
                status = 401
                headers = {"X-Error-Message": "Invalid credentials in Authorization header"}
            elif not self.path.startswith(("/owner/model/", "/stanfordnlp/glove/", "/store/")):
                status, headers = 404, {"X-Error-Code": "RepoNotFound"}
            elif not path.is_file():
                status, headers = 404, {"X-Error-Code": "EntryNotFound"}
            elif "Range" in self.headers and not self.path.startswith("/store/"):
                status, headers = 302, {"Location": f"/store/{path.name}"}
            elif span := re.match(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
                status, body = 206, path.read_bytes()[int(span[1]) : int(span[2]) + 1][:100]
            else:
                status, body = 200, path.read_bytes()
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            return body

        def do_GET(self):
            sent.append(self.wfile.write(self.do_HEAD()))

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()

        def expand(name, **variables):
            settings = {
                "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
                "HF_HOME": str(model.parent / "hf"),
                "HF_HUB_DISABLE_TELEMETRY": "1",
                "NO_PROXY": "127.0.0.1",
            }
            command = [sys.executable, "-m", "lexrel", "expand", "man:woman", "--vectors", name]
            environment = {**os.environ, **settings, **variables}
            return subprocess.run(command, env=environment, capture_output=True, text=True)

        yield expand, sent
        server.shutdown()


def test_whole_words_are_centred_and_others_composed(model):
    vectors = lexrel.load(model)
    assert vectors.words == WORDS
    np.testing.assert_allclose(vectors.matrix, CENTRED[1:8], atol=1e-6)
    found = vectors.lookup(["kingdom", "boy king", "king", "zebra"])
    assert found.composed.tolist() == [True, True, False, False]
    assert found.known.tolist() == [True, True, True, False]
    np.testing.assert_allclose(found.matrix[0], (4 * CENTRED[4] + 3 * CENTRED[9]) / 7, atol=1e-6)


def test_composed_words_are_marked(model, caplog):
    result = lexrel.expand("man:woman", model, score=["kings:queens", "boy:girl"])
    assert result["composed"] == [True, False]
    assert "Composed from word pieces" in caplog.text


def test_bfloat16_in_shards(model):
    (model / "model.safetensors").unlink()
    data = (TABLE.view(np.uint32) >> 16).astype("<u2").tobytes()
    tensor = {"dtype": "BF16", "shape": TABLE.shape, "data_offsets": [0, len(data)]}
    header = json.dumps({"model.embed_tokens.weight": tensor}).encode()
    (model / "part-2.safetensors").write_bytes(len(header).to_bytes(8, "little") + header + data)
    shards = {
        "lm_head.weight": "part-1.safetensors",
        "model.embed_tokens.weight": "part-2.safetensors",
    }
    (model / "model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}))
    np.testing.assert_allclose(lexrel.load(model).matrix, CENTRED[1:8], atol=0.03)


def test_cut_off_and_pickled_weights_are_refused(model):
    weights = model / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-20])
    with pytest.raises(lexrel.LexrelError, match="cut off"):
        lexrel.load(model)
    weights.rename(model / "pytorch_model.bin")
    with pytest.raises(lexrel.LexrelError, match="only safetensors"):
        lexrel.load(model)


def test_only_the_table_is_downloaded_and_only_once(model, hub):
    expand, sent = hub
    first = expand("owner/model")
    assert first.returncode == 0, first.stderr
    found = [(row["head"], row["tail"]) for row in tsv_rows(first.stdout)]
    assert found == lexrel.expand("man:woman", model).pairs != []
    assert 0 < sum(sent) < (model / "model.safetensors").stat().st_size / 100
    sent.clear()
    assert expand("owner/model").stdout == first.stdout
    assert sent == []


@pytest.mark.parametrize(
    ("name", "variables", "message"),
    [
        ("owner/other", {}, "no such file, folder or hub model"),
        ("owner/gated", {}, "is gated"),
        ("owner/model", {"HF_TOKEN": "stale"}, "refuses your token"),
        ("owner/model", {"HF_HUB_OFFLINE": "1"}, "cannot be downloaded"),
    ],
)
def test_impossible_downloads_get_one_message(hub, name, variables, message):
    result = hub[0](name, **variables)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_shards_in_the_hubs_cache_serve_offline(model, hub):
    expected, commit = lexrel.expand("man:woman", model).pairs, "c" * 40
    (model / "model.safetensors").rename(model / "part-1.safetensors")
    shards = {"weight_map": {"embeddings.word_embeddings.weight": "part-1.safetensors"}}
    (model / "model.safetensors.index.json").write_text(json.dumps(shards))
    home = model.parent / "hf/hub/models--owner--model"
    shutil.copytree(model, home / "snapshots" / commit)
    for name, text in (("refs/main", commit), (f".no_exist/{commit}/model.safetensors", "")):
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text(text)
    result = hub[0]("owner/model", HF_HUB_OFFLINE="1")
    assert [(row["head"], row["tail"]) for row in tsv_rows(result.stdout)] == expected != []


def test_a_safetensors_file_stands_for_its_folder(model):
    weights = (model / "model.safetensors").rename(model / "encoder.safetensors")
    np.testing.assert_allclose(lexrel.load(weights).matrix, CENTRED[1:8], atol=1e-6)


def test_a_short_name_fetches_its_member_of_an_archive(model, hub):
    with zipfile.ZipFile(model / "glove.6B.zip", "w") as archive:
        archive.writestr("glove.6B.50d.txt", "wrong 1 2\n")
        archive.writestr("glove.6B.300d.txt", "man 1 0 .1\nwoman 1 1 0\nking 0 0 1\nqueen 0 1 1\n")
    expand, sent = hub
    first = expand("glove-6b")
    assert first.stdout.splitlines()[1].startswith("king\tqueen"), first.stderr
    sent.clear()
    assert (expand("glove-6b").stdout, sent) == (first.stdout, [])
