"""The logs of lm-evaluation-harness and Inspect, as those tools wrote them."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from given_scores import Read, refusal
from helpers import shared
from numpy.testing import assert_array_equal

from benchtrial import analyze

WRITTEN = Path(__file__).parent / "written_by"


@pytest.fixture
def harness(tmp_path):
    return shutil.copytree(WRITTEN / "lm_eval", tmp_path / "lm_eval")


@pytest.fixture
def log():
    return json.loads(next(WRITTEN.glob("inspect/*.json")).read_text())


@pytest.fixture
def beside(log, write):
    """It reads the log as it is now, beside the one that Inspect wrote."""
    return lambda **options: Read(
        [write(json.dumps(log), "new.json"), *WRITTEN.glob("inspect/*.json")], **options
    )


def rewrite(path, change):
    document = json.loads(path.read_text())
    change(document)
    path.write_text(json.dumps(document))


@pytest.mark.parametrize("tool", ["lm_eval", "inspect"])
def test_two_models_are_compared_with_no_flags(tool):
    (found,) = analyze(WRITTEN / tool).tables["comparisons"][:1].itertuples()
    assert {found.learner.split("/")[-1], found.baseline.split("/")[-1]} == {"small", "large"}


@pytest.mark.parametrize("pattern", ["", "*/results*", "*/*"])
def test_the_harness_s_items_add_up_to_its_own_results(harness, pattern):
    read = Read(sorted(harness.glob(pattern)) if pattern else harness)
    names = {"acc,none": "accuracy", "exact_match,strict": None, "exact_match,loose": None}
    for path in harness.glob("*/results*"):
        for task, results in json.loads(path.read_text())["results"].items():
            for key in names.keys() & results.keys():
                scores = read.items(task, names[key] or key).scores[path.parent.name]
                assert (scores.shape, scores.mean()) == ((1, 12), results[key])
    assert (read.measure, read.means["sums", "large"]) == ("main_score", 0.5)
    assert "brier_score" in read.reading["measure left out"][0]


def test_samples_name_their_task_and_need_their_results(harness):
    samples = sorted(harness.glob("*/samples_sums_2*"))
    read = Read(samples, group_column="gold")
    assert (read.evidence.datasets, read.measure, read.items("sums").groups.max()) == (
        ["sums"],
        "accuracy",
        0,
    )
    assert "has that field" in refusal(samples, group_column="passage")
    next(harness.glob("small/results*")).unlink()
    assert "names the model only in results_" in refusal(samples)


def test_results_without_samples_are_scores_on_datasets(harness):
    for path in harness.glob("*/samples*"):
        path.unlink()
    read = Read(harness, measure="acc")
    assert (read.replicates.has_items, read.means["sums", "large"]) == (False, 0.5)


def test_one_model_in_two_settings_is_two_learners(harness):
    for step, path in enumerate(sorted(harness.glob("*/results*"))):
        arguments = f"pretrained=m,revision=step{step},token=hf_{step}abc,password=p{step}abc,seed={step}"
        rewrite(path, lambda results, arguments=arguments: results["config"].update(model_args=arguments))
    assert Read(harness).learners == ["m password=*** revision=step0", "m password=*** revision=step1"]


def test_inspect_s_items_are_its_own_reductions(log):
    read = Read(WRITTEN / "inspect")
    reduced = {one["sample_id"]: one["value"] for one in log["reductions"][0]["samples"]}
    order = read.replicates.item_names["item"].astype(int)
    assert read.items("sums").scores["mockllm/small"][0].tolist() == [reduced[item] for item in order]
    assert (read.measure, read.means["sums", "mockllm/large"]) == ("accuracy", 1.0)  # from Zstandard


def test_inspect_s_values(log, beside):
    log["eval"]["model"] = "other"
    values = {1: ["P", "N"], 2: [True, "no"], 3: [0.2, None], 4: [None, None]}
    for sample in log["samples"]:
        value = values[sample["id"]][sample["epoch"] - 1]
        sample["scores"] = {} if value is None else {"match": {"value": value}}
    read = beside()
    assert_array_equal(read.items("sums").scores["other"], [[0.25, 0.5, 0.2, np.nan]])
    assert "other lacks 1" in read.notices["lacking_items"]


@pytest.mark.parametrize("status", ["error", "cancelled", "started"])
def test_an_unfinished_log_is_counted_and_not_used(log, beside, status):
    log["status"] = status
    for sample in log["samples"]:
        sample["scores"]["match"]["value"] = "C"
    retried = beside()
    assert retried.means.tolist() == [0.25]
    assert status in retried.notices["unfinished_logs"]
    log["eval"]["model"] = "other"
    assert [failure[:2] for failure in beside().evidence.board.failures] == [("sums", "other")]


def test_items_in_another_order_are_paired_by_their_text(log, beside):
    log["eval"]["model"] = "other"
    for sample in log["samples"]:
        sample["id"] = 5 - sample["id"]
    scores = beside().items("sums").scores
    assert_array_equal(scores["other"], scores["mockllm/small"])
    assert not np.array_equal(scores["other"], scores["other"][:, ::-1])
    for sample in log["samples"]:
        sample["input"] += "?"
    assert "items_differ" in beside().notices


def test_archives_that_are_cut_short_or_damaged(log, write, tmp_path):
    with zipfile.ZipFile(tmp_path / "killed.eval", "w") as archive:
        archive.writestr("_journal/start.json", json.dumps({key: log[key] for key in ("eval", "plan")}))
    assert "finished and scored" in refusal(tmp_path / "killed.eval")
    assert "not a log of Inspect" in refusal(write("text", "a.eval"))
    del log["samples"][0]["id"]
    assert "not as Inspect writes" in refusal(write(json.dumps(log), "a.json"))


def test_logs_from_elsewhere():
    folder = shared("runs-and-items")
    arc = Read(sorted(folder.glob("inspect/data_arc*")))
    assert arc.means.tolist() == [1 / 3, 1]
    assert "lacks 2" in arc.notices["lacking_items"]
    assert Read(folder / "inspect").means["popularity", "openai/gpt-4o-mini"] == 0.8
    assert Read(folder / "lm_eval").items("math_perturbed_full").count == 10
