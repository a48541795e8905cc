import re

import numpy as np
import pytest

from ml.refusal import Refusal
from ml.tabular.training.comparison.own_file import OwnFile
from ml.tabular.training.comparison.task import DEFAULT

HEADER = "patient_id,weight,steps,smoker,ill"
ROWS = [f"{n},{60 + n / 4:.2f},{1000 + 37 * n},{['no', 'yes'][n % 3 == 0]},{n % 2}" for n in range(80)]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


def in_thousands(text):
    return re.sub(r"\b(\d)(\d{3})\b", r"\1.\2", text)


@pytest.fixture
def read(tmp_path):
    def as_task(text, label="ill", encoding="utf-8", **options):
        (tmp_path / "own.csv").write_text(text, encoding=encoding)
        return OwnFile(tmp_path / "own.csv", label, **options).task(DEFAULT, 0)

    return as_task


def test_numbers_and_words_are_inputs_and_an_identifier_is_not(read):
    task = read(CLEAN)
    assert (task.columns, task.categories) == (("weight", "steps", "smoker"), (2,))
    assert task.features[3].tolist() == [60.75, 1111, 1]
    assert "Not used: patient_id" in task.about


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        "My clinic\n\n" + CLEAN.replace("\n", ",,\r\n\r\n"),
        CLEAN.replace("yes", " YES", 5).replace(",1\n", ",1.0\n", 5).replace("ill", "Ill"),
        CLEAN.replace("yes", "ｙｅｓ.", 5).replace("1037", "１０３７"),
        CLEAN.replace("1037", '"1,037.0"').replace("1074", '"1,074"'),
        CLEAN.replace(",", ";").replace(".", ",").replace("1037", "1.037,0").replace("1074", "1.074"),
    ],
)
def test_a_file_as_people_save_it_reads_the_same(read, saved):
    clean, task = read(CLEAN), read(saved, encoding="utf-16")
    assert np.array_equal(task.features, clean.features)
    assert np.array_equal(task.labels, clean.labels)


def test_gaps_are_unknown_and_rows_without_a_label_are_counted(read):
    task = read(CLEAN + "80,n/a,,no,1\n81,70,900,no,\n")
    assert np.isnan(task.features[-1, :2]).all()
    assert "Rows left out for having no label: 1" in task.about


def test_three_decimals_are_decimals_in_a_file_of_decimal_points(read):
    assert read(in_thousands(CLEAN)).features[3, 1] == 1.111


def test_errors_and_short_rows_are_unknown_and_named(read):
    task = read(CLEAN.replace("ill", "ill,note").replace("1037", "#DIV/0!"))
    assert np.isnan(task.features[1, 1])
    assert "fewer cells than the header, read as unknown there: 80, from row 2." in task.about
    assert "error, read as unknown there: 1, from row 3." in task.about


def test_a_column_of_percentages_holds_numbers(read):
    assert read(re.sub(r"(\.\d\d),", r"\1%,", CLEAN)).features[3].tolist() == [60.75, 1111, 1]


def test_the_case_can_be_named(read):
    assert read(CLEAN, positive="0").labels[:2].tolist() == [1, 0]


@pytest.mark.parametrize("person", [None, "patient_id"])
def test_copies_and_repeat_visits_never_straddle_a_split(read, person):
    again = [row.replace("no", "yes") if person else "9" + row for row in ROWS]
    for learn, test in read(CLEAN + "\n".join(again), person=person).folds:
        assert set(learn % 80).isdisjoint(test % 80)


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        (CLEAN, {"label": "died"}, "No header row has a column called died"),
        (CLEAN, {"label": "weight"}, "must have 2 to 6 different values, and has 80"),
        (CLEAN, {"positive": "maybe"}, "The values are: 0, 1"),
        (CLEAN + "80,70,900,no,unsure", {}, "Only 1 rows have “unsure”"),
        (CLEAN.replace("60.25", "60 kg"), {}, "Row 3: weight is “60 kg”"),
        (CLEAN.replace("1037", '"1,037"'), {}, "Row 3: steps is “1,037”, which could be read in two ways"),
        (CLEAN.replace("1037", "1.037").replace("1074", "974"), {}, "Row 3: steps is “1.037”, which could"),
        (CLEAN.replace("1037", "1.037"), {}, "Row 3: steps is “1.037”, which could"),
        (in_thousands(CLEAN.replace(",", ";").replace(".", ",")), {}, "Row 2: steps is “1.000”, which could"),
        (in_thousands(re.sub(r"\.\d+", "", CLEAN)), {}, "Row 2: steps is “1.000”, which could"),
        (in_thousands(CLEAN).replace("1.037", "37"), {}, "Row 2: steps is “1.000”, which could"),
        (CLEAN.replace("60.25", "1e99"), {}, "too large"),
        (CLEAN.replace("60.25", "60,25"), {}, "Row 3 has more cells"),
        (CLEAN.replace("steps", "weight"), {}, "Two columns are called weight"),
        (HEADER, {}, "and has 0"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, text, options, why):
    with pytest.raises(Refusal, match=why):
        read(text, **options)


def test_a_running_number_is_left_out_whatever_it_is_called(read):
    assert read(CLEAN.replace("patient_id", "Ref").replace("steps", "Lipid")).columns == (
        "weight",
        "Lipid",
        "smoker",
    )
