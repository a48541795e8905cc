"""A signed echo in DICOM's terms. Only a worker imports this."""

from collections.abc import Iterator

import numpy as np
from pydicom.sr.codedict import codes

from imaging.echo.reading.presenter import summary_of
from imaging.echo.reading.standing import SignedEcho
from imaging.echo.reading.types import Corrections
from imaging.echo.result import EchoResult
from imaging.reading.export.signer import signer_of
from ml.mri.outlines import filled
from ml.readers.dicom.results.types import Contours, Group, Results, Value
from ml.wording import render

CAVITY = {"Left ventricular cavity": codes.SCT.LeftVentricle}
CONCEPTS = {
    "lv_ef_percent": (codes.LN.LeftVentricularEjectionFractionByUS, "%"),
    "lv_edv_ml": (codes.LN.LeftVentricularEDVolume, "ml"),
    "lv_esv_ml": (codes.LN.LeftVentricularESVolume, "ml"),
}


def results(signed: SignedEcho) -> Results | None:
    """None for a conclusion alone, since a measurement report must hold a measurement."""
    result, corrections = signed.result, signed.corrections()
    if not (result and corrections):
        return None
    values = [
        Value(concept, round(value, 1), unit)
        for name, (concept, unit) in CONCEPTS.items()
        if (value := getattr(result.measurements, name)) is not None
    ]
    return Results(
        procedure=codes.SCT.Echocardiography,
        contours=list(_contours(corrections, EchoResult.model_validate(signed.record.result))),
        groups=[Group("LV function", codes.SCT.LeftVentricle, values)],
        remarks=[summary_of(result), *map(render, result.measurements.warnings), result.terms],
        software=result.model_version,
        signer=signer_of(signed.reading),
    )


def _contours(corrections: Corrections, echo: EchoResult) -> Iterator[Contours]:
    for view, corrected in corrections.views.items():
        clip = echo.clips[corrected.number - 1]
        for name, key in (("end-diastole", corrected.ed), ("end-systole", corrected.es)):
            inside = filled([list(key.outline)], (clip.rows, clip.columns), (1, 1))
            labels = inside[None].astype(np.uint8)
            yield Contours(f"{view.upper()} {name}", labels, CAVITY, key.frame, clip=clip.number)
