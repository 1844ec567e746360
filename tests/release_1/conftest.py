from contextlib import chdir
from types import SimpleNamespace

import pytest

import benchtrial
from benchtrial.store.format_1 import DEFAULTS

pytest.register_assert_rewrite("release_1.studies")


@pytest.fixture(scope="session")
def reruns():
    return {}


@pytest.fixture
def rerun(reruns, tmp_path_factory, monkeypatch):
    """Gives a stored study's command again, on its inputs, into a new directory, under release 1's defaults."""
    from release_1.studies import command, unpack

    monkeypatch.setattr("benchtrial.study.planning.present_defaults", lambda: DEFAULTS)

    def run_again(name):
        if name not in reruns:
            folder = tmp_path_factory.mktemp(name)
            record = unpack(name, folder)
            with chdir(folder):
                printed = command(*record["command"].split(), "--out", "again")
            out = folder / "again"
            reruns[name] = SimpleNamespace(
                folder=folder, out=out, record=record, printed=printed, tables=benchtrial.load(out).tables
            )
        return reruns[name]

    return run_again
