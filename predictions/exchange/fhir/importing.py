"""The latest value of each input in a Bundle, for a person to confirm. Portals bend the standard, so only
what is needed is read."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import IO, Any

from dateutil.parser import isoparse
from django.utils import timezone
from django.utils.translation import gettext as _

from ml import wording
from ml.inputs.catalogue import CHOICES, INPUTS, QUANTITIES
from ml.inputs.fields import Input, Invalid, Quantity
from ml.refusal import Refusal
from predictions.check.answers import EnteredQuantity
from predictions.check.codes import PRESSURES, SMOKING
from predictions.check.imported import ImportedValues
from predictions.check.layout import ASKED
from predictions.records.exported import LOINC

MAX_BUNDLE_BYTES = 100 * 10**6
BY_LOINC = {code: INPUTS[name] for name in ASKED if name != "age" for code in INPUTS[name].loinc}
WITHDRAWN = ("entered-in-error", "cancelled")
SMOKING_BY_CODE = {code: status for status, codes in SMOKING.items() for code in codes}
Resource = dict[str, Any]


def read_bundle(file: IO[bytes]) -> ImportedValues:
    try:
        document = json.load(file)
        if document["resourceType"] != "Bundle":
            raise ValueError
        found = _read([entry["resource"] for entry in document.get("entry", ()) if "resource" in entry])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
        raise Refusal(
            _("This is not a FHIR Bundle in JSON. Ask your portal for that kind of export.")
        ) from error
    if not found.answers:
        raise Refusal(" ".join([_("This file holds nothing that the form asks for."), *found.notes]))
    return found


def _read(resources: list[Resource]) -> ImportedValues:
    people = {each.get("id"): each for each in resources if each["resourceType"] == "Patient"}
    observations = [
        each
        for each in resources
        if each["resourceType"] == "Observation" and each.get("status") not in WITHDRAWN
    ]
    references = (each.get("subject", {}).get("reference") for each in observations)
    if len(people) > 1 or len({re.split("[/:]", reference)[-1] for reference in references if reference}) > 1:
        raise Refusal(_("This file is about more than one person. Export only your own record."))
    person = next(iter(people.values()), {})
    answers: dict[str, float | str] = {}
    if person.get("gender") in CHOICES["sex"].options:
        answers["sex"] = person["gender"]
    typed, days, notes = {}, {}, list[str]()
    for name, (when, part) in _latest_parts(observations, notes).items():
        try:
            if name in QUANTITIES:
                answers[name], typed[name] = _quantity(QUANTITIES[name], part)
            else:
                answers[name] = _smoking_status(part)
            days[name] = min(when.date(), timezone.localdate())
        except Invalid as invalid:
            notes.append(_("Left out: %(why)s") % {"why": wording.render(invalid.problem, _)})
    born = _moment(person.get("birthDate"))
    return ImportedValues(
        answers=answers,
        typed=typed,
        days=days,
        name=_name_of(person),
        born=born.date() if born else None,
        notes=notes,
    )


def _name_of(person: Resource) -> str:
    name: Resource = next(iter(person.get("name", ())), {})
    return wording.excerpt(name.get("text") or " ".join([*name.get("given", ()), name.get("family", "")]))


def _latest_parts(observations: list[Resource], notes: list[str]) -> dict[str, tuple[datetime, Resource]]:
    latest = {
        name: (when, part)
        for when, name, part in sorted(_coded_parts(observations, notes), key=lambda each: each[0])
    }
    # Half of one blood pressure and half of another is neither.
    measured = max((latest[name][0] for name in PRESSURES if name in latest), default=None)
    return {name: each for name, each in latest.items() if name not in PRESSURES or each[0] == measured}


def _moment(stated: object) -> datetime | None:
    """None unless it is a real date, and not in the future."""
    try:
        when = isoparse(str(stated))
    except ValueError:
        return None
    when = when if when.tzinfo else when.replace(tzinfo=UTC)
    return when if when < timezone.now() + timedelta(days=1) else None


def _coded_parts(observations: list[Resource], notes: list[str]) -> Iterator[tuple[datetime, str, Resource]]:
    """A blood pressure is one observation with two components. One with no date cannot be called the latest."""
    for observation in observations:
        stated = (
            observation.get("effectiveDateTime")
            or observation.get("effectiveInstant")
            or observation.get("effectivePeriod", {}).get("start")
            or observation.get("issued")
        )
        for part in (observation, *observation.get("component", ())):
            codes = (
                coding.get("code")
                for coding in part.get("code", {}).get("coding", ())
                if coding.get("system") == LOINC
            )
            declared = next((BY_LOINC[code] for code in codes if code in BY_LOINC), None)
            if not (declared and any(key.startswith("value") for key in part)):
                continue
            if when := _moment(stated):
                yield when, declared.name, part
            elif (
                note := _("Left out: a value of %(label)s with no possible date.")
                % {"label": _(declared.label)}
            ) not in notes:
                notes.append(note)


def _smoking_status(part: Resource) -> str:
    for coding in part.get("valueCodeableConcept", {}).get("coding", ()):
        if status := SMOKING_BY_CODE.get(coding.get("code")):
            return status
    raise _unusable(CHOICES["smoking"])


def _quantity(declared: Quantity, part: Resource) -> tuple[float, EnteredQuantity]:
    quantity = part.get("valueQuantity", {})
    names = (
        spelt
        for key in ("code", "unit")
        if key in quantity
        for spelt in (quantity[key], quantity[key].partition("{")[0])
    )
    unit = next(filter(None, map(declared.unit_named, names)), None)
    if (
        unit is None or "comparator" in quantity or not isinstance(quantity.get("value"), int | float)
    ):  # "over 60" is not 60
        raise _unusable(declared)
    entered = EnteredQuantity(f"{round(quantity['value'], 2):g}", unit.label)
    return declared.read(entered.text, unit), entered


def _unusable(declared: Input) -> Invalid:
    text = wording.gettext_noop("%(label)s is not given as a plain value in a unit that we know.")
    return Invalid(wording.message(text, label=declared.label))
