"""An echo's measurements, in words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from accounts.wording import local_figures
from imaging.echo.reading.types import Measured, band_of
from ml.band import Band
from ml.echo.discs import discs_of
from ml.echo.reference import SOURCE
from ml.echo.results import Beat, Measurements

VIEW_NAMES = {"a4c": gettext_lazy("Four-chamber"), "a2c": gettext_lazy("Two-chamber")}
METHODS = {
    "biplane": gettext_lazy("biplane method of discs"),
    "single_plane": gettext_lazy("single-plane method of discs"),
}
MODEL_LIMITS = gettext_lazy(
    "The model learnt from one hospital’s scanner, and from apical four- and two-chamber views only. On another "
    "scanner or view, it can draw a convincing outline that is wrong."
)
LEVELS = {
    "normal": gettext_lazy("Normal"),
    "high": pgettext_lazy("ejection fraction", "High"),
    "low": pgettext_lazy("ejection fraction", "Low"),
    "mildly reduced": gettext_lazy("Mildly reduced"),
    "moderately reduced": gettext_lazy("Moderately reduced"),
    "severely reduced": gettext_lazy("Severely reduced"),
}
# By their fields in `Measurements`: the term, what it means, its abbreviation and its unit.
QUANTITIES = {
    "lv_ef_percent": (
        gettext_lazy("LV ejection fraction"),
        gettext_lazy("Share of its blood that the main chamber pumps out in a beat"),
        "EF",
        "%",
    ),
    "lv_edv_ml": (
        gettext_lazy("LV end-diastolic volume"),
        gettext_lazy("Its size when fullest"),
        "EDV",
        " mL",
    ),
    "lv_esv_ml": (
        gettext_lazy("LV end-systolic volume"),
        gettext_lazy("Its size when emptiest"),
        "ESV",
        " mL",
    ),
}


class Standing(NamedTuple):
    level: str
    range: str
    band: Band


class Row(NamedTuple):
    term: str
    meaning: str
    abbreviation: str
    value: str
    standing: Standing | None


@dataclass(frozen=True)
class ReadingPresenter:
    result: Measured
    range_source = SOURCE

    def method(self) -> str:
        return str(METHODS[self.result.measurements.method])

    def rows(self) -> list[Row]:
        return [self._row(name) for name in self._names()]

    def rows_beside(self, automatic: Measurements) -> list[tuple[Row, Row]]:
        return [
            (row := self._row(name), row._replace(value=_value(automatic, name))) for name in self._names()
        ]

    def brief(self) -> str:
        return " · ".join(f"{row.abbreviation} {row.value}" for row in self.rows())

    def headline(self) -> str:
        level = LEVELS[self.result.grades["lv_ef_percent"].level].lower()
        words = {"value": _value(self.result.measurements, "lv_ef_percent"), "level": level}
        return _("Ejection fraction %(value)s (%(level)s)") % words

    def summary(self) -> str:
        return _("%(headline)s, by the %(method)s.") % {"headline": self.headline(), "method": self.method()}

    def _names(self) -> list[str]:
        return [name for name in QUANTITIES if getattr(self.result.measurements, name) is not None]

    def _row(self, name: str) -> Row:
        term, meaning, abbreviation, unit = QUANTITIES[name]
        standing = None
        if grade := self.result.grades.get(name):
            usual = local_figures(f"{grade.low}–{grade.high}{unit}")
            standing = Standing(str(LEVELS[grade.level]), usual, band_of(grade))
        return Row(str(term), str(meaning), abbreviation, _value(self.result.measurements, name), standing)


def summary_of(result: Measured | None) -> str:
    return ReadingPresenter(result).summary() if result else _("Signed without measurements.")


def disc_lines(beat: Beat) -> dict[int, list[list[list[float]]]]:
    """For each of the two frames that are measured, the ends of its long axis and then of each disc."""
    lines = {}
    for frame, outline in ((beat.ed_frame, beat.ed), (beat.es_frame, beat.es)):
        discs = discs_of(outline, beat.pixel_spacing_mm, upside_down=beat.upside_down)
        lines[frame] = np.round([[discs.base, discs.apex], *discs.chords], 1).tolist()
    return lines


def _value(measurements: Measurements, name: str) -> str:
    value = getattr(measurements, name)
    return "–" if value is None else local_figures(f"{round(value)}{QUANTITIES[name][-1]}")
