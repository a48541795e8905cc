import csv
import io
import re

import openpyxl
import pytest
from django.core.management import CommandError, call_command, load_command_class

from benchmarks.site import Site
from tests.people import assess

HEADER = "id,age,sex,height_cm,weight_kg,smoking,diabetes,systolic_bp,diastolic_bp,total_cholesterol,hdl,egfr,bp_medication,statin,country"
ROW = "José,55,male,178,80.5,never,0,130,80,200,45,90,0,0,GB"
CLEAN = f"{HEADER}\n{ROW}\n"


def with_point(cell):
    return re.sub(r"^0,(?=\d+$)", "0.", cell)


@pytest.fixture
def predict(tmp_path):
    def run(content, name="people.csv", stderr=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        out = io.StringIO()
        call_command("predict", tmp_path / name, stdout=out, stderr=stderr or io.StringIO())
        delimiter = out.getvalue().partition("heart_death_10y")[0][-1]
        rows = csv.DictReader(io.StringIO(out.getvalue()), delimiter=delimiter)
        return [{name: with_point(cell) for name, cell in row.items()} for row in rows]

    return run


def results(row):
    """With `problem` last."""
    names = list(row)[list(row).index("heart_death_10y") :]
    return [row[name] for name in sorted(names, key=lambda name: name == "problem")]


def test_a_file_gets_the_same_numbers_as_the_form(predict):
    (row,) = predict(CLEAN)
    unknown = dict.fromkeys(
        ("prior_heart_attack", "prior_angina", "prior_chd", "prior_heart_failure", "prior_stroke")
    )
    expected = assess(weight_kg=80.5, country="GB", **unknown)
    assert list(row)[15:25] == [
        "heart_death_10y",
        "prevent_cvd_10y",
        "prevent_ascvd_10y",
        "prevent_heart_failure_10y",
        "pce_10y",
        "score2_10y",
        "framingham_10y",
        "heart_age",
        "band",
        "problem",
    ]
    assert ",".join(list(row.values())[:15]) == ROW
    assert float(row["heart_death_10y"]) == pytest.approx(expected.heart_death.value, abs=1e-9)
    for name in ("prevent_cvd_10y", "score2_10y", "framingham_10y"):
        assert float(row[name]) == pytest.approx(expected.scores[name].value, abs=1e-12)
    assert (int(row["heart_age"]), row["band"]) == (expected.heart_death.heart_age, "borderline")
    assert (row["pce_10y"], row["problem"]) == ("", "pce_10y: It needs: Ethnic group.")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        f"Clinic list, by age\n\n{HEADER}\n\n,,,\n{ROW}\n\n",
        f"{HEADER.upper().replace('_', ' ').replace(',', ', ')}\n{ROW}",
        CLEAN.replace("male", "M").replace("never,0", "Never,No").replace(",0,0,", ",FALSE,0.0,"),
        CLEAN.replace("systolic_bp,diastolic_bp", "Blood pressure").replace("130,80", "130/80"),
        CLEAN.replace("diabetes", "Diabetes (1=yes/0=no)").replace("sex", "Sex (M/F)"),
        f"{HEADER},hba1c,pulse\n{ROW},n/a,\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_result(predict, saved):
    (row,) = predict(saved)
    assert next(iter(row.values())) == "José"
    assert results(row) == results(predict(CLEAN)[0])


def test_a_workbook_gives_the_same_result(predict, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes come first"])
    sheet = workbook.create_sheet()
    sheet.append(HEADER.split(","))
    sheet.append([float(cell) if cell[0].isdigit() else cell for cell in ROW.split(",")])
    workbook.save(tmp_path / "people.xlsx")
    assert predict(None, "people.xlsx") == predict(CLEAN)

    second = workbook.copy_worksheet(sheet)
    workbook.save(tmp_path / "people.xlsx")
    with pytest.raises(CommandError, match="More than one sheet"):
        predict(None, "people.xlsx")
    second.sheet_state = "hidden"
    workbook.save(tmp_path / "people.xlsx")
    assert len(predict(None, "people.xlsx")) == 1


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#NAME?"])
def test_an_error_cell_is_unknown_and_named(predict, tmp_path, error):
    workbook = openpyxl.Workbook()
    for line in (f"{HEADER},pulse", f"{ROW},{error}"):
        workbook.active.append(line.split(","))
    assert workbook.active["P2"].data_type == "e"
    workbook.save(tmp_path / "people.xlsx")
    (row,) = predict(None, "people.xlsx")
    assert results(row)[:-1] == results(predict(CLEAN)[0])[:-1]
    assert row["problem"].startswith(f"Row 2: pulse is “{error}”, a spreadsheet's error")
    assert row["problem"].endswith("It needs: Ethnic group.")


def test_a_short_row_is_scored_and_named(predict):
    (row,) = predict(f"{HEADER},hba1c,pulse,\n{ROW}\n")
    assert results(row)[:-1] == results(predict(CLEAN)[0])[:-1]
    assert "fewer cells than the header, so these were read as empty: hba1c, pulse." in row["problem"]


@pytest.mark.parametrize(
    ("delimiter", "weight", "uacr", "means"),
    [
        (",", "80", "1.200", "1.2"),
        (";", "80.0", "1.200", "1.2"),
        (";", "80,0", "1.200,0", "1200"),
        (";", "80,0", "1.200", None),
        (";", "80", "1.200 mg/g", None),
        (",", '"80,0"', "1.200", None),
    ],
)
def test_a_thousands_point_is_never_taken_for_a_decimal_one(predict, delimiter, weight, uacr, means):
    def scored(delimiter, weight, uacr):
        text = f"{HEADER},uacr\n{ROW},UACR".replace(",", delimiter)
        return results(predict(text.replace("80.5", weight).replace("UACR", uacr))[0])

    found = scored(delimiter, weight, uacr)
    if means:
        assert found == scored(",", "80", means)
    else:
        assert set(found[:-1]) == {""} and "two ways. Write it as 1200 or as 1.2000." in found[-1]


def test_a_users_own_column_is_kept_when_a_result_has_its_name(predict):
    (row,) = predict(f"{HEADER},band\n{ROW},7")
    assert (row["your band"], row["band"]) == ("7", "borderline")


def test_a_unit_in_the_header_is_used(predict):
    (row,) = predict(
        CLEAN.replace("total_cholesterol", "Total cholesterol (mmol/L)").replace(",200,", ",5.172,")
    )
    assert float(row["score2_10y"]) == pytest.approx(float(predict(CLEAN)[0]["score2_10y"]))


def test_bmi_and_egfr_win_over_what_they_come_from(predict):
    (both,) = predict(f"{HEADER},bmi,creatinine\n{ROW},31,3.0")
    (alone,) = predict(CLEAN.replace("height_cm,weight_kg", "bmi").replace("178,80.5", "31"))
    assert results(both) == results(alone)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        (",200,", ",5.2,", "total_cholesterol is “5.2”: Total cholesterol must be between 50 and 1000 mg/dL"),
        (",55,", ",,", "It needs age."),
        ("male", "1", "Sex must be one of: female, male"),
        ("130,80", "80,130", "must be lower than systolic"),
        ("80.5", "80,5", "more cells than the header"),
        (",0,130,", ",,220,", "dangerously high"),
        (",200,", ",none,", "must be a number"),
        (",55,", ",15,", "aged 20 or over"),
    ],
)
def test_a_bad_row_spoils_only_itself(predict, old, new, problem):
    before, bad, after = predict(f"{CLEAN}{ROW.replace(old, new)}\n{ROW}\n")
    assert results(before) == results(after)
    assert before["band"]
    assert set(results(bad)[:-1]) == {""}
    assert problem in bad["problem"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        ("", "No header row"),
        (f"{HEADER},BP\n{ROW},190/120", "both mean"),
        (f'{HEADER},note\n{ROW},"tall\n{ROW},x\n{ROW},5 ft 10"', "runs on over other rows"),
        (CLEAN.replace("diabetes", "Diabetes (father)"), "needs a column for each of: diabetes"),
        (CLEAN.replace("diabetes", "Diabetes (1=no/0=yes)"), "needs a column for each of: diabetes"),
        (b"\x89PNG\r\n\x1a\n\x00\x81\x8d", "CSV or XLSX"),
        (CLEAN.replace("smoking", "smokes"), "needs a column for each of: smoking"),
        (CLEAN.replace("weight_kg", "Weight"), "unit of the column “Weight”"),
        (CLEAN.replace("hdl", "HDL (g/L)"), "not one that can be read"),
        (CLEAN.replace("id,", "Age,"), "both mean “Age”"),
        (f'{CLEAN}"{ROW}\n{ROW}\n', "Line 3"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(predict, content, cause):
    with pytest.raises(CommandError, match=cause):
        predict(content)


def test_a_misspelt_column_is_reported(predict):
    notes = io.StringIO()
    predict(CLEAN.replace("total_cholesterol", "total_colesterol"), stderr=notes)
    assert "total_colesterol" in notes.getvalue()


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("-2.5", "-2.5"),
        ("x;=1", "x;'=1"),
        ("−1", "−1"),
    ],
)
def test_cells_stay_text(predict, cell, written):
    assert predict(CLEAN.replace("José", cell))[0]["id"] == written


def test_rows_keep_their_order_across_batches(predict, monkeypatch):
    monkeypatch.setattr("ml.spreadsheets.table.BATCH", 7)
    rows = predict(HEADER + "".join(f"\n{ROW.replace(',55,', f',{age},')}" for age in range(30, 60)))
    risks = [float(row["heart_death_10y"]) for row in rows]
    assert [int(row["age"]) for row in rows] == list(range(30, 60))
    assert risks == sorted(set(risks))


def test_names_survive_an_ascii_locale(tmp_path):
    (tmp_path / "people.csv").write_text(CLEAN, encoding="utf-8")
    assert "José" in Site(tmp_path, PYTHONIOENCODING="ascii").manage("predict", str(tmp_path / "people.csv"))


@pytest.mark.parametrize(
    ("name", "encoding"), [("José", "cp1252"), ("Łukasz Wiśniewski", "cp1250"), ("Иванов Пётр", "cp1251")]
)
def test_a_windows_file_is_printed_in_utf_8_with_a_note(tmp_path, monkeypatch, name, encoding):
    (tmp_path / "people.csv").write_text(f"{HEADER},name\n{ROW.replace('José', 'a')},{name}", encoding)
    monkeypatch.setattr("sys.stdout", out := io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True))
    call_command("predict", tmp_path / "people.csv", stderr=(notes := io.StringIO()))
    assert f",GB,{name},0." in out.buffer.getvalue().decode()
    assert f"read as {encoding}" in notes.getvalue()


def test_workbooks_from_the_field_are_read_as_they_show(predict, shared):
    merged = predict((shared / "field-cases" / "merged-cells.xlsx").read_bytes())
    assert [(row["prior_heart_attack"], row["band"]) for row in merged] == [("yes", "high")] * 3
    percentage, number = predict((shared / "field-cases" / "percent-hba1c.xlsx").read_bytes())
    assert percentage["HbA1c (%)"] == "9.2%"
    assert percentage["band"] and results(percentage) == results(number)


def test_its_help_names_every_format():
    assert "CSV, XLSX or ODS" in load_command_class("predictions", "predict").help
