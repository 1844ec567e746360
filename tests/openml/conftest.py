import time
from importlib import import_module
from types import SimpleNamespace

import pytest
from openml_server import OpenMLServer


@pytest.fixture
def web():
    """The download module, for its constants."""
    return import_module("benchtrial.readers.download")


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture(autouse=True)
def server(monkeypatch, cache):
    with OpenMLServer() as server:
        monkeypatch.setenv("BENCHTRIAL_OPENML_URL", server.url)
        monkeypatch.setenv("BENCHTRIAL_CACHE", str(cache))
        monkeypatch.setenv("no_proxy", "*")
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch, web):
    """The client's waits, recorded and not slept."""
    waits = []
    monkeypatch.setattr(
        web, "time", SimpleNamespace(sleep=waits.append, time=time.time, monotonic=time.monotonic)
    )
    return waits
