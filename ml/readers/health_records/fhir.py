"""FHIR in JSON. Portals bend the standard, so only what is needed is read, and nothing is fetched."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from ml.inputs.catalogue import CHOICES
from ml.readers.dates import When, from_iso
from ml.readers.health_records import coded, codes
from ml.readers.health_records.codes import Concept
from ml.readers.health_records.collector import MORE_THAN_ONE_PERSON, Collector, Sitting
from ml.readers.health_records.history import Reason
from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

Resource = dict[str, Any]

NOT_A_BUNDLE = sentences(
    gettext_noop("This is not a health record that we can read."),
    gettext_noop(
        "Download your whole record from your patient portal again, and upload the file as you get it."
    ),
)
MEDICINES = ("MedicationRequest", "MedicationStatement", "MedicationOrder")
CLINICAL = ("Observation", "Condition", "Procedure", *MEDICINES)
WANTED = ("Bundle", "Patient", "Medication", *CLINICAL)
WITHDRAWN = {
    *("entered-in-error", "cancelled", "refuted", "unconfirmed", "provisional", "differential"),
    *("not-done", "preparation", "draft", "intended", "not-taken", "proposal"),
}
ENDED = {"inactive", "remission", "resolved"}
IS_TAKEN = {"active": True} | dict.fromkeys(("completed", "ended", "on-hold", "stopped"), False)
SEXES = {"F": "female", "M": "male", "248152002": "female", "248153007": "male"}
AT_HOME = re.compile(r"\b(home|self[- ](measured|monitored))\b", re.IGNORECASE)


def read(stream: IO[bytes], found: Collector) -> None:
    try:
        bundle = json.load(stream, object_hook=_without_bulk)
        if bundle["resourceType"] != "Bundle":
            raise ValueError
        _read_entries(list(_entries(bundle, found)), found)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise Refusal(NOT_A_BUNDLE) from error


def _without_bulk(parsed: Resource) -> Resource:
    """Most of a record is narrative, claims and attachments. Each is let go as soon as it is parsed."""
    if kind := parsed.get("resourceType"):
        parsed.pop("text", None)
        return parsed if kind in WANTED else {"resourceType": kind}
    return parsed


def _entries(bundle: Resource, found: Collector) -> Iterator[tuple[str, Resource]]:
    """Each resource with its address, those of nested bundles too."""
    found.has_missing_pages |= any(link.get("relation") == "next" for link in bundle.get("link") or ())
    for entry in bundle.get("entry") or ():
        if resource := entry.get("resource"):
            if resource["resourceType"] == "Bundle":
                yield from _entries(resource, found)
            else:
                yield entry.get("fullUrl") or "", resource


def _read_entries(entries: list[tuple[str, Resource]], found: Collector) -> None:
    _check_one_person(entries)
    drugs = {
        _id(address): resource
        for url, resource in entries
        if resource["resourceType"] == "Medication"
        for address in (url, resource.get("id", ""))
    }
    for place, (_, resource) in enumerate(entries):
        match resource["resourceType"]:
            case "Patient":
                found.person(_name(resource), _when(resource.get("birthDate")), _sex(resource))
            case "Observation":
                _add_observation(resource, place, found)
            case "Condition" | "Procedure":
                _add_diagnosis(resource, found)
            case kind if kind in MEDICINES:
                _add_medicine(resource, drugs, found)
            case kind if kind not in WANTED:
                found.leave_out(Reason.NOT_USED, kind)


def _id(reference: str) -> str:
    """The 1 of Patient/1/_history/2, of urn:uuid:1 and of #1."""
    return re.split("[/:#]", reference.partition("/_history/")[0])[-1]


def _subject(resource: Resource) -> str:
    return (resource.get("subject") or resource.get("patient") or {}).get("reference") or ""


def _is_about_a_patient(resource: Resource) -> bool:
    """A baby's heart rate is filed under its mother, with the baby as its focus."""
    is_a_thing = re.search(r"\b(Device|Group|Location|Practitioner)/", _subject(resource))
    return not (is_a_thing or resource.get("focus"))


def _check_one_person(entries: list[tuple[str, Resource]]) -> None:
    """Patients that link to each other are one person, under all of their addresses."""
    patients = [
        {_id(address) for address in (url, resource.get("id"), *links) if address} or {_name(resource)}
        for url, resource in entries
        if resource["resourceType"] == "Patient"
        for links in [[link["other"].get("reference") for link in resource.get("link", ())]]
    ]
    person = patients.pop() if patients else set()
    while linked := [addresses for addresses in patients if addresses & person]:
        person = person.union(*linked)
        patients = [addresses for addresses in patients if not addresses <= person]
    subjects = {
        _subject(each)
        for _, each in entries
        if each["resourceType"] in CLINICAL and _is_about_a_patient(each)
    } - {""}
    strangers = {subject for subject in subjects if _id(subject) not in person}
    people = {_id(subject) if subject in strangers else "" for subject in subjects}
    # One address that leads nowhere can still be the patient's, unless it names another Patient.
    if patients or len(people) > 1 or (person and any("Patient/" in subject for subject in strangers)):
        raise Refusal(MORE_THAN_ONE_PERSON)


def _name(patient: Resource) -> str:
    def is_former(name: Resource) -> bool:
        return name.get("use") in ("old", "maiden") or "end" in name.get("period", {})

    name: Resource = min(patient.get("name", ()), key=is_former, default={})
    parts = (name.get("given", []), name.get("family", []))
    words = [word for part in parts for word in ([part] if isinstance(part, str) else part)]
    return name.get("text") or " ".join(words)


def _sex(patient: Resource) -> str | None:
    stated = {
        each.get("url", "").rpartition("/")[2]: each.get("valueCode")
        or each.get("valueCoding", {}).get("code")
        for each in patient.get("extension", ())
    }
    gender = patient.get("gender") if patient.get("gender") in CHOICES["sex"].options else None
    recorded = stated.get("us-core-individual-sex") or stated.get("us-core-sex")
    return SEXES.get(stated.get("us-core-birthsex", "")) or gender or SEXES.get(recorded or "")


def _when(*stated: object) -> When | None:
    """The first that is given."""
    return next((from_iso(str(each)) for each in stated if each), None)


def _concept(stated: Resource | str | None) -> Concept:
    """Before R4, a status was a bare code."""
    whole: Resource = {"coding": [{"code": stated}]} if isinstance(stated, str) else stated or {}
    codings = whole.get("coding", ())
    words = (whole.get("text"), *(each.get(key) for key in ("display", "code") for each in codings))
    return Concept(
        tuple(codes.code(each.get("system", ""), str(each.get("code", ""))) for each in codings),
        str(next(filter(None, words), "")),
    )


def _statuses(resource: Resource, *keys: str) -> set[str]:
    return {each.code for key in keys for each in _concept(resource.get(key)).codes}


def _unfit(resource: Resource) -> Reason | None:
    if WITHDRAWN & _statuses(resource, "status", "verificationStatus", "intent") or resource.get(
        "doNotPerform"
    ):
        return Reason.WITHDRAWN
    return None if _is_about_a_patient(resource) else Reason.SOMEONE_ELSE


def _add_observation(observation: Resource, place: int, found: Collector) -> None:
    components = observation.get("component", ())
    has_value = any(key.startswith("value") for key in observation)
    parts = [observation, *components] if has_value or not components else components
    concepts = [_concept(part.get("code")) for part in parts]
    if "urin" in observation.get("specimen", {}).get("display", "").casefold():
        concepts = [each._replace(text=f"{each.text} (urine)") for each in concepts]
    is_average = any(map(coded.is_average, concepts))
    period = observation.get("effectivePeriod", {})
    when = _when(
        observation.get("effectiveDateTime"),
        observation.get("effectiveInstant"),
        *map(period.get, ("end", "start") if is_average else ("start", "end")),
        observation.get("issued"),
    )
    sitting = Sitting(when, place if components else None, _is_at_home(observation), is_average)
    unfit = _unfit(observation)
    for part, concept in zip(parts, concepts, strict=True):
        coded.add_observation(found, concept, _value(part), sitting, unfit)


def _is_at_home(observation: Resource) -> bool:
    """No code says so. Either its wording does, or the patient took it."""
    words = (_concept(observation.get(key)).text for key in ("code", "method"))
    takers = {each.get("reference") for each in observation.get("performer", ())}
    return _subject(observation) in takers or any(map(AT_HOME.search, words))


def _value(part: Resource) -> coded.Value:
    quantity = part.get("valueQuantity", {})
    number, text = quantity.get("value"), str(part.get("valueString", ""))
    return coded.Value(
        number=float(number) if type(number) in (int, float) else None,
        units=tuple(str(quantity[key]) for key in ("code", "unit") if key in quantity),
        is_limit="comparator" in quantity or "valueRange" in part or text.startswith(("<", ">")),
        answer=_concept(part.get("valueCodeableConcept")),
    )


def _add_diagnosis(resource: Resource, found: Collector) -> None:
    since = _when(
        *map(resource.get, ("onsetDateTime", "performedDateTime")),
        *(resource.get(key, {}).get("start") for key in ("onsetPeriod", "performedPeriod")),
        *map(resource.get, ("recordedDate", "dateRecorded")),
    )
    has_abated = any(value for key, value in resource.items() if key.startswith("abatement"))
    has_ended = has_abated or bool(ENDED & _statuses(resource, "clinicalStatus"))
    coded.add_diagnosis(
        found, _concept(resource.get("code")), since, has_ended=has_ended, unfit=_unfit(resource)
    )


def _add_medicine(resource: Resource, drugs: dict[str, Resource], found: Collector) -> None:
    name = _medicine_name(resource, drugs)
    if unfit := _unfit(resource):
        found.leave_out(unfit, name)
        return
    dosage: Resource = next(iter(resource.get("dosageInstruction") or resource.get("dosage") or ()), {})
    period = resource.get("effectivePeriod") or dosage.get("timing", {}).get("repeat", {}).get(
        "boundsPeriod", {}
    )
    start = _when(period.get("start"), *map(resource.get, ("effectiveDateTime", "authoredOn", "dateWritten")))
    found.medicine(
        name, _dose(dosage), start, _when(period.get("end")), IS_TAKEN.get(resource.get("status", ""))
    )


def _medicine_name(resource: Resource, drugs: dict[str, Resource]) -> str:
    reference = resource.get("medicationReference", {})
    address = reference.get("reference", "")
    if address.startswith("#"):
        drugs = {each.get("id"): each for each in resource.get("contained", ())}
    drug = drugs.get(_id(address), {}) if address else {}
    concept = _concept(resource.get("medicationCodeableConcept") or drug.get("code"))
    is_bare_code = concept.text in ("", *(each.code for each in concept.codes))
    return reference.get("display", "") if is_bare_code else concept.text


def _dose(dosage: Resource) -> str:
    amount = next(iter(dosage.get("doseAndRate", ())), dosage).get("doseQuantity", {})
    parts = (amount.get("value"), amount.get("unit"), _concept(dosage.get("route")).text)
    return dosage.get("text") or " ".join(str(part) for part in parts if part)
