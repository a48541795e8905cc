"""C-CDA, the XML that the Download button of a US portal gives."""

import math
import re
from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element, TreeBuilder

from ml.inputs.fields import plain
from ml.readers.dates import When, from_iso
from ml.readers.health_records import coded, codes, xml_events
from ml.readers.health_records.codes import Code, Concept, System
from ml.readers.health_records.collector import MORE_THAN_ONE_PERSON, Collector, Sitting
from ml.readers.health_records.history import Reason
from ml.refusal import Refusal

ROOT = "ClinicalDocument"
# Sections, by LOINC. Goals, plans, allergies and family history use the same codes for what is not so of the person.
MEASUREMENTS = ("8716-3", "30954-2", "29762-2")
PROBLEMS = ("11450-4", "11348-0")
PROCEDURES = ("47519-4",)
MEDICINES = ("10160-0", "10183-2", "75311-1")
STATUS, BIRTH_SEX = "33999-4", "76689-9"
SEXES = {"F": "female", "M": "male"}
ACTIVE = "55561003"
ENDED = {
    "413322009",
    "73425007",
    "421139008",
    "277022003",
}  # resolved, inactive, no longer active, in remission
IS_TAKEN = {"active": True, "aborted": False, "suspended": False}  # many systems mark everything as completed
TIMESTAMP = re.compile(r"(\d{4})(\d\d)?(\d\d)?(?:(\d{2,6})(?:\.\d+)?)?([+-]\d{4})?")
NOTHING = Element("")


def read(documents: Iterable[Iterable[bytes]], found: Collector) -> None:
    """Each document is given in chunks. A portal's zip holds one for each visit."""
    given_names: set[str] | None = None
    for place, chunks in enumerate(documents):
        document = Document(_tree(chunks), place, found)
        if names := document.given_names():
            if given_names and not names & given_names:  # twins share a date of birth
                raise Refusal(MORE_THAN_ONE_PERSON)
            given_names = names
        document.read()


def _tree(chunks: Iterable[bytes]) -> Element:
    builder = TreeBuilder()
    xml_events.parse(
        chunks,
        lambda tag, attributes: builder.start(tag.rpartition("}")[2], attributes),
        lambda tag: builder.end(tag.rpartition("}")[2]),
        builder.data,
    )
    return builder.close()


class Document:
    def __init__(self, root: Element, place: int, found: Collector) -> None:
        self.root, self.place, self.found = root, place, found
        self.narrative = {each.attrib["ID"]: each for each in root.iter() if "ID" in each.attrib}
        self.patients = root.findall("recordTarget/patientRole/patient")

    def given_names(self) -> set[str]:
        return {plain(name.findtext("given", "")) for each in self.patients for name in each.iter("name")} - {
            ""
        }

    def read(self) -> None:
        self._add_person()
        for section in self.root.iter("section"):
            kind = _code(section, "code")
            for entry in section.iterfind("entry"):
                if kind in MEASUREMENTS:
                    self._add_observations(entry)
                elif kind in PROBLEMS:
                    self._add_problems(entry)
                elif kind in PROCEDURES:
                    self._add_procedures(entry)
                elif kind in MEDICINES:
                    self._add_medicines(entry)
                else:
                    self.found.leave_out(Reason.NOT_USED, _text(_at(section, "title")))

    def _add_person(self) -> None:
        if len(self.patients) > 1:
            raise Refusal(MORE_THAN_ONE_PERSON)
        at_birth = [_code(each, "value") for each in self.root.iter("observation") if _is(each, BIRTH_SEX)]
        for patient in self.patients:
            name = _at(patient, "name")
            words = " ".join(map(_text, (*name.iterfind("given"), *name.iterfind("family")))) or _text(name)
            sexes = map(SEXES.get, (*at_birth, _code(patient, "administrativeGenderCode")))
            self.found.person(words, _when(patient, "birthTime"), next(filter(None, sexes), None))

    def _add_observations(self, entry: Element) -> None:
        for holder in (entry, *entry.iter("organizer")):
            for observation in (*holder.iterfind("observation"), *holder.iterfind("component/observation")):
                if not _is(observation, BIRTH_SEX):
                    self._add_observation(observation, holder)

    def _add_observation(self, observation: Element, holder: Element) -> None:
        concept, value = self._concept(_at(observation, "code")), self._value(_at(observation, "value"))
        when = _start(observation) or _start(holder)
        if _is(observation, "ASSERTION"):  # before C-CDA 2, only the answer says what was asked
            concept = _question_of(value.answer)
        if coded.input_of(concept) in codes.ANSWERS:
            if self._has_ended(observation) and _when(observation, "effectiveTime/high") != when:
                self.found.leave_out(Reason.ENDED, value.answer.text, when=when)
                return
            # A status with no date of its own is the one that held when the document was written.
            when = self.found.possible(when) or _start(self.root)
        panel = (self.place, id(holder)) if holder.tag == "organizer" else None
        sitting = Sitting(when, panel, is_average=coded.is_average(concept))
        coded.add_observation(self.found, concept, value, sitting, _unfit(observation, holder))

    def _add_problems(self, entry: Element) -> None:
        for concern, problem in _problems(entry):
            coded.add_diagnosis(
                self.found,
                self._concept(_at(problem, "value")),
                _start(problem) or _start(concern),
                has_ended=self._has_ended(problem),
                unfit=_unfit(problem, concern),
            )

    def _add_procedures(self, entry: Element) -> None:
        for each in (*entry.iterfind("procedure"), *entry.iterfind("act"), *entry.iterfind("observation")):
            concept = self._concept(_at(each, "code"))
            coded.add_diagnosis(self.found, concept, _start(each), has_ended=False, unfit=_unfit(each))

    def _add_medicines(self, entry: Element) -> None:
        wrapped = entry.iterfind("act/entryRelationship/substanceAdministration")
        for each in (*entry.iterfind("substanceAdministration"), *wrapped):
            material = _at(each, "consumable/manufacturedProduct/manufacturedMaterial")
            name = self._concept(_at(material, "code")).text or _text(_at(material, "name"))
            if unfit := _unfit(each, moods=("EVN", "INT")):
                self.found.leave_out(unfit, name)
                continue
            statuses = _statuses(each)
            is_taken = (
                False if statuses & ENDED else ACTIVE in statuses or IS_TAKEN.get(_code(each, "statusCode"))
            )
            self.found.medicine(name, _dose(each), _start(each), _when(each, "effectiveTime/high"), is_taken)

    def _has_ended(self, statement: Element) -> bool:
        return bool(
            self.found.possible(_when(statement, "effectiveTime/high")) or _statuses(statement) & ENDED
        )

    def _concept(self, element: Element) -> Concept:
        spellings = (element, *element.iterfind("translation"))
        target = _at(element, "originalText/reference").get("value", "").removeprefix("#")
        words = (
            element.get("displayName"),
            _text(_at(element, "originalText")),
            _text(self.narrative.get(target, NOTHING)),
            *(each.get("displayName") for each in spellings),
        )
        return Concept(
            tuple(codes.code(each.get("codeSystem", ""), each.get("code", "")) for each in spellings),
            next(filter(None, words), ""),
        )

    def _value(self, element: Element) -> coded.Value:
        try:
            number = float(element.get("value", ""))
        except ValueError:
            number = math.nan
        return coded.Value(
            number=None if math.isnan(number) else number,
            units=(element.get("unit", ""),),
            is_limit=_text(element).startswith(("<", ">"))
            or any(end.tag in ("low", "high") for end in element),
            answer=self._concept(element),
        )


def _at(element: Element, path: str) -> Element:
    return next(element.iterfind(path), NOTHING)


def _code(element: Element, path: str) -> str:
    return _at(element, path).get("code", "")


def _is(observation: Element, code: str) -> bool:
    return _code(observation, "code") == code


def _text(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _when(element: Element, path: str) -> When | None:
    stamp = TIMESTAMP.fullmatch(_at(element, path).get("value", ""))
    if not stamp:
        return None
    *parts, clock, zone = stamp.groups()
    return from_iso("-".join(filter(None, parts)) + (f"T{clock}{zone or ''}" if clock else ""))


def _start(element: Element) -> When | None:
    return _when(element, "effectiveTime") or _when(element, "effectiveTime/low")


def _statuses(statement: Element) -> set[str]:
    return {
        _code(each, "value")
        for each in statement.iterfind("entryRelationship/observation")
        if _is(each, STATUS)
    }


def _unfit(*statements: Element, moods: tuple[str, ...] = ("EVN",)) -> Reason | None:
    """A statement may be denied, only planned, or about a relative. So may the one that holds it."""
    for each in statements:
        is_void = _code(each, "statusCode") in ("nullified", "cancelled")
        if is_void or each.get("negationInd") in ("true", "1") or each.get("moodCode", "EVN") not in moods:
            return Reason.WITHDRAWN
        if each.find("subject") is not None:
            return Reason.SOMEONE_ELSE
    return None


def _problems(entry: Element) -> Iterator[tuple[Element, Element]]:
    """Each with the concern that holds it."""
    yield from ((NOTHING, problem) for problem in entry.iterfind("observation"))
    for concern in entry.iterfind("act"):
        yield from (
            (concern, each) for each in concern.iterfind("entryRelationship[@typeCode='SUBJ']/observation")
        )


def _question_of(answer: Concept) -> Concept:
    asked = (Code(System.LOINC, code) for code, name in codes.BY_LOINC.items() if codes.answer(name, answer))
    return Concept(tuple(asked), answer.text)


def _dose(medicine: Element) -> str:
    amount, every = _at(medicine, "doseQuantity"), _at(medicine, "effectiveTime/period")
    parts = (
        amount.get("value"),
        amount.get("unit") != "1" and amount.get("unit"),
        _at(medicine, "routeCode").get("displayName"),
        every.get("value") and f"every {every.get('value')} {every.get('unit', '')}",
    )
    return _text(_at(medicine, "text")) or " ".join(part for part in parts if part)
