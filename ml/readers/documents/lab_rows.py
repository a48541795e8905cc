"""The result on one line of a lab report. Any doubt about which number that is gives nothing."""

import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from ml.inputs.catalogue import QUANTITIES
from ml.inputs.fields import Invalid, may_mean_thousands
from ml.inputs.numbers import is_ambiguous
from ml.inputs.units import Unit
from ml.readers.dates import DATE
from ml.readers.documents.lab_values import LabValue
from ml.readers.documents.pdf import Line
from ml.readers.lab_names import lab_named, unit_of

Span = tuple[float, float]

LONGEST_NAME = 80
_NUMBER = r"[.,]?\d+(?:[.,]\d+)*"
TOKEN = re.compile(
    rf"(?P<date>{DATE.pattern})"
    rf"|(?P<range>{_NUMBER}\s*(?:[-–—−]|to| a )\s*{_NUMBER}"
    r"|\d\d? \d{3}(?!\d|\s*[-–—−])"  # 1 250 may be one number or two
    rf"|(?:hasta|(?:menor|mayor|menos|más|inferior|superior) (?:de|a|que))\s*{_NUMBER}"
    rf"|(?:[<>≤≥]\s*(?:or|/)?\s*=?|up to|(?:less|greater|more) than|below|above|under|over)\s*{_NUMBER}"
    rf"|[(\[]\s*{_NUMBER}[^()\[\]]*[)\]]|{_NUMBER}\s*or\s+(?:less|more|lower|higher|above|below)|-{_NUMBER})"
    rf"|(?P<number>{_NUMBER})"
    r"|(?P<word>ml/min[^\s()]*(?:\s?m\s?[2²])?|(?:%|[^\W\d_])[^\s()\[\]<>]*)",
    re.IGNORECASE,
)
FLAG = re.compile(r"(h|l|hh|ll|hi|lo|high|low|a|n|normal|abnormal|final|alto|bajo|elevado)\W*", re.IGNORECASE)
AFTER_RESULT = re.compile(
    r"(calc\w*|fasting|ref\w*|range|interval|desirable|optimal|valor(es)?|rango|v\.?r?|deseable|[oó]ptimo)\W*",
    re.IGNORECASE,
)
EARLIER = re.compile(
    r"\b(prev(ious)?|prior|earlier|last|past|former|hist[oó]r\w+|baseline|trend\w*"
    r"|anterior(es)?|precedentes?|previ[oa]s?|[uú]ltim[oa]s?|evoluci[oó]n)\b",
    re.IGNORECASE,
)
RESULT_HEADING = re.compile(
    r"((your|current|test|latest|observed) )?(results?|values?)( (and|&) flags?|\s?/\s?units?)?"
    r"|current|in range|out of range|(resultados?|valor)( actual)?|actual",
    re.IGNORECASE,
)
OTHER_HEADING = re.compile(
    r"(ref(erence)?\.?|normal|standard) (range|interval|value)s?|reference|range|(prev|prior|last (result|value)).*"
    r"|(valor(es)?|rangos?|intervalos?|l[ií]mites?|v\.) ?(de )?(ref(\.|erencia(les)?)?|normal(es)?)|referencia"
    r"|(\S+ )?(anterior|ant\.|precedente|previ[oa]|hist[oó]ric|[uú]ltim).*",
    re.IGNORECASE,
)
DATE_HEADING = re.compile(r"date|(date )?collected|(collection|sample|test) date|fecha", re.IGNORECASE)


class Token(NamedTuple):
    kind: str
    text: str
    span: Span


@dataclass(frozen=True)
class Header:
    """Where a table's columns lie."""

    results: list[Span]
    dates: list[Span]
    others: list[Span]
    has_earlier_results: bool

    def holds_result(self, token: Token) -> bool:
        return is_under(token.span, self.results) and not is_under(token.span, self.others)


def cells_of(line: Line) -> list[Token]:
    return [Token("cell", cell[0], line.span(*cell.span())) for cell in re.finditer(r"[^\t]+", line.text)]


def tokens_of(line: Line, start: int = 0) -> list[Token]:
    return [
        Token(str(each.lastgroup), each[0], line.span(*each.span()))
        for each in TOKEN.finditer(line.text, start)
    ]


def is_under(span: Span, headings: list[Span]) -> bool:
    return any(span[0] < right and left < span[1] for left, right in headings)


def header_of(line: Line) -> Header | None:
    """A table with a column for each date, or with two of one name, has no column that is surely this result."""
    cells = cells_of(line)
    results = [cell for cell in cells if RESULT_HEADING.fullmatch(cell.text)]
    dated = sum(bool(DATE.match(cell.text)) for cell in cells)
    has_earlier = bool(EARLIER.search(line.text))
    if dated < 2:
        is_titled = results or any(OTHER_HEADING.fullmatch(cell.text) for cell in cells)
        if (
            len(cells) < 2
            or not is_titled
            or any(each.kind in ("number", "range") for each in tokens_of(line))
        ):
            return None
    elif name_of(line):
        return None
    if dated > 1 or len({cell.text for cell in results}) < len(results):
        results, has_earlier = [], True
    return Header(
        results=[cell.span for cell in results],
        dates=[cell.span for cell in cells if DATE_HEADING.fullmatch(cell.text) and not has_earlier],
        others=[cell.span for cell in cells if cell not in results],
        has_earlier_results=has_earlier or bool(dated),
    )


def name_of(line: Line) -> tuple[str, int] | None:
    """The test that the line starts with, and where its name ends."""
    first = line.text.partition("\t")[0][:LONGEST_NAME]
    ends = [word.end() for word in re.finditer(r"[^\s:]+", first)]
    return next(((name, end) for end in reversed(ends) if (name := lab_named(first[:end]))), None)


def value_of(line: Line, header: Header | None) -> LabValue | None:
    if not (named := name_of(line)):
        return None
    name, end = named
    tokens = tokens_of(line, end)
    place = _place_in_table(tokens, header) if header else _place_in_sentence(tokens, name)
    if place is None or EARLIER.search(line.text) or _runs_on(line, tokens[place:], name):
        return None
    # Any other word before the number, such as "goal", "urine" or "pending", may change what it is.
    if not all(_is_flag_or_unit(each, name) for each in tokens[:place] if each.kind == "word"):
        return None
    number, unit = tokens[place].text, _unit(tokens, place, name)
    if unit is None:
        return None
    read = partial(QUANTITIES[name].read, unit=unit)
    try:
        value = read(number)
    except Invalid:
        return None
    if may_mean_thousands(number, read):
        return None
    if is_ambiguous(number):  # 1,250 is possible in only one way, but its reader may take it in the other
        number = f"{unit.from_standard(value):g}"
    return LabValue(name=name, value=value, number=number, unit=unit.label)


def _runs_on(line: Line, from_number: list[Token], name: str) -> bool:
    """Whether the number is part of a remark, as in "HbA1c 6.5 % or higher indicates diabetes"."""
    number, *rest = from_number
    own_cell = [cell.span for cell in cells_of(line) if is_under(number.span, [cell.span])]
    following = next((each for each in rest if not _is_flag_or_unit(each, name)), None)
    return bool(
        following
        and following.kind == "word"
        and is_under(following.span, own_cell)
        and not AFTER_RESULT.fullmatch(following.text)
    )


def _is_flag_or_unit(token: Token, name: str) -> bool:
    return bool(FLAG.fullmatch(token.text) or unit_of(name, token.text))


def _place_in_table(tokens: list[Token], header: Header) -> int | None:
    """The one number under the heading for results. Where a table has no earlier ones, it may lie beside it."""
    figures = [place for place, each in enumerate(tokens) if each.kind in ("number", "range")]
    chosen = [
        place for place in figures if header.holds_result(tokens[place]) and _may_be_result(tokens[place])
    ]
    if not chosen and header.results and not header.has_earlier_results:
        numbers = [place for place in figures if tokens[place].kind == "number"]
        chosen = numbers if not any(is_under(tokens[place].span, header.others) for place in numbers) else []
    return chosen[0] if len(chosen) == 1 and tokens[chosen[0]].kind == "number" else None


def _may_be_result(figure: Token) -> bool:
    """A limit such as >60 is a result, though not one to offer. A range in brackets only stands beside one."""
    return not figure.text.startswith(("(", "["))


def _place_in_sentence(tokens: list[Token], name: str) -> int | None:
    """With no header, the line's only number, with its unit next to it and no date of its own."""
    numbers = [place for place, each in enumerate(tokens) if each.kind == "number"]
    if len(numbers) != 1 or any(each.kind == "date" for each in tokens):
        return None
    return numbers[0] if _unit_after(tokens, numbers[0], name) else None


def _unit_after(tokens: list[Token], place: int, name: str) -> Unit | None:
    following = next((each for each in tokens[place + 1 :] if not FLAG.fullmatch(each.text)), None)
    return unit_of(name, following.text) if following else None


def _unit(tokens: list[Token], place: int, name: str) -> Unit | None:
    """The one that follows the number, or else the only one on the line."""
    units = {
        unit_of(name, each.text) for each in tokens if each.kind == "word" and set(each.text) & set("/%")
    }
    return _unit_after(tokens, place, name) or (units.pop() if len(units) == 1 else None)
