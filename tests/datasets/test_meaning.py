"""What a table is taken to mean, and how that is shown."""

import numpy as np
import pandas as pd
import pytest
from saved_tables import found, load

from benchtrial.datasets.loading import Needs
from benchtrial.errors import BenchtrialError
from benchtrial.protocol.sections import Datasets
from benchtrial.study.planning.candidates import list_candidates


def noise(rows, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(3), columns=list("abc"))
    return frame.assign(y=random.integers(2, size=rows))


def labelled(write, *labels):
    return write("x,y\n" + "".join(f"{i / 7:.2f},{label}\n" for i, label in enumerate(labels * 8)))


def test_the_reading_has_every_choice(write):
    rows = [f"{i},{i % 5}.5,2020-01-02,x,{i // 2},{'' if i == 3 else 1 + (i < 8)}" for i in range(20)]
    path = write("\n".join(["n,a,day,skip,ward,y", *rows, "Source: the registry"]))
    assert [
        tuple(vars(c).values()) for c in load(path, target=None, ignore="skip", group="ward").reading
    ] == [
        ("target", "'y', the last column", "assumed", "target"),
        ("task", "classification (2 classes)", "assumed", "task"),
        ("positive class", "'2' (7 of 19 rows)", "assumed", "positive"),
        ("independent", "10 groups by 'ward'", "declared", "group"),
        ("rows left out", "row 22 ('Source: the registry'), a footnote", "assumed", None),
        ("rows left out", "1 row with no target", "assumed", None),
        ("column left out", "'day' (a date)", "assumed", "keep"),
        ("column left out", "'skip' (ignored on request)", "declared", "ignore"),
        ("column left out", "'n' (a row number)", "assumed", "keep"),
    ]
    declared = load(path, positive=2, task="classification", keep=["n", "day"])
    assert [choice.source for choice in declared.reading[:3]] == ["declared"] * 3
    assert declared.left_out == {}


def test_many_whole_numbers_show_the_task_that_was_assumed(write):
    task = load(labelled(write, *range(12))).reading[1]
    assert (task.value, task.source, task.option) == ("regression", "assumed", "task")


@pytest.mark.parametrize(
    ("column", "classes"),
    [
        ([0, 1], [0, 1]),
        ([0.0, 1.0], [0, 1]),
        ([1.5, 0.5], [0.5, 1.5]),
        ([False, True], [False, True]),
        (["0", "1"], ["0", "1"]),
        (["no", "yes"], ["no", "yes"]),
    ],
)
def test_the_task_gets_the_classes_as_their_owner_has_them(column, classes):
    given = load(noise(20).assign(y=column * 10)).task.labels
    assert list(map(repr, given)) == list(map(repr, classes))


def test_classes_that_differ_only_in_punctuation(write):
    path = labelled(write, "<5", ">5", "<5.", ">5.", "not sure", "not-sure")
    assert "--merge-punctuation y" in found(load(path), "punctuated_classes")[0].text
    assert load(path, merge_punctuation="y").task.classes == ("<5", ">5", "not sure")
    assert not found(load(labelled(write, "A+", "A-", "A", "v1.1", "v11")), "punctuated_classes")


@pytest.mark.parametrize(
    "labels", [("EU", "NA", "AS"), ("EMEA", "NA", "APAC"), ('"Asia"', '"NA"', '"Europe"')]
)
def test_a_class_called_na_is_asked_about(write, labels):
    path = labelled(write, *labels)
    with pytest.raises(BenchtrialError, match=r"--keep-na y.*--missing NA"):
        load(path)
    assert "NA" in load(path, keep_na="y").task.classes
    assert load(path, missing="NA").rows_without_target == 8


@pytest.mark.parametrize("labels", [('"CR"', "NA", '"PD"'), ("yes", "NA", "no"), ("0", "NA", "1")])
def test_na_that_is_plainly_missing_is_not(write, labels):
    assert load(labelled(write, *labels)).rows_without_target == 8


def test_ids_are_text(write):
    ids = [f"1.{i}" for i in range(1, 21)] * 3
    path = write(noise(60).assign(patient=ids).to_csv(index=False))
    assert load(path).subject_ids == ["patient"]
    grouped = load(path, group="patient")
    assert (grouped.n_groups, found(grouped, "ids_as_text")[0].values["ids"]) == (20, ["1.1", "1.10"])


def test_an_id_in_the_index():
    twice = pd.concat([noise(60), noise(60).assign(c=0.5)]).sort_index()
    assert load(twice).subject_ids == ["index"]
    assert (load(twice, group="index").n_groups, load(twice, ignore="index").subject_ids) == (60, [])
    assert load(twice.assign(chart=twice.index * 7)).subject_ids == ["chart"]
    stacked = pd.concat([noise(60), noise(60, seed=1)])
    assert load(stacked).subject_ids == []
    assert load(stacked.rename_axis("chart")).subject_ids == ["chart"]
    assert load(stacked.rename_axis("chart"), group="chart").subject_ids == []


def growth(animals, own_level):
    random = np.random.default_rng(0)
    animal, week = np.repeat(np.arange(animals), 6), np.tile(np.arange(6), animals)
    size = 5 * week + own_level * random.normal(size=animals)[animal] + random.normal(size=len(week))
    return pd.DataFrame({"q": animal, "w": week, "y": size})


def test_any_column_that_ties_rows_together():
    assert load(growth(30, 2).sample(frac=1, random_state=0)).subject_ids == ["q"]
    few = load(growth(15, 4))
    assert (few.subject_ids, found(few, "clusters")[0].column) == ([], "q")
    litters = growth(30, 2).assign(y=lambda own: own["y"] - 5 * own["w"], w=noise(180)["a"])
    assert found(load(litters), "clusters")[0].column == "q"
    assert not found(load(litters, keep="q"), "clusters")


@pytest.mark.parametrize("effect", [lambda dose: dose, lambda dose: 20 * (dose > 14), lambda dose: 0])
def test_a_dose_on_a_grid_is_no_subject(effect):
    dataset = load(growth(30, 0).assign(y=lambda own: own["y"] + effect(own["q"])))
    assert (dataset.subject_ids, found(dataset, "clusters")) == ([], [])


@pytest.mark.parametrize("otherwise", [None, "none given"])
def test_cabins_are_no_patient_ids(otherwise):
    families = pd.concat([noise(40).assign(cabin=[f"C{i}" for i in range(40)])] * 2)
    families["c"] = noise(80)["c"].to_numpy()
    assert load(families.reset_index(drop=True)).subject_ids == ["cabin"]
    passengers = pd.concat([families, noise(200, 1).assign(cabin=otherwise)], ignore_index=True)
    assert load(passengers).subject_ids == []


def test_a_count_that_fixes_other_features_is_no_id():
    lines = np.random.default_rng(0).lognormal(3, 1, 500).round()
    assert load(noise(500).assign(lines=lines, a=lines**0.5, b=np.log1p(lines))).subject_ids == []


@pytest.mark.parametrize(
    ("name", "outcome", "informative", "expected"),
    [
        ("futime", "y", False, True),
        ("OS_MONTHS", "y", False, True),
        ("time", "status", False, True),
        ("OS", "cens", False, True),
        ("PFS", "y", True, True),
        ("OS", "y", False, False),
        ("ptime", "pstat", False, True),
        ("days", "died", True, True),
        ("edrel", "rel", True, True),
        ("days", "died", False, False),
        ("duration", "y", True, False),
        ("age_days", "died", True, False),
    ],
)
def test_follow_up_times(name, outcome, informative, expected):
    frame = noise(200)
    times = np.random.default_rng(3).exponential(300 - 200 * informative * frame["y"]).round()
    dataset = load(frame.assign(**{name: times}).rename(columns={"y": outcome}), target=outcome)
    cautions = [one.text for one in found(dataset, "follow_up_feature")]
    assert [repr(name) in text and "censored" in text for text in cautions] == [True] * expected


def test_equal_rows_among_few_discrete_features_are_no_duplicates():
    assert not load(noise(300).round()).copies
    copied = pd.concat([noise(300), noise(300)[:7]], ignore_index=True)
    assert load(copied).copies == 7
    assert not load(copied.assign(g=[*range(300), *range(7)]), group="g").copies


@pytest.mark.parametrize("make", [lambda a: a > 0.3, lambda a: a**3])
def test_a_leak_in_a_long_table(make):
    leaky = noise(30_000).assign(y=lambda own: make(own["a"]))
    assert [one.column for one in found(load(leaky), "leak")] == ["a"]


def test_a_folder_whose_targets_are_not_last(tmp_path):
    def datasets(**keys):
        candidates, _ = list_candidates(Datasets(folder=tmp_path, **keys), tmp_path, None)
        return [candidate.load(candidate.name, Needs()) for candidate in candidates]

    for seed in range(2):
        noise(30, seed).rename(columns={"y": "target"}).iloc[:, ::-1].to_csv(
            tmp_path / f"{seed}.csv", index=False
        )
    with pytest.raises(BenchtrialError, match=r"every file.*'target'"):
        datasets()
    assert [dataset.target for dataset in datasets(target="target")] == ["target"] * 2
    noise(30).to_csv(tmp_path / "2.csv", index=False)
    assert [len(found(dataset, "target_elsewhere")) for dataset in datasets()] == [1, 1, 0]


def test_a_folder_of_two_kinds_of_file(write, tmp_path):
    def listed():
        candidates, notices = list_candidates(Datasets(folder=tmp_path), tmp_path, None)
        return [candidate.name for candidate in candidates], [one.code for one in notices]

    write("", "source.dta")
    assert listed() == (["source"], [])
    write("a,y\n1,2\n", "clean.csv")
    assert listed() == (["clean"], ["other_formats"])
