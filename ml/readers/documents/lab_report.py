"""The values on a lab report's PDF, to offer beside its form. A person checks each against the page."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ml.readers import dates
from ml.readers.dates import DATE, DateOrder
from ml.readers.documents import lab_rows, pdf
from ml.readers.documents.lab_rows import Header
from ml.readers.documents.lab_values import LabReport, LabValue
from ml.readers.documents.pdf import Line
from ml.refusal import Refusal

MOST_PAGES = 30
SAME_IN_TWO_UNITS = 0.02  # as far apart as rounding puts them
_COLLECTED = (
    r"\b(?:collected|collection|drawn|sampled|(?:sample|specimen) (?:taken|date)|date of (?:sample|test)"
    r"|(?:fecha(?: y hora|/hora)?|f\.) (?:de )?(?:la )?(?:extracci[oó]n|toma|recogida|obtenci[oó]n|muestra)"
    r"(?: de (?:la )?muestra)?)"
    r"(?: on| at| date(?:\s?(?:/|and|&)\s?time)?)?"
)
COLLECTED_ON = re.compile(rf"{_COLLECTED}[\s:]*(?P<day>{DATE.pattern})", re.IGNORECASE)
COLLECTED_HEADING = re.compile(rf"(date(/time)? (of )?)?{_COLLECTED}:?", re.IGNORECASE)
NOT_RESULTS = re.compile(
    r"\W*((previous|prior|earlier|past|last|historical|cumulative)( \w+)? (results?|values?|tests?|reports?|visit)"
    r"|(results? )?(history|trends?)\b|(\w+ )?(targets?|goals?)\W*$|(reference|normal) (ranges|values)\W*$"
    r"|\w+ (anterior(es)?|previ[oa]s?|hist[oó]ric[oa]s?)\b|[uú]ltim[oa]s? |hist[oó]ric|historial\b|evoluci[oó]n\b"
    r"|(\w+ )?(objetivos?|metas?)\b[^\t]*$|valores (de referencia|normales|deseables|recomendados)\W*$)",
    re.IGNORECASE,
)
RESULTS_AGAIN = re.compile(
    r"\W*((current|latest|today's|your) results?|resultados? actual(es)?)\W*$", re.IGNORECASE
)
URINE = re.compile(r"\b(urin\w+|orinas?|ur[io]an[aá]lisis)\b", re.IGNORECASE)
SPECIMEN = re.compile(
    rf"{URINE.pattern}|\b(serum|plasma|blood|metabolic|chemistry|suero|sangre|sangu[ií]nea)\b", re.IGNORECASE
)
WHOLE_DAY = re.compile(r"\b24[ -]?h", re.IGNORECASE)  # in the title of a day's urine, it is no result


def read_lab_report(path: Path, *, date_order: DateOrder | None = None) -> LabReport:
    """Raises Refusal only if the PDF cannot be opened. A scanned page has no text, and so no values."""
    lines = pdf.read_lines(path, MOST_PAGES)
    found = list(_findings(lines))
    written = [each for each in found if isinstance(each, str)]
    with suppress(Refusal):  # dates in both orders prove nothing
        everywhere = (day[0] for line in lines for day in DATE.finditer(line.text))
        date_order = dates.proved_order(everywhere) or date_order
    days = {dates.day_of(each, date_order or DateOrder.DAY_FIRST) for each in written}
    if len(days) > 1:  # the results of several visits
        return LabReport()
    values = tuple(_undisputed([each for each in found if isinstance(each, LabValue)]))
    if date_order is None and (question := dates.question_about(written)):
        return LabReport(values=values, question=question)
    return LabReport(values=values, collected=next(iter(days), None))


def _findings(lines: list[Line]) -> Iterator[LabValue | str]:
    """Each result and each date of collection, outside the parts that hold earlier results or targets."""
    header: Header | None = None
    in_results, in_urine = True, False
    for above, line in zip([Line("", ()), *lines], lines, strict=False):
        named = lab_rows.name_of(line)
        is_title = not named and not any(
            each.kind in ("number", "range") for each in lab_rows.tokens_of(line)
        )
        new_header = lab_rows.header_of(line)
        header = new_header or header
        if is_title and not new_header:
            in_results = bool(RESULTS_AGAIN.match(line.text)) or (
                in_results and not NOT_RESULTS.match(line.text)
            )
        if (is_title or (not named and WHOLE_DAY.search(line.text))) and SPECIMEN.search(line.text):
            # A urine test's own row for blood starts no new part.
            in_urine = bool(URINE.search(line.text)) or (in_urine and "\t" in line.text)
        if not in_results:
            continue
        yield from _collection_dates(line, above, header if named else None)
        value = lab_rows.value_of(line, header)
        if value and (value.name == "uacr" or not in_urine or SPECIMEN.search(line.text)):
            yield value


def _collection_dates(line: Line, above: Line, header: Header | None) -> Iterator[str]:
    """After their label, or under it."""
    for each in COLLECTED_ON.finditer(line.text):
        if not lab_rows.EARLIER.search(line.text[: each.start()].rpartition("\t")[2]):
            yield each["day"]
    headings = [cell.span for cell in lab_rows.cells_of(above) if COLLECTED_HEADING.fullmatch(cell.text)]
    headings = [] if DATE.search(above.text) else headings
    for cell in lab_rows.cells_of(line):
        if (day := DATE.match(cell.text)) and lab_rows.is_under(
            cell.span, header.dates if header else headings
        ):
            yield day[0]


def _undisputed(values: list[LabValue]) -> Iterator[LabValue]:
    """A test that is printed twice must have one result, though perhaps in two units."""
    by_name = defaultdict(list)
    for value in values:
        by_name[value.name].append(value)
    for first, *others in by_name.values():
        if all(
            math.isclose(
                first.value, other.value, rel_tol=0 if first.unit == other.unit else SAME_IN_TWO_UNITS
            )
            for other in others
        ):
            yield first
