import datetime
import re
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.worksheet.cell_range import CellRange

from ml.inputs.catalogue import INPUTS
from ml.refusal import Refusal
from ml.spreadsheets import xlsx
from ml.spreadsheets.table import Table

HEADER = ["id", "age", "sex", "prior_heart_attack", "prior_stroke", "hba1c"]
SHEET_XML = "xl/worksheets/sheet1.xml"
# Each takes a sheet's XML to another spelling of the same.
SPELLINGS = {
    "usual": lambda xml: xml,
    "prefixed": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "reordered": lambda xml: re.sub(r'<c (r="\w+")([^>/]*)', r"<c\2 \1", xml),
}


def save(path, rows, merges=(), formats=None, more=None, respell=SPELLINGS["usual"]):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in rows:
        sheet.append(row)
    for address, value in (more or {}).items():
        sheet[address] = value
    for address, number_format in (formats or {}).items():
        sheet[address].number_format = number_format
    workbook.save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    # openpyxl would walk every cell of a merge.
    merged = "".join(f'<mergeCell ref="{corners}"/>' for corners in merges)
    xml = (
        members[SHEET_XML].decode().replace("</sheetData>", f"</sheetData><mergeCells>{merged}</mergeCells>")
    )
    return zipped(path, members | {SHEET_XML: respell(xml)})


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def rows_of(path):
    return {
        number: [cells[place] for cells in batch.cells]
        for batch in Table(path, INPUTS).batches()
        for place, number in enumerate(batch.numbers)
    }


@pytest.fixture(params=SPELLINGS)
def workbook(request, tmp_path):
    return lambda *what, **more: save(tmp_path / "a.xlsx", *what, **more, respell=SPELLINGS[request.param])


def test_a_merged_cell_counts_wherever_it_shows(workbook):
    people = [["a", 50, "male", "yes"], ["b", 51, None, None, "hidden"], ["c", 52, "female"], ["d", 53]]
    assert rows_of(workbook([HEADER, *people], ["D2:E4", "C2:C3"])) == {
        2: ["a", "50", "male", "yes", "yes", ""],
        3: ["b", "51", "male", "yes", "yes", ""],
        4: ["c", "52", "female", "yes", "yes", ""],
        5: ["d", "53", "", "", "", ""],
    }


def test_a_merged_title_is_no_header_and_a_header_may_have_two_tiers(workbook):
    rows = [
        ["Age"],
        ["age", "sex", "smoking", None, "Blood pressure"],
        [None, None, None, None, "systolic_bp", "diastolic_bp"],
        [50, "male", "never", None, 130, 80],
    ]
    table = Table(workbook(rows, ["A1:F1", "A2:A3", "B2:B3", "C2:D3", "E2:F2", "C4:D4"]), INPUTS)
    (batch,) = table.batches()
    assert batch.numbers == [4] and not batch.problems
    assert (batch.written["systolic_bp"], batch.written["diastolic_bp"]) == (("130",), ("80",))


@pytest.mark.parametrize(
    ("stored", "number_format", "shown", "means"),
    [
        (0.092, "0.0%", "9.2%", 9.2),
        (0.092, "0%", "9.2%", 9.2),
        (0.07, "0.00%", "7%", 7),
        (0.092, "[Red]0.0\\ %", "9.2%", 9.2),
        (9.2, '0.0"%"', "9.2", 9.2),
        (9.2, "0.0\\%", "9.2", 9.2),
        ("9.2", "0%", "9.2", 9.2),
        (9, "0%", "900%", None),
        (0.092, "0.000", "0.092", None),
    ],
)
def test_a_percentage_is_what_it_shows(workbook, stored, number_format, shown, means):
    rows = [[], [None, *HEADER], [None, "a", 50, "male", 0, 0, stored]]
    (batch,) = Table(workbook(rows, formats={"G3": number_format}), INPUTS).batches()
    assert (batch.numbers, batch.written["hba1c"]) == ([3], (shown,))
    assert batch.columns["hba1c"][0] == pytest.approx(means) if means else batch.problems


@pytest.mark.parametrize("far", ["BZ1048576", "XFD1048576"])
def test_a_stray_cell_costs_no_more_than_any_other(workbook, far, monkeypatch):
    monkeypatch.setattr(xlsx, "CalamineWorkbook", None)  # it would ask for up to 550 GB
    path = workbook([HEADER, ["a", 50, "male", "yes"], ["b", 51]], ["D2:D3"], more={far: "x"})
    assert rows_of(path) == {
        2: ["a", "50", "male", "yes", "", "", ""],
        3: ["b", "51", "", "yes", "", "", ""],
        1048576: ["", "", "", "", "", "", "x"],
    }


def test_a_merge_to_the_sheets_far_corner_adds_no_row_or_column(workbook):
    path = workbook([HEADER[:5], ["a", 50, "male", "no"], ["b", 51]], ["D2:XFD1048576"])
    tracemalloc.start()
    rows, (_, peak) = rows_of(path), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows == {2: ["a", "50", "male", "no", "no"], 3: ["b", "51", "", "no", "no"]}
    assert peak < 20e6


def test_cells_scattered_over_too_many_rows_and_columns_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("ml.spreadsheets.grid.MAX_SPARSE_CELLS", 1000)
    diagonal = {CellRange(min_col=at, max_col=at, min_row=at, max_row=at).coord: 1 for at in range(9, 900, 9)}
    with pytest.raises(Refusal, match="too many rows and columns"):
        rows_of(save(tmp_path / "a.xlsx", [HEADER], more=diagonal))


VALUES = (
    st.none()
    | st.booleans()
    | st.integers(-(10**9), 10**9)
    | st.floats(-1e6, 1e6)
    | st.text("ab<>&Ж%", min_size=1)
    | st.dates(datetime.date(1920, 1, 1), datetime.date(2100, 1, 1))
    | st.sampled_from([datetime.datetime(2024, 3, 1, 9, 30), datetime.time(9, 30), "#N/A"])
)


@settings(max_examples=25)
@given(st.lists(st.lists(VALUES, max_size=6), max_size=5), st.integers(1, 300))
def test_both_readers_agree_wherever_the_xml_is_cut(tmp_path_factory, people, piece_bytes):
    path = tmp_path_factory.getbasetemp() / "agree.xlsx"
    sheet = ([HEADER, ["a", 0.5], *people], ["A2:A4"], {"B2": "0%"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xlsx, "PIECE_BYTES", piece_bytes)
        quick = rows_of(save(path, *sheet))
    assert quick[2][1] == "50%"
    assert rows_of(save(path, *sheet, respell=SPELLINGS["reordered"])) == quick


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: xml[:-200],
        lambda xml: xml.replace("A2:A3", "nonsense"),
        lambda xml: SPELLINGS["prefixed"](xml)[:-200],
    ],
)
def test_a_damaged_workbook_is_refused(tmp_path, damage):
    with pytest.raises(Refusal, match="not a workbook that can be read"):
        rows_of(save(tmp_path / "a.xlsx", [HEADER, ["a", 50]], ["A2:A3"], respell=damage))


def opendocument(path, *sheets):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    header = "".join(map(words, HEADER))
    tables = "".join(
        f'<table:table table:style-name="{style}"><table:table-row>{header}</table:table-row>{rows}</table:table>'
        for style, rows in sheets
    )
    hidden = '<style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>'
    return zipped(
        path, {"content.xml": f"<office:document-content {spaces}>{hidden}{tables}</office:document-content>"}
    )


def words(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def test_an_opendocument_workbook_is_read_in_the_same_way(tmp_path):
    merged = words("yes", 'table:number-rows-spanned="2" table:number-columns-spanned="2"')
    rows = f"""
        <table:table-row>{words("Ann<text:s/><text:span>Lee</text:span>")}
          <table:table-cell office:value-type="float" office:value="50"/>{words("F")}
          {merged}<table:covered-table-cell/>
          <table:table-cell office:value-type="percentage" office:value="0.092"/></table:table-row>
        <table:table-row>{words("b")}</table:table-row>
        <table:table-row table:number-rows-repeated="1048572">
          <table:table-cell table:number-columns-repeated="16384"/></table:table-row>
        <table:table-row><table:table-cell table:number-columns-repeated="16383"/>{words("x")}</table:table-row>"""
    assert rows_of(opendocument(tmp_path / "a.ods", ("shown", rows), ("hidden", rows))) == {
        2: ["Ann Lee", "50", "F", "yes", "yes", "9.2%", ""],
        3: ["b", "", "", "yes", "yes", "", ""],
        1048576: ["", "", "", "", "", "", "x"],
    }


def test_an_opendocument_cell_repeated_over_the_whole_sheet_is_refused(tmp_path):
    cell = words("x", 'table:number-columns-repeated="16384"')
    rows = f'<table:table-row table:number-rows-repeated="1048575">{cell}</table:table-row>'
    with pytest.raises(Refusal, match="too many rows and columns"):
        rows_of(opendocument(tmp_path / "a.ods", ("shown", rows)))
