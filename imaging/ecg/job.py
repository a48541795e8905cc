"""What a worker does with an ECG."""

import json
from dataclasses import asdict

import numpy as np

from imaging.reading.untyped import Reading
from ml.band import Band
from ml.ecg.analysis import EcgAnalysis, analyse
from ml.ecg.attention import attended
from ml.ecg.beats import HERTZ
from ml.ecg.model import Model, load
from ml.readers.exams import LEADS, Ecg


def read(ecg: Ecg) -> Reading:
    model = load()
    analysis = analyse(ecg, model)
    result = {
        "measurements": analysis.measurements,
        "rhythm": {"rate": analysis.rate, "regular": analysis.is_regular},
        "findings": analysis.findings,
        "st_elevation_mm": analysis.st_elevation_mm,
        "emergencies": analysis.emergencies,
        "concerns": [[name, band.slug] for name, band in analysis.concerns.items()],
        "band": analysis.band.slug,
        "warnings": list(analysis.warnings),
        "terms": model.folder.card["terms"],
    }
    return Reading(
        result,
        model=model.folder.version,
        checksum=model.folder.checksum,
        band=analysis.band,
        files=lambda: {"viewer": _trace_json(model, analysis, ecg.in_millivolts)},
    )


def _trace_json(model: Model, analysis: EcgAnalysis, in_millivolts: bool) -> bytes:
    """The strip as the model saw it, and what its most pressing finding rests on."""
    beats, findings = analysis.beats, analysis.findings or {}
    shown = (*analysis.concerns, *(["normal"] if analysis.band <= Band.BORDERLINE else []))
    finding = next((name for name in shown if name in findings), None)
    millivolts = beats.strip / (1 if in_millivolts else np.ptp(beats.typical, axis=1, keepdims=True))
    millivolts -= np.median(millivolts, axis=1, keepdims=True)
    document = {
        "hertz": HERTZ,
        "to_scale": in_millivolts,
        "microvolts": dict(zip(LEADS, (1000 * millivolts).round().astype(int).tolist(), strict=True)),
        "beats_s": beats.times.tolist(),
        "finding": finding,
        "attended": list(map(asdict, attended(model, beats, in_millivolts, finding))) if finding else [],
    }
    return json.dumps(document, separators=(",", ":")).encode()
