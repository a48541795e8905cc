"""The result that a reader's outlines give, by the same code as the automatic one."""

import numpy as np

from imaging.mri.result import Beat, MriResult
from ml.mri.bullseye import bullseye
from ml.mri.corrections import Corrections
from ml.mri.findings import band_of
from ml.mri.measure import Heart, measure
from ml.mri.preprocess import LV, RV
from ml.mri.quantities import QUANTITIES
from ml.mri.reference import grade
from ml.mri.tracing import Tracing
from ml.readers.notes import Note
from ml.stored_english import in_todays_words
from ml.wording import render


def remeasured(automatic: MriResult, tracing: Tracing) -> MriResult:
    """Without the models' patterns and doubts, which were about other outlines. Raises Unmeasurable."""
    heart, subject = tracing.heart(), automatic.person.as_subject()
    measurements = measure(heart, subject)
    grades = grade(measurements, subject.sex, subject.age_years)
    warned = [render(in_todays_words(each)) for each in automatic.warnings]
    notes_on_images = tuple(note.value for note in Note if note.value in warned)
    return MriResult(
        measurements=measurements,
        quantities={key: QUANTITIES[key] for key in measurements},
        grades=grades,
        bullseye=bullseye(heart, tracing.automatic.orientation),
        beat=_beat_through(automatic.beat, tracing.corrections, heart),
        band=band_of(None, grades),
        pattern=None,
        findings=None,
        reasons=(),
        warnings=notes_on_images,
        rough=automatic.rough,
        terms=automatic.terms,
        person=automatic.person,
        dated=automatic.dated,
        timed=automatic.timed,
    )


def _beat_through(automatic: Beat, corrections: Corrections, heart: Heart) -> Beat:
    """The automatic curves, shifted to pass through the volumes at the two key phases."""
    key_phases = [corrections.ed_phase, corrections.es_phase]

    def shifted(curve_ml: tuple[float, ...], label: int) -> tuple[float, ...]:
        curve = np.array(curve_ml)
        shifts = [heart.volume_ml(labels, label) for labels in (heart.ed, heart.es)] - curve[key_phases]
        curve += np.interp(range(len(curve)), key_phases, shifts, period=len(curve))
        return tuple(curve.clip(min=0).tolist())

    return Beat(
        ed_phase=corrections.ed_phase,
        es_phase=corrections.es_phase,
        times_ms=automatic.times_ms,
        lv_ml=shifted(automatic.lv_ml, LV),
        rv_ml=shifted(automatic.rv_ml, RV),
    )
