"""The median beat with its intervals marked, and those intervals beside the recorder's own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import say
from imaging.ecg.paper import line_through
from imaging.ecg.result import EcgResult, Trace
from ml.ecg.findings import REASONS, Marks, Reading
from ml.ecg.intervals import BROAD_QRS_MS, USUAL_QTC_MS, USUAL_QTC_MS_IN_MEN
from ml.wording import Message, gettext_noop, message

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

WAVES_HEIGHT, PADDING = 520, 20  # in the picture's units, of which one across is a millisecond
GRID_MICROVOLTS = 500
SPAN_ROWS = (575, 650)  # where the intervals' brackets lie


@dataclass(frozen=True)
class Measure:
    name: Reading
    term: "StrOrPromise"
    meaning: "StrOrPromise"
    usual_range: Message | None
    loinc: str
    unit: str = "ms"  # in UCUM

    @property
    def usual(self) -> str:
        return say(self.usual_range) if self.usual_range else ""

    def written(self, value: float | None) -> str:
        if value is None:
            return ""
        return f"{value:.0f}°".replace("-", "\N{MINUS SIGN}") if self.unit == "deg" else f"{value:.0f} ms"


MEASURES = (
    Measure(
        "pr_ms",
        "PR",
        gettext_lazy("From the upper chambers to the lower"),
        message(gettext_noop("120 to 200")),
        "8625-6",
    ),
    Measure(
        "qrs_ms",
        "QRS",
        gettext_lazy("The spike"),
        message(gettext_noop("under %(ms)s"), ms=BROAD_QRS_MS),
        "8633-0",
    ),
    Measure("qt_ms", "QT", gettext_lazy("From the spike until the heart has reset"), None, "8634-8"),
    Measure(
        "qtc_ms",
        "QTc",
        gettext_lazy("QT, allowing for the heart's rate"),
        message(
            gettext_noop("up to %(men)s in men, %(women)s in women"),
            men=USUAL_QTC_MS_IN_MEN,
            women=USUAL_QTC_MS,
        ),
        "76634-5",
    ),
    Measure(
        "axis_deg",
        gettext_lazy("Axis"),
        gettext_lazy("The spike's direction"),
        message(gettext_noop("\N{MINUS SIGN}30 to 90")),
        "8632-2",
        "deg",
    ),
)


@dataclass(frozen=True)
class IntervalRow:
    measure: Measure
    value: str
    automatic: str  # where a clinician has measured it again
    machine: str
    why_not: str


@dataclass(frozen=True)
class Span:
    """An interval's bracket, between two marks."""

    term: str
    marks: tuple[str, str]
    y: int
    start: int | None
    end: int | None

    @property
    def ms(self) -> int | None:
        return None if self.start is None or self.end is None else self.end - self.start


class IntervalsPresenter:
    def __init__(self, result: EcgResult, automatic: EcgResult) -> None:
        self.result, self.automatic = result, automatic
        self.rows = [self._row(measure) for measure in MEASURES]
        self.has_machine = any(row.machine for row in self.rows)
        self.is_any_known = any(row.value or row.why_not or row.machine for row in self.rows)
        measured = result.measurements
        self.is_qt_unjudged = measured.qtc_ms is not None and (measured.qrs_ms or 0) >= BROAD_QRS_MS

    def _row(self, measure: Measure) -> IntervalRow:
        value, automatic, machine = (
            measure.written(getattr(each, measure.name))
            for each in (self.result.measurements, self.automatic.measurements, self.result.machine)
        )
        reason = self.result.withheld.get(measure.name)
        return IntervalRow(
            measure,
            value,
            automatic="" if automatic == value else automatic or _("not measured"),
            machine=machine,
            why_not=_(REASONS[reason]) if reason and not value else "",
        )


class BeatPresenter:
    """All twelve leads on one baseline, since an interval runs from the earliest of them to the latest."""

    def __init__(self, trace: Trace, marks: Marks | None) -> None:
        microvolts = np.array(list(trace.median_beat.values()), float)
        times = np.arange(microvolts.shape[1]) * 1000 / trace.hertz
        highest, lowest = max(microvolts.max(), GRID_MICROVOLTS), min(microvolts.min(), 0)
        scale = (WAVES_HEIGHT - 2 * PADDING) / (highest - lowest)
        baseline = PADDING + highest * scale
        self.width, self.height, self.to_scale = last_ms(trace), WAVES_HEIGHT, trace.to_scale
        self.leads = {
            lead: line_through(times, baseline - scale * values)
            for lead, values in zip(trace.median_beat, microvolts, strict=True)
        }
        step = GRID_MICROVOLTS * scale
        levels = np.arange(baseline % step, WAVES_HEIGHT if trace.to_scale else 0, step)
        self.levels = "".join(f"M0 {y:.1f}H{self.width}" for y in levels)
        self.marks = dict(marks) if marks else dict.fromkeys(Marks.model_fields)
        self.spans = [
            Span(term, (start, end), y, self.marks[start], self.marks[end])
            for term, start, end, y in (
                ("PR", "p_onset_ms", "qrs_onset_ms", SPAN_ROWS[0]),
                ("QRS", "qrs_onset_ms", "qrs_end_ms", SPAN_ROWS[0]),
                ("QT", "qrs_onset_ms", "t_end_ms", SPAN_ROWS[1]),
            )
        ]


def last_ms(trace: Trace) -> int:
    """The time of the median beat's last sample."""
    return round((len(trace.median_beat["II"]) - 1) * 1000 / trace.hertz)
