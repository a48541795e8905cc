"""A history as a Bundle. Each kind of record says what it tells, and this writes that as FHIR."""

import uuid
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from django.utils import timezone

from accounts.languages import for_programs
from accounts.models import User
from predictions.check.profile import profile_of
from predictions.models import Record, State
from predictions.plan.published import PublishedPlan, PublishedStep, publish
from predictions.plan.stored import plan_of, sharing_plan
from predictions.records.exported import (
    Amount,
    Concept,
    MedicineTaken,
    Observation,
    Prediction,
    Report,
    RiskAssessment,
)
from predictions.records.kinds import kind_of, prefetched
from predictions.records.verdicts import verdicts_of

Resource = dict[str, Any]

UCUM = "http://unitsofmeasure.org"
CATEGORIES = "http://terminology.hl7.org/CodeSystem/observation-category"
DISPUTED = "Disputed by a clinician."
UNKNOWN = {
    "coding": [{"system": "http://terminology.hl7.org/CodeSystem/data-absent-reason", "code": "unknown"}]
}


@for_programs
def bundle(patient: User) -> Resource:
    records = Record.objects.history_of(patient).filter(state__in=(State.DONE, State.REFUSED))
    resources, plan = [_patient(patient)], plan_of(patient.pk)
    for record in sharing_plan(prefetched(records.prefetch_related("reviews")), plan):
        resources += _resources_of(record)
    if plan.facts:
        resources.append(_care_plan(patient, publish(plan)))
    unique = {resource["id"]: resource for resource in resources}
    return {
        "resourceType": "Bundle",
        "type": "collection",
        "timestamp": timezone.now().isoformat(),
        "entry": [{"fullUrl": f"urn:uuid:{key}", "resource": resource} for key, resource in unique.items()],
    }


def _patient(patient: User) -> Resource:
    profile = profile_of(patient)
    return {
        "resourceType": "Patient",
        "id": str(patient.pk),
        "identifier": [{"system": "urn:ietf:rfc:3986", "value": f"urn:uuid:{patient.pk}"}],
        "gender": profile.sex if profile else "unknown",
        "telecom": [{"system": "email", "value": patient.email}],
        **({"name": [{"text": patient.name}]} if patient.name else {}),
    }


def _care_plan(patient: User, plan: PublishedPlan) -> Resource:
    """Only a proposal, since no clinician has written it."""
    lists = {
        "activity": list(map(_activity, plan.steps)),
        "note": [
            {"text": f"{reason.text} Not yet checked by a clinician." if reason.unchecked else reason.text}
            for reason in plan.reasons
        ],
    }
    return {
        "resourceType": "CarePlan",
        "id": str(uuid.uuid5(patient.pk, "plan")),
        "status": "active",
        "intent": "proposal",
        "title": "CardioWeb plan",
        "description": f"Band: {'at least ' * plan.band_is_at_least}{plan.band or 'none'}.",
        "subject": {"reference": f"urn:uuid:{patient.pk}"},
        "created": plan.made_on.isoformat(),
    } | {name: items for name, items in lists.items() if items}


def _activity(step: PublishedStep) -> Resource:
    detail = {
        "status": "not-started",
        "code": {"text": step.action},
        "description": f"{step.deadline}. {step.detail}",
        "scheduledPeriod": {"end": step.due.isoformat()},
    }
    return {
        "detail": detail
        | ({"reasonCode": [{"text": each.text} for each in step.reasons]} if step.reasons else {})
    }


def _resources_of(record: Record) -> Iterator[Resource]:
    for item in kind_of(record).exported(record):
        match item:
            case Observation():
                yield _observation(record, item)
            case Report():
                yield from _report(record, item)
            case RiskAssessment():
                yield from _risk_assessment(record, item)
            case MedicineTaken():
                yield _medication_statement(record, item)


def _observation(record: Record, observation: Observation, status: str = "final") -> Resource:
    content = {"code": _concept(observation.what), **_value(observation.value)}
    if observation.components:
        content["component"] = [
            {"code": _concept(part.what), **(_value(part.value) or {"dataAbsentReason": UNKNOWN})}
            for part in observation.components
        ]
    if observation.method:
        content["method"] = {"text": observation.method}
    when = observation.when.isoformat() if observation.when else None
    return _resource(
        "Observation",
        record,
        (when or record.pk, content),
        status=status,
        category=[{"coding": [{"system": CATEGORIES, "code": observation.category.value}]}],
        **_effective(observation.when),
        **content,
    )


def _report(record: Record, report: Report) -> list[Resource]:
    verdicts = verdicts_of(record)
    is_final = (verdicts.agreements or report.is_by_clinician) and not verdicts.is_contested
    status = "final" if is_final else "preliminary"
    observations = [_observation(record, each, status) for each in report.observations]
    disputed = [DISPUTED] if verdicts.disputes else []
    for observation in observations if disputed else ():
        observation["note"] = [{"text": DISPUTED}]
    sentences = dict.fromkeys(filter(None, [*disputed, *report.conclusion, *_reviews(record)]))
    resource = _resource(
        "DiagnosticReport",
        record,
        record.pk,
        status=status,
        code={"text": str(kind_of(record).label)},
        **_effective(kind_of(record).known_time(record)),
        result=_references(observations),
        conclusion=" ".join(sentences),
    )
    return [*observations, resource]


def _risk_assessment(record: Record, assessment: RiskAssessment) -> list[Resource]:
    basis = [_observation(record, each) for each in assessment.basis]
    resource = _resource(
        "RiskAssessment",
        record,
        record.pk,
        status="final",
        occurrenceDateTime=record.occurred_at.isoformat(),
        method={"text": assessment.method},
        basis=_references(basis),
        prediction=list(map(_prediction, assessment.predictions)),
        mitigation=assessment.next_step,
        note=[{"text": note} for note in (*assessment.notes, *_reviews(record)) if note],
    )
    return [*basis, resource]


def _medication_statement(record: Record, medicine: MedicineTaken) -> Resource:
    days = {"start": medicine.started_on, "end": medicine.stopped_on}
    return _resource(
        "MedicationStatement",
        record,
        record.pk,
        status="stopped" if medicine.is_stopped else "active",
        medicationCodeableConcept={"text": medicine.name},
        effectivePeriod={end: day.isoformat() for end, day in days.items() if day},
        dosage=medicine.dose and [{"text": medicine.dose}],
    )


def _prediction(prediction: Prediction) -> Resource:
    ages = {"low": prediction.from_age, "high": prediction.from_age + prediction.years}
    return {
        "outcome": {"text": prediction.outcome},
        "probabilityDecimal": round(100 * prediction.risk, 4),  # R4 defines this as a percentage
        "whenRange": {end: _quantity(Amount(age, "a")) for end, age in ages.items()},
        "rationale": prediction.rationale,
    }


def _resource(resource_type: str, record: Record, identity: object, **fields: Any) -> Resource:
    """The same identity gives the same id, so a reading that several checks reuse is written once."""
    key = uuid.uuid5(record.patient_id, repr(identity))
    subject = {"reference": f"urn:uuid:{record.patient_id}"}
    return {"resourceType": resource_type, "id": str(key), "subject": subject} | {
        name: value for name, value in fields.items() if value
    }


def _references(resources: Iterable[Resource]) -> list[Resource]:
    return [{"reference": f"urn:uuid:{resource['id']}"} for resource in resources]


def _value(value: Amount | Concept | None) -> Resource:
    if isinstance(value, Amount):
        return {"valueQuantity": _quantity(value)}
    return {"valueCodeableConcept": _concept(value)} if value else {}


def _concept(concept: Concept) -> Resource:
    coding = {"coding": [{"system": concept.system, "code": concept.code}]} if concept.code else {}
    return {"text": concept.label, **coding}


def _effective(when: date | None) -> Resource:
    return {"effectiveDateTime": when.isoformat()} if when else {}


def _quantity(amount: Amount) -> Resource:
    quantity = {"value": round(amount.value, 3), "unit": amount.unit, "system": UCUM, "code": amount.unit}
    return quantity | {"comparator": ">="} if amount.at_least else quantity


def _reviews(record: Record) -> list[str]:
    return [f"{review.in_words}. {review.note}".strip() for review in record.reviews.all()]
