import csv
import io
import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.utils import timezone

from predictions.jobs import lifecycle
from predictions.models import Spreadsheet, State
from predictions.spreadsheets.job import SpreadsheetJob
from tests.files import stored
from tests.pages import text_of
from tests.predictions.test_predict import CLEAN, ROW


@pytest.fixture
def desk(transactional_db, client_of, clinician, own_store):
    return client_of(clinician)


def score(desk, content, task="risk", name="clinic.csv"):
    saved = content.encode() if isinstance(content, str) else content
    url = desk.post("/files/", {"task": task, "file": ContentFile(saved, name)}).url
    assert "Waiting for its turn" in text_of(desk.get(url))
    lifecycle.run(Spreadsheet, url.split("/")[-2])
    return url


def test_the_download_is_what_predict_prints_and_the_page_names_what_to_correct(desk, tmp_path):
    content = f"Clinic list\n\n{CLEAN}{ROW.replace(',200,', ',5.2,')}\n".replace("egfr", "egrf")
    url = score(desk, content)
    page = text_of(desk.get(url))
    assert "Rows read: 2. Rows that could not be scored: 1." in page
    assert "Row 5: total_cholesterol is “5.2”" in page
    assert "misspelt: egrf" in page

    (tmp_path / "same.csv").write_text(content)
    call_command("predict", tmp_path / "same.csv", stdout=(printed := io.StringIO()), stderr=io.StringIO())
    assert b"".join(desk.get(f"{url}download/").streaming_content).decode("utf-8-sig") == printed.getvalue()
    assert len(stored()) == 1


def test_a_file_that_cannot_be_read_is_refused_and_removed(desk):
    assert "No header row" in text_of(desk.get(score(desk, "just some notes")))
    assert stored() == []


@pytest.mark.parametrize("task", ["risk", "cad"])
def test_every_column_of_the_template_is_understood(desk, task):
    score(desk, desk.get(f"/files/template/?task={task}").content.decode(), task)
    sheet = Spreadsheet.objects.get()
    assert (sheet.state, sheet.summary["other_columns"]) == (State.DONE, [])


def test_files_go_after_a_week_or_with_their_owner(desk, clinician):
    score(desk, CLEAN)
    Spreadsheet.objects.update(created_at=timezone.now() - timedelta(days=8))
    score(desk, CLEAN)
    SpreadsheetJob().tidy()
    assert len(stored()) == Spreadsheet.objects.count() == 1
    clinician.delete()
    assert stored() == []


def test_a_header_or_cell_is_quoted_briefly_whatever_it_holds(desk):
    refused = desk.get(score(desk, CLEAN.replace("hdl", "hdl (a\0b)")))
    assert "The unit of the column “hdl (a\ufffdb)”" in text_of(refused)
    page = text_of(desk.get(score(desk, f"{CLEAN}{ROW.replace(',200,', ',' + 'x' * 5000 + ',')}\n")))
    assert f"“{'x' * 100}…”: Total cholesterol must be a number" in page


def test_the_summary_counts_every_row_with_no_result(desk):
    rows = [ROW.replace(",55,", f",{age},") for age in (5, "x", 90)]
    page = text_of(desk.get(score(desk, CLEAN + "\n".join(rows))))
    assert "Rows read: 4. Rows that could not be scored: 2." in page
    assert re.search("Row 3: .*aged 20 or over.*Row 4: age is “x”", page)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Müller", "cp1252"),
        ("Łukasz Żółć", "cp1250"),
        ("Jiří Dvořák", "cp1250"),
        ("Иванов Пётр", "cp1251"),
        ("Şükrü Yılmaz", "cp1254"),
        ("Łukasz Иванов", "utf-8-sig"),
        ("Łukasz Иванов", "utf-16"),
    ],
)
def test_a_file_comes_back_with_its_names_delimiter_and_decimal_mark(desk, name, encoding):
    content = f"{CLEAN}{ROW.replace(',200,', ',José,')}\n".replace(",", ";").replace(".", ",")
    url = score(desk, content.replace("José", name).encode(encoding))
    download = b"".join(desk.get(f"{url}download/").streaming_content).decode("utf-8-sig")
    good, bad = csv.DictReader(io.StringIO(download), delimiter=";")
    assert (good["id"], good["weight_kg"], bad["id"]) == (name, "80,5", name)
    assert re.fullmatch(r"0,\d+", good["heart_death_10y"])
    assert "total_cholesterol is “" in bad["problem"]
    assert ("not in UTF-8" in text_of(desk.get(url))) == encoding.startswith("cp")


def test_a_file_of_tabs_keeps_a_name_that_excel_opens(desk):
    url = score(desk, CLEAN.replace(",", "\t"), name="clinic.TXT")
    assert 'filename="scored.txt"' in desk.get(f"{url}download/")["Content-Disposition"]


def test_a_summary_as_the_first_release_stored_it_is_shown(desk):
    url = score(desk, CLEAN)
    Spreadsheet.objects.update(summary={"rows": 2, "bad_rows": 1, "problems": ["Row 3"], "other_columns": []})
    page = text_of(desk.get(url))
    assert "Rows read: 2. Rows that could not be scored: 1." in page and "UTF-8" not in page
