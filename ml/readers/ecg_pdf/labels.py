"""Which lead each trace is, going by the label beside it."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ml.readers.ecg_pdf.refusals import unreadable
from ml.readers.ecg_pdf.text import Phrase
from ml.readers.ecg_pdf.traces import Trace
from ml.readers.leads import UNNAMED, lead_named
from ml.wording import gettext_noop

OTHER_LEAD = "other"  # one beyond the twelve, whose trace must not pass for its neighbour's
OTHER_LEADS = re.compile(r"[vc](?:[3-6]r|[7-9])", re.IGNORECASE)
NAME_PARTS = re.compile(
    r"(?<=\b[VvC]) (?=\d\b)|(?<=\b[aA]) (?=V)|(?<=V) (?=[RLF]\b)|(?<=I) (?=I+\b)|(?<=-) (?=a)"
)
ASIDES = re.compile(r"[\d.,]+ ?(?:s|sec\w*|mm ?/ ?\w+)\b", re.IGNORECASE)
MAX_WORDS = 4
# In millimetres on the page.
MAX_BEFORE, MAX_OFFSET, MIN_LEAD_WIDTH = 35, 45, 12
SNAP, CUT_MARGIN = 10, 0.3
UNEVEN = 0.2  # by which the leads of a row may differ in width
UNCUT = gettext_noop("We can't tell where one lead ends and the next begins.")


class Label(NamedTuple):
    lead: str
    x: float
    y: float


class Cut(NamedTuple):
    x: float
    margin: float = 0  # on either side, that is left out


class LeadTrace(NamedTuple):
    lead: str | None
    trace: Trace
    row: Trace
    left: float  # of its column, which can be a little before its first point


def find_labels(phrases: list[Phrase]) -> list[Label]:
    """A label may say a little more, as in "Rhythm strip: II (10 s)"."""
    labels = []
    for phrase in phrases:
        words = re.findall(r"(?<!\w)-?[\w?½]+", NAME_PARTS.sub("", ASIDES.sub("", phrase.text)))
        named = [lead for word in words if (lead := _lead(word))]
        is_plain = all(word.isalpha() and len(word) > 2 for word in words if not _lead(word))
        if len(words) <= MAX_WORDS and len(named) == 1 and is_plain:
            labels.append(Label(named[0], phrase.left, phrase.middle))
    return labels


def strip_lead(phrases: list[Phrase]) -> str:
    """A watch names its lead among its settings, as in "25 mm/s, 10 mm/mV, Lead I, 512Hz"."""
    parts = [phrase._replace(text=part) for phrase in phrases for part in re.split("[,;|·]", phrase.text)]
    leads = {label.lead for label in find_labels(parts)}
    return min(leads, default=UNNAMED)  # lead I, if it is among them


def _lead(word: str) -> str | None:
    lead = OTHER_LEAD if OTHER_LEADS.fullmatch(word) else lead_named(word)
    return None if lead == UNNAMED else lead


def name_traces(rows: list[Trace], labels: list[Label]) -> list[LeadTrace]:
    """Cuts each row into its leads. A row without a label stays whole, with no lead."""
    traces = []
    for row, own in zip(rows, _labels_by_row(rows, labels), strict=True):
        traces += _cut(row, own) if own else [LeadTrace(None, row, row, row.left)]
    return [each for each in traces if each.lead != OTHER_LEAD]


def _labels_by_row(rows: list[Trace], labels: list[Label]) -> list[list[Label]]:
    """A label can be nearer to the next row than to its own, but all stand about as far from their own."""
    x, y = np.reshape([(label.x, label.y) for label in labels], (-1, 2)).T[:, :, None]
    left, right, baseline = np.array([(row.left, row.right, row.baseline) for row in rows]).T
    reach = min(float(np.median(-np.diff(baseline))) if len(rows) > 1 else MAX_OFFSET, MAX_OFFSET) or 1
    offsets = np.where((x > left - MAX_BEFORE) & (x < right), y - baseline, np.inf)
    tried = np.linspace(-reach, reach, 81)
    misfits = np.abs(offsets - tried[:, None, None]).min(axis=2) / reach
    usual = tried[np.argmin(np.minimum(misfits, 0.5).sum(axis=1) + 0.2 * np.abs(tried) / reach)]
    misfit = np.abs(offsets - usual) / reach
    found: list[list[Label]] = [[] for _ in rows]
    for index in np.argsort(misfit.min(axis=1)):
        label, own = labels[index], found[misfit[index].argmin()]
        is_placed = any(abs(label.x - other.x) < MIN_LEAD_WIDTH for other in own)
        if misfit[index].min() < 0.5 and not is_placed:
            own.append(label)
    return [sorted(own, key=lambda label: label.x) for own in found]


def _cut(row: Trace, labels: list[Label]) -> list[LeadTrace]:
    """Where the pen was lifted near a lead's start; or else evenly, without the jump from lead to lead."""
    cuts = [Cut(row.left)]
    for index, label in enumerate(labels[1:], 1):
        expected = row.left + label.x - labels[0].x
        lifted = min((piece[0, 0] for piece in row.pieces), key=lambda x: abs(x - expected))
        even = row.left + (row.width + row.step) * index / len(labels)
        if abs(lifted - expected) < SNAP:
            cuts.append(Cut(lifted))
        elif abs(even - expected) < SNAP / 2:
            cuts.append(Cut(even, CUT_MARGIN))
        else:
            raise unreadable(UNCUT)
    traces = [
        Trace(tuple(_between(row, start.x + start.margin, end.x - end.margin)))
        for start, end in pairwise([*cuts, Cut(row.right)])
    ]
    widths = [trace.width if trace.pieces else 0 for trace in traces]
    if min(widths) <= (1 - UNEVEN) * max(widths):
        raise unreadable(UNCUT)
    return [
        LeadTrace(label.lead, trace, row, cut.x)
        for label, trace, cut in zip(labels, traces, cuts, strict=True)
    ]


def _between(row: Trace, start: float, end: float) -> list[np.ndarray]:
    """A piece that only laps over a bound belongs to the neighbour."""
    parts = (piece[(piece[:, 0] >= start) & (piece[:, 0] <= end)] for piece in row.pieces)
    return [part for part in parts if len(part) and part[-1, 0] - part[0, 0] > SNAP / 4]
