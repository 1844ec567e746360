"""An edit changes a learner's fingerprint. Its layout, its line endings and Python's version do not."""

import ast
import linecache
import sys
from pathlib import Path

import pytest

import benchtrial
from benchtrial.learners.identity.fingerprint import Fingerprint, short_digest
from benchtrial.learners.identity.identity import Identity, count_versions
from benchtrial.learners.identity.importing import expect_edits
from benchtrial.learners.identity.syntax import outline
from benchtrial.protocol.sections import LearnerKeys
from benchtrial.study.planning.named_learners import find_method, make_learner

SOURCE = '''\
import math
from sklearn.base import BaseEstimator

FIRST, SECOND = (lambda x: x + 1), (lambda x: x + 2)

class Own(BaseEstimator):
    """It cuts,
    and no more."""

    def fit(self, X, y, api_key="first key"):
        self.cut_ = math.floor(FIRST(0.5))
        return self

    def predict(self, X):
        return [row[0] > self.cut_ for row in X]
'''
LAYOUTS = {
    "line endings": ("\n", "\r\n"),
    "a comment": ("class Own", "# A comment.\n\nclass Own"),
    "wrapping": ("floor(FIRST(0.5))", "floor(\n            FIRST(0.5),\n        )"),
}
EDITS = {
    "a constant": ("0.5", "0.6"),
    "an operator": (" > ", " < "),
    "a lambda": ("x + 1", "x - 1"),
    "the other lambda of a line": ("FIRST(0.5)", "SECOND(0.5)"),
    "the order of lambdas": ("FIRST, SECOND =", "SECOND, FIRST ="),
}


def identity_of(folder=Path(), **keys):
    expect_edits()
    keys = LearnerKeys(**keys)
    return make_learner("own", keys, find_method("own", keys, folder)).identity


def in_file(folder, source):
    (folder / "fingerprinted.py").write_bytes(source.encode())
    return identity_of(folder, method="fingerprinted.Own")


def in_script(folder, source, by_statement=False, **members):
    (path := folder / "script.py").write_bytes(source.encode())
    linecache.checkcache()
    names, whole = {"__name__": "__main__"}, ast.parse(source)
    for tree in [ast.Module([one], []) for one in whole.body] if by_statement else [whole]:
        exec(compile(tree, str(path), "exec"), names)
    for name, value in members.items():
        setattr(names["Own"], name, value)
    return identity_of(method=names["Own"])


@pytest.mark.parametrize("place", [in_file, in_script])
@pytest.mark.parametrize("change", [*LAYOUTS, *EDITS])
def test_only_an_edit_is_a_change(tmp_path, place, change):
    before, after = place(tmp_path, SOURCE), place(tmp_path, SOURCE.replace(*(LAYOUTS | EDITS)[change]))
    assert (before.fingerprint != after.fingerprint) == bool(after.changes_since(before)) == (change in EDITS)
    assert count_versions([before, after]) == 1 + (change in EDITS)


def test_a_script_has_one_fingerprint_in_every_python(tmp_path):
    """A cell compiles to other bytecode than a script does, and later Pythons add members to a class."""
    usual = in_script(tmp_path, SOURCE)
    later = {"__firstlineno__": 6, "__static_attributes__": ("cut_",), "__doc__": "It cuts,\nand no more."}
    assert in_script(tmp_path, SOURCE, by_statement=True, **later).code == usual.code
    assert short_digest(outline(ast.parse(SOURCE))) == "fa4ef7299081a644"


def test_a_new_key_is_not_a_new_learner(tmp_path):
    first, second = (in_script(tmp_path, SOURCE.replace("first key", key)) for key in ("one", "two"))
    assert first.fingerprint == second.fingerprint


def test_code_counts_as_it_runs_and_not_as_its_file_now_reads(tmp_path):
    def digests(running, written):
        (path := tmp_path / "script.py").write_text(written)
        linecache.checkcache()
        exec(compile(running, str(path), "exec"), names := {"__name__": "__main__"})
        return Fingerprint().describe(names["cut"])

    old, new = "def cut(): return 1", "def cut(): return 22"
    assert len({digests(old, new), digests(new, new), digests("def cut(): return 3", new)}) == 3


@pytest.mark.parametrize(("content", "same"), [(b"a <- 1\n", True), (b"\0\n", False)])
def test_the_line_endings_of_a_commands_text_are_no_change(tmp_path, content, same):
    found = []
    for written in (content, content.replace(b"\n", b"\r\n")):
        (tmp_path / "fit.R").write_bytes(written)
        found.append(identity_of(tmp_path, command=[sys.executable, "fit.R"]))
    assert (found[0].fingerprint == found[1].fingerprint) == (not found[1].changes_since(found[0])) == same


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_since_release_2_is_seen_and_its_way_of_recording_is_none(tmp_path, ending):
    source = SOURCE.replace("\n", ending)
    now, edited = in_file(tmp_path, source), in_file(tmp_path, source.replace("0.5", "0.6"))
    then = Identity(**vars(now) | {"code": {"fingerprinted": short_digest(source)}, "verbatim": {}})
    assert (now.changes_since(then), edited.changes_since(then)) == ([], ["code"])
    assert (count_versions([then, now]), count_versions([then, now, edited])) == (1, 2)


def test_settings_give_our_estimators_their_public_names():
    assert list(identity_of(method=benchtrial.ForestClassifier()).settings["estimator"]) == [
        "benchtrial.ForestClassifier"
    ]
