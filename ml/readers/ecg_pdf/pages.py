"""One page's traces, named and scaled."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pypdfium2 as pdfium

from ml.readers.ecg_pdf import timeline
from ml.readers.ecg_pdf.details import Details, read_details
from ml.readers.ecg_pdf.drawing import read_drawing
from ml.readers.ecg_pdf.grid import Grid
from ml.readers.ecg_pdf.labels import Label, LeadTrace, find_labels, name_traces, strip_lead
from ml.readers.ecg_pdf.outlines import read_outlines
from ml.readers.ecg_pdf.refusals import UNKNOWN_LEADS, UNKNOWN_SPEED, unreadable
from ml.readers.ecg_pdf.scale import Paper, printed_scale
from ml.readers.ecg_pdf.signals import Curve
from ml.readers.ecg_pdf.text import Phrase, read_phrases, text_of
from ml.readers.ecg_pdf.traces import find_traces, upright_turns
from ml.wording import gettext_noop as _

SEVERAL_LEADS, SURELY_AN_ECG = 3, 6  # different labels on a page
MAX_ROWS = 30
MAX_SECONDS = 120  # across a page
ALIGNED_MM = 25  # as much as a pulse takes from a strip's first row


@dataclass(frozen=True)
class Page:
    phrases: list[Phrase]  # without lettering drawn as shapes, which is not read well enough for names
    labels: list[Label]
    paper: Paper

    @property
    def shows_several_leads(self) -> bool:
        return len({label.lead for label in self.labels}) >= SEVERAL_LEADS

    @property
    def shows_an_ecg(self) -> bool:
        """And not a chart of something else."""
        paper = self.paper
        is_calibrated = bool(paper.pulses and paper.ruled(paper.rows[0]))
        is_labelled = len({label.lead for label in self.labels}) >= SURELY_AN_ECG
        return paper.printed.is_whole or is_calibrated or is_labelled

    @cached_property
    def details(self) -> Details:
        return read_details(self.phrases)

    @cached_property
    def curves(self) -> list[Curve]:
        traces = name_traces(self.paper.rows, self.labels) if self.shows_several_leads else self._strip()
        if not traces or (self.shows_several_leads and not any(each.lead for each in traces)):
            raise unreadable(UNKNOWN_LEADS)
        left = min(each.left for each in traces)
        return [self._scaled(each, left) for each in traces]

    def leads(self, hertz: float) -> np.ndarray:
        """(12, samples), or (1, samples) of a strip."""
        arrange = timeline.page_timeline if self.shows_several_leads else timeline.strip_timeline
        return arrange(self.curves, hertz)

    def after(self, earlier: "Page") -> "Page":
        """A later page may leave out the scale."""
        if self.paper.pulses or self.paper.printed.speeds or self.paper.printed.gains:
            return self
        paper = replace(self.paper, printed=earlier.paper.printed, pulses=earlier.paper.pulses)
        return replace(self, paper=paper) if paper.ruled(paper.rows[0]) or self.shows_several_leads else self

    def _strip(self) -> list[LeadTrace]:
        widest = max(self.paper.rows, key=lambda row: row.width)
        rows = [row for row in self.paper.rows if abs(row.left - widest.left) < ALIGNED_MM]
        if any(row.width < widest.width - ALIGNED_MM for row in rows[:-1]):
            raise unreadable(_("We can't tell how its rows follow each other."))
        return [LeadTrace(None, row, row, row.left) for row in rows]

    def _scaled(self, named: LeadTrace, left: float) -> Curve:
        millimetre = self.paper.millimetre(named.row)
        second = self.paper.speed(millimetre) * millimetre.across
        millivolt = self.paper.gain(named, millimetre) * millimetre.up
        if (named.trace.right - left) / second > MAX_SECONDS:
            raise unreadable(UNKNOWN_SPEED)
        lead, sign = ("aVR", -1) if named.lead == "-aVR" else (named.lead, 1)  # as the Cabrera order has it
        origin, units = (left, named.trace.baseline), (second, sign * millivolt)
        return Curve(
            lead, [(piece - origin) / units for piece in named.trace.pieces], (named.left - left) / second
        )


def read_page(page: pdfium.PdfPage) -> Page | None:
    """None if it has no traces."""
    drawing = read_drawing(page)
    turns = upright_turns(drawing) if drawing else None
    if drawing is None or turns is None:
        return None
    drawing = drawing.turned(turns)
    rows, pulses = find_traces(drawing)
    if not 0 < len(rows) <= MAX_ROWS:
        return None
    phrases = read_phrases(page, turns)
    labels, printed = find_labels(phrases), printed_scale(text_of(phrases))
    if not printed.is_whole or (len(labels) < len(rows) and strip_lead(phrases) != "I"):
        outlines = read_outlines(drawing)
        labels = max(labels, find_labels(outlines), key=lambda found: len({each.lead for each in found}))
        printed = printed.completed_by(printed_scale(text_of(outlines)))
    return Page(phrases, labels, Paper(printed, Grid(drawing), pulses, rows))
