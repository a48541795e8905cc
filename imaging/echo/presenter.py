"""An echo's clips and its report's findings, in words."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.wording import local_figures
from imaging.echo.report import as_typed
from imaging.echo.result import (
    EJECTION_FRACTION,
    REPORTED,
    ClipSummary,
    EchoResult,
    Findings,
    ReportedFinding,
)
from ml.inputs.echo_report import GRADES, LESION_NAMES, WALL_NAMES
from ml.readers.exams import EchoMode, EchoView
from predictions.records.kinds import Condition

MODES = {
    EchoMode.TISSUE: gettext_lazy("2D"),
    EchoMode.COLOUR_DOPPLER: gettext_lazy("Colour Doppler"),
    EchoMode.SPECTRAL_DOPPLER: gettext_lazy("Spectral Doppler"),
    EchoMode.M_MODE: gettext_lazy("M-mode"),
}
VIEWS = {
    EchoView.A4C: gettext_lazy("Apical four-chamber"),
    EchoView.A2C: gettext_lazy("Apical two-chamber"),
    EchoView.A3C: gettext_lazy("Apical three-chamber"),
    EchoView.A5C: gettext_lazy("Apical five-chamber"),
    EchoView.PLAX: gettext_lazy("Parasternal long-axis"),
    EchoView.PSAX: gettext_lazy("Parasternal short-axis"),
    EchoView.SUBCOSTAL: gettext_lazy("Subcostal"),
    EchoView.SUPRASTERNAL: gettext_lazy("Suprasternal"),
    EchoView.TRANSOESOPHAGEAL: gettext_lazy("Transoesophageal"),
}


class Tile(NamedTuple):
    clip: ClipSummary
    title: str
    detail: str
    aspect: float  # width over height, true to scale


class FindingRow(NamedTuple):
    label: str
    value: str


class FindingGroup(NamedTuple):
    """Findings that were entered together."""

    source: str
    entered_at: datetime | None
    rows: list[FindingRow]


@dataclass(frozen=True)
class EchoPresenter:
    result: EchoResult
    findings: Findings

    def contents(self) -> str:
        stills = sum(clip.is_still for clip in self.result.clips)
        clips = len(self.result.clips) - stills
        parts = (
            clips and ngettext("%(count)s clip", "%(count)s clips", clips) % {"count": clips},
            stills and ngettext("%(count)s still", "%(count)s stills", stills) % {"count": stills},
        )
        return ", ".join(part for part in parts if part) + "."

    def tiles(self) -> list[Tile]:
        return list(map(_tile, self.result.clips))

    def groups(self) -> list[FindingGroup]:
        groups: dict[tuple[str, datetime | None], list[FindingRow]] = {}
        for name in filter(self.findings.__contains__, REPORTED):
            finding = self.findings[name]
            groups.setdefault((source_in_words(finding), finding.entered_at), []).append(self._row(name))
        return [FindingGroup(source, at, rows) for (source, at), rows in groups.items()]

    def unstated_valves(self) -> list[str]:
        return [_(REPORTED[name].label).lower() for name in LESION_NAMES if name not in self.findings]

    def reported_fraction(self) -> str:
        finding = self.findings.get(EJECTION_FRACTION)
        return as_written(EJECTION_FRACTION, finding) if finding else ""

    def reported(self) -> str:
        """One line, with the figures and the valves that have a fault."""
        parts = [self._listed(EJECTION_FRACTION, *WALL_NAMES), self._valves()]
        return (
            _("Its report: %(findings)s.") % {"findings": ", ".join(filter(None, parts))}
            if any(parts)
            else ""
        )

    def evidence(self) -> dict[Condition, str]:
        found = {
            Condition.CARDIOMYOPATHY: self._listed(EJECTION_FRACTION, *WALL_NAMES),
            Condition.VALVE: self._valves(),
        }
        return {
            key: _("As reported: %(findings)s.") % {"findings": words}
            for key, words in found.items()
            if words
        }

    def _valves(self) -> str:
        graded = [name for name in LESION_NAMES if name in self.findings]
        if faulty := [name for name in graded if self.findings[name].value != "none"]:
            return ", ".join(_graded(self._row(name)) for name in faulty)
        if len(graded) == len(LESION_NAMES):
            return _("no narrow or leaking valve")
        return _("no fault in the valves that it grades") if graded else ""

    def _listed(self, *names: str) -> str:
        rows = (self._row(name) for name in names if name in self.findings)
        return ", ".join(f"{row.label.lower()} {row.value}" for row in rows)

    def _row(self, name: str) -> FindingRow:
        return FindingRow(_(REPORTED[name].label), as_written(name, self.findings[name]))


def _graded(row: FindingRow) -> str:
    # Translators: as in "severe aortic stenosis".
    return (_("%(grade)s %(lesion)s") % {"grade": row.value, "lesion": row.label}).lower()


def as_written(name: str, finding: ReportedFinding) -> str:
    typed = as_typed(name, finding)
    if isinstance(typed, str):
        return _(GRADES[typed])
    return local_figures(f"{typed.text}%" if name == EJECTION_FRACTION else f"{typed.text} {_(typed.unit)}")


def source_in_words(finding: ReportedFinding) -> str:
    return {
        "disc": _("From the report on the disc"),
        "patient": _("Entered by the patient"),
        "clinician": _("Entered by %(name)s") % {"name": finding.clinician_name},
    }[finding.source]


def _tile(clip: ClipSummary) -> Tile:
    title = _("Still %(number)s") if clip.is_still else _("Clip %(number)s")
    seconds = clip.frame_ms and local_figures(f"{clip.frames * clip.frame_ms / 1000:.1f}\N{NO-BREAK SPACE}s")
    details = (clip.view and VIEWS[clip.view], MODES.get(clip.mode), seconds)
    down, across = clip.pixel_spacing_mm or (1, 1)
    return Tile(
        clip,
        title % {"number": clip.number},
        " · ".join(str(detail) for detail in details if detail),
        clip.columns * across / (clip.rows * down),
    )
