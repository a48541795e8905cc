import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.inputs.catalogue import INPUTS
from ml.refusal import Refusal
from ml.spreadsheets.scoring import PROBLEM, Task, write_scored
from ml.spreadsheets.table import Table

HEADER = ["name", "age", "sex", "bmi", "note"]
RESULTS = {"risk": "0.25", "step": "See a doctor. Soon.", PROBLEM: "It is ≥ 1.5."}
TASK = Task(
    INPUTS, (), ("risk", "step"), lambda batch: {name: [cell] * len(batch) for name, cell in RESULTS.items()}
)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    path = tmp_path_factory.mktemp("written") / "people.csv"

    def run(rows, delimiter=",", encoding="utf-8"):
        with path.open("w", newline="", encoding=encoding) as file:
            csv.writer(file, delimiter=delimiter).writerows([HEADER, *rows])
        write_scored(Table(path, INPUTS), TASK, out := io.StringIO())
        return list(csv.reader(io.StringIO(out.getvalue(), newline=""), delimiter=delimiter))[1:]

    return run


@pytest.mark.parametrize(
    ("delimiter", "bmi", "risk"),
    [
        (",", "27.5", "0.25"),
        (",", "27,5", "0.25"),
        (";", "27,5", "0,25"),
        (";", "27", "0,25"),
        (";", "27.5", "0.25"),
        ("\t", "27", "0.25"),
        ("\t", "27,5", "0,25"),
        ("|", "27.5", "0.25"),
    ],
)
def test_a_file_keeps_its_delimiter_and_decimal_mark(scored, delimiter, bmi, risk):
    row = ["Ann", "50", "F", bmi, "1.5"]
    assert scored([row], delimiter) == [[*row, risk, "See a doctor. Soon.", "It is ≥ 1.5."]]


@settings(max_examples=60)
@given(st.text(',;|\t"\r\n a').map("a{}".format), st.sampled_from(",;\t|"), st.sampled_from([0, 4]))
def test_any_quoted_note_comes_back_the_same(scored, note, delimiter, place):
    row = ["Ann", "50", "F", "27", ""]
    row[place] = note
    first, second = scored([row, row], delimiter)
    row[place] = "\r\n".join(line.replace("\r", "\n") for line in note.split("\r\n"))
    assert first[:5] == second[:5] == row


@pytest.mark.parametrize(
    "note",
    [
        "Tired, dizzy, short of breath, pale, thin\nSeen by GP, nurse, dietitian, physio, pharmacist",
        "Takes:\naspirin, 75, mg, daily, statin, 20, mg",
        "BP 130, 80\n140, 90\n150, 95",
    ],
)
@pytest.mark.parametrize("place", [0, 4])
def test_a_note_with_commas_and_line_breaks_is_one_cell(scored, note, place):
    row = ["Ann", "50", "F", "27", ""]
    row[place] = note
    assert [cells[:5] for cells in scored([row])] == [row]


@pytest.mark.parametrize(
    "rows",
    [
        'Ann,50,F,27,"tall\nBo,51,M,n/a,5 ft 10"',
        '"Ann,50,F,27,\nBo,51,M,28,\nCy",52,M,29,',
        '"Ann,50,F,27,\nBo,51,M,28,6"',
    ],
)
def test_people_between_two_stray_quotation_marks_are_never_lost(tmp_path, rows):
    (tmp_path / "people.csv").write_text(f"{','.join(HEADER)}\n{rows}\n")
    with pytest.raises(Refusal, match=r"Line 2 .*runs on over other rows"):
        Table(tmp_path / "people.csv", INPUTS)


@pytest.mark.parametrize(
    ("delimiter", "cell", "written"),
    [(";", "x,=1", "x,'=1"), (";", "-2,5", "-2,5"), ("\t", "x;=1,@a", "x;'=1,'@a"), (",", "-5%", "-5%")],
)
def test_cells_stay_text_in_a_spreadsheet_that_expects_another_delimiter(scored, delimiter, cell, written):
    assert scored([[cell, "50", "F", "27", ""]], delimiter)[0][0] == written


def test_a_cell_that_a_problem_quotes_stays_text(scored):
    assert "“x;'=1”" in scored([["Ann", "x;=1", "F", "27", ""]])[0][-1]
