import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings
from worlds import planted_world, write_text_vectors

import lexrel
from lexrel.cli import main

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def data():
    if "LEXREL_DATA" not in os.environ:
        pytest.skip("LEXREL_DATA names no folder of public data")
    return Path(os.environ["LEXREL_DATA"])


@pytest.fixture(scope="session")
def world():
    return planted_world()


@pytest.fixture(scope="session")
def vectors(world):
    return lexrel.load((world.words, world.matrix))


@pytest.fixture(scope="session")
def vector_file(world, tmp_path_factory):
    path = tmp_path_factory.mktemp("world") / "vectors.txt"
    write_text_vectors(path, world.words, world.matrix)
    return path


@pytest.fixture
def run():
    """Run the command line, and check that it either succeeds or gives one message."""

    def invoke(*arguments, stdin=None, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        if fails:
            assert result.stdout == ""
            assert result.stderr.count("Error:") == 1
        return result

    return invoke


@pytest.fixture(scope="session")
def scheduler():
    """The address of a local Dask cluster with two worker processes."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        yield cluster.scheduler_address
