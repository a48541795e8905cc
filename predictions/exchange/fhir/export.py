"""A history as a Bundle. A number that the pages withhold is not in it."""

import uuid
from collections.abc import Iterator
from typing import Any

from django.utils import timezone

from accounts.models import User
from ml.inputs.catalogue import CHOICES, LABS, QUANTITIES
from predictions.check import labels
from predictions.check.profile import FORM
from predictions.check.result import Result, remarks_on
from predictions.exchange.fhir.codes import BLOOD_PRESSURE_PANEL, LOINC, PRESSURES, SMOKING, SNOMED, UCUM
from predictions.models import Record, State

Resource = dict[str, Any]
UNKNOWN = {
    "coding": [{"system": "http://terminology.hl7.org/CodeSystem/data-absent-reason", "code": "unknown"}]
}
CATEGORIES = "http://terminology.hl7.org/CodeSystem/observation-category"
# A scan's measurements are named for their units. Longer endings come first.
UNIT_ENDINGS = {
    "_ml_m2": "mL/m2",
    "_g_m2": "g/m2",
    "_m2": "m2",
    "_ml": "mL",
    "_g": "g",
    "_percent": "%",
    "_mm": "mm",
    "_ms": "ms",
    "_bpm": "/min",
}
MEASUREMENT_CODES = {"lv_ef_percent": "10230-1", "heart_rate_bpm": QUANTITIES["pulse"].loinc[0]}


def bundle(patient: User) -> Resource:
    records = list(
        Record.objects.history_of(patient)
        .filter(state__in=(State.DONE, State.REFUSED))
        .prefetch_related("reviews")
    )
    sex = next((record.inputs["answers"]["sex"] for record in records if record.kind == FORM), "unknown")
    resources: list[Resource] = [
        {
            "resourceType": "Patient",
            "id": str(patient.pk),
            "identifier": [{"system": "urn:ietf:rfc:3986", "value": f"urn:uuid:{patient.pk}"}],
            "gender": sex,
            "telecom": [{"system": "email", "value": patient.email}],
            **({"name": [{"text": patient.name}]} if patient.name else {}),
        }
    ]
    for record in records:
        if record.kind == FORM:
            resources += _check(record)
        elif record.state == State.DONE and (published := record.handler.published(record)):
            resources += _report(record, published)
    unique = {resource["id"]: resource for resource in resources}
    return {
        "resourceType": "Bundle",
        "type": "collection",
        "timestamp": timezone.now().isoformat(),
        "entry": [{"fullUrl": f"urn:uuid:{key}", "resource": resource} for key, resource in unique.items()],
    }


def _resource(kind: str, record: Record, identity: object, **fields: Any) -> Resource:
    """The same identity gives the same id, so a reading that several checks reuse is written once."""
    key = uuid.uuid5(record.patient_id, repr(identity))
    subject = {"reference": f"urn:uuid:{record.patient_id}"}
    return {"resourceType": kind, "id": str(key), "subject": subject} | {
        name: value for name, value in fields.items() if value
    }


def _references(resources: list[Resource]) -> list[Resource]:
    return [{"reference": f"urn:uuid:{resource['id']}"} for resource in resources]


def _concept(text: str, code: str | None = None, system: str = LOINC) -> Resource:
    return {"text": text} | ({"coding": [{"system": system, "code": code}]} if code else {})


def _code_of(name: str) -> Resource:
    return _concept(QUANTITIES[name].label, QUANTITIES[name].loinc[0])


def _quantity(value: float, unit: str) -> Resource:
    return {"value": round(value, 3), "unit": unit, "system": UCUM, "code": unit}


def _observation(
    record: Record, category: str, day: str, content: Resource, status: str = "final"
) -> Resource:
    categories = [{"coding": [{"system": CATEGORIES, "code": category}]}]
    return _resource(
        "Observation",
        record,
        (day, content),
        status=status,
        category=categories,
        effectiveDateTime=day,
        **content,
    )


def _readings(record: Record) -> Iterator[Resource]:
    answers, today = record.inputs["answers"], timezone.localdate(record.occurred_at).isoformat()
    dated = {"height_cm": today} | record.inputs["dated"]
    contents = {
        name: {
            "code": _code_of(name),
            "valueQuantity": _quantity(answers[name], QUANTITIES[name].units[0].code),
        }
        for name in dated
    }
    for day in {dated[name] for name in PRESSURES if name in dated}:
        components = [
            contents[name]
            if dated.get(name) == day
            else {"code": _code_of(name), "dataAbsentReason": UNKNOWN}
            for name in PRESSURES
        ]
        yield _observation(
            record,
            "vital-signs",
            day,
            {"code": _concept("Blood pressure", BLOOD_PRESSURE_PANEL), "component": components},
        )
    for name, content in contents.items():
        if name not in PRESSURES:
            yield _observation(record, "laboratory" if name in LABS else "vital-signs", dated[name], content)
    status = _concept(answers["smoking"], SMOKING[answers["smoking"]][0], SNOMED)
    yield _observation(
        record,
        "social-history",
        today,
        {"code": _concept("Smoking status", CHOICES["smoking"].loinc[0]), "valueCodeableConcept": status},
    )


def _check(record: Record) -> list[Resource]:
    result, readings = Result(record), list(_readings(record))
    step = result.next_step
    notes = [*result.why, *result.also, record.message, *_reviews(record)]
    assessment = _resource(
        "RiskAssessment",
        record,
        record.pk,
        status="final",
        occurrenceDateTime=record.occurred_at.isoformat(),
        method=_concept(f"CardioWeb heart check. Band: {result.band_label or 'none'}."),
        basis=_references(readings),
        prediction=list(_predictions(result)),
        mitigation=step and f"{step.action}. {step.detail}",
        note=[{"text": note} for note in notes if note],
    )
    return [*readings, assessment]


def _predictions(result: Result) -> Iterator[Resource]:
    named = {
        f"prevent_{outcome}_{years}y": ("PREVENT", counts, years)
        for outcome, counts in labels.PREVENT_OUTCOMES.items()
        for years in (10, 30)
    } | {name: (method, counts, 10) for name, (method, counts) in labels.OTHER_SCORES.items()}
    estimates = [(result.model, result.record.model_version, labels.HEART_DEATH, 10)]
    estimates += [(score, *named[name]) for name, score in result.scores.items()]
    age = result.answers["age"]
    for estimate, method, counts, years in estimates:
        if (risk := estimate.get("value")) is not None:
            yield {
                "outcome": _concept(f"{counts} within {years} years"),
                "probabilityDecimal": round(100 * risk, 4),  # R4 defines this as a percentage
                "whenRange": {"low": _quantity(age, "a"), "high": _quantity(age + years, "a")},
                "rationale": " ".join([f"{method}: {100 * risk:.2f}%.", *remarks_on(estimate)]),
            }


def _report(record: Record, published: dict[str, Any]) -> list[Resource]:
    kind, when = record.handler, record.occurred_at.isoformat()
    reviews = _reviews(record)
    agreed = bool(reviews) and list(record.reviews.all())[-1].verdict == "agree"
    status = "final" if agreed else "preliminary"
    names = record.result.get("quantities", {})
    observations = [
        _observation(
            record,
            "imaging",
            when,
            {
                "code": _concept(
                    names[key]["label"] if key in names else key.replace("_", " "), MEASUREMENT_CODES.get(key)
                ),
                "valueQuantity": _quantity(value, unit),
                "method": _concept(
                    f"Automatic, from a {kind.label}{', and rough' if record.result.get('rough') else ''}"
                ),
            },
            status,
        )
        for key, value in published.get("measurements", {}).items()
        if value is not None
        and (unit := next((unit for ending, unit in UNIT_ENDINGS.items() if key.endswith(ending)), None))
    ]
    sentences = [
        kind.summary(record),
        *kind.evidence(record).values(),
        *published.get("warnings", ()),
        *reviews,
        published.get("terms"),
    ]
    conclusion = " ".join(dict.fromkeys(str(sentence) for sentence in sentences if sentence))
    report = _resource(
        "DiagnosticReport",
        record,
        record.pk,
        status=status,
        code=_concept(str(kind.label)),
        effectiveDateTime=when,
        result=_references(observations),
        conclusion=conclusion,
    )
    return [*observations, report]


def _reviews(record: Record) -> list[str]:
    return [
        f"{review.clinician_name}: {review.get_verdict_display()}. {review.note}".strip()
        for review in record.reviews.all()
    ]
