"""The codes by which health systems know the catalogue's entries, beyond the LOINC codes that it declares."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from ml.inputs.catalogue import INPUTS


class System(Enum):
    LOINC = auto()
    SNOMED = auto()
    ICD_10 = auto()
    ICD_9 = auto()
    OTHER = auto()


class Code(NamedTuple):
    system: System
    code: str


class Concept(NamedTuple):
    """One thing, by each code that a file gives it, and in its words."""

    codes: tuple[Code, ...] = ()
    text: str = ""

    def within(self, system: System) -> list[str]:
        return [each.code for each in self.codes if each.system is system]


_SYSTEMS = {  # by FHIR's address, and by the OID that C-CDA uses
    System.LOINC: r"http://loinc\.org|2\.16\.840\.1\.113883\.6\.1",
    System.SNOMED: r"http://snomed\.info/sct|2\.16\.840\.1\.113883\.6\.96|",  # the usual one where none is named
    System.ICD_10: r"http://hl7\.org/fhir/sid/icd-10(-\w+)?|2\.16\.840\.1\.113883\.6\.(3|90)",
    System.ICD_9: r"http://hl7\.org/fhir/sid/icd-9-cm(/diagnosis)?|2\.16\.840\.1\.113883\.6\.103",
}
_SYSTEM = re.compile("|".join(f"(?P<{system.name}>{names})" for system, names in _SYSTEMS.items()))

AVERAGE_PRESSURES = {"96608-5": "systolic_bp", "96609-3": "diastolic_bp"}
PREGNANCY_STATUS = ("82810-3", "11449-6")
BY_LOINC = (
    {code: name for name, declared in INPUTS.items() if name != "age" for code in declared.loinc}
    | AVERAGE_PRESSURES
    | dict.fromkeys(PREGNANCY_STATUS, "pregnant")
)

# In SNOMED CT, by input and option. The first of each is the one to write.
ANSWERS = {
    "smoking": {
        "never": ("266919005",),
        "former": ("8517006",),
        "current": (
            *("77176002", "449868002", "428041000124106", "428061000124105", "428071000124103"),
            *("65568007", "230059006", "230060001"),
        ),
    },
    "pregnant": {"yes": ("77386006", "72892002"), "no": ("60001007",)},
}


class Diagnosis(NamedTuple):
    snomed: str  # codes, with spaces between
    icd_10: str = ""  # the same; each stands for the codes that start with it
    icd_9: str = ""
    can_end: bool = False  # a heart attack that is marked as resolved still happened


_TYPE_1 = "46635009 313435000 23045005"
DIAGNOSES = {
    "prior_heart_attack": Diagnosis(
        "22298006 57054005 401303003 401314000 399211009 1755008 54329005 73795002",
        "I21 I22 I25.2",
        "410 412",
    ),
    "prior_angina": Diagnosis("194828000 233819005 4557003 300995000", "I20 I25.11", "413 411.1"),
    "prior_chd": Diagnosis(
        "53741008 414545008 443502000 413838009 394659003 399261000 428375006 232717009 415070008 36969009 "
        "11101003 41339005",
        "I25.1 I25.5 I25.7 I25.81 I25.9 Z95.1 Z95.5",
        "414.0 V45.81 V45.82",
    ),
    "prior_heart_failure": Diagnosis(
        "84114007 42343007 88805009 48447003 85232009 417996009 418304008 441481004 441530006 703272007 446221000",
        "I50 I11.0 I13.0 I13.2",
        "428",
    ),
    "prior_stroke": Diagnosis(
        "230690007 422504002 432504007 275526006 274100004 371041009", "I61 I63 I64 I69.3", "431 434.91"
    ),
    # Z86.73 is a past TIA or stroke, and doesn't say which.
    "other_artery_disease": Diagnosis(
        "266257000 161511000 840580004 399957001 63491006 64586002",
        "G45.8 G45.9 I65.2 I70.2 I73.9 Z86.73",
        "435.9 433.1 440.2 443.9",
    ),
    "aortic_aneurysm": Diagnosis("233985008", "I71.3 I71.4", "441.3 441.4"),
    "atrial_fibrillation": Diagnosis(
        "49436004 282825002 440028005 440059007 426749004", "I48.0 I48.1 I48.2 I48.91", "427.31"
    ),
    "pacemaker": Diagnosis("441509002 443325000 307280005", "Z95.0 Z95.810", "V45.01 V45.02"),
    "familial_hypercholesterolaemia": Diagnosis("398036000 238079002 238078005", "E78.01"),
    "told_high_bp": Diagnosis(
        "38341003 59621000 1201005 31992008", "I10 I11 I12 I13 I15", "401 402 403 404 405", can_end=True
    ),
    "diabetes": Diagnosis(f"73211009 44054006 313436004 {_TYPE_1}", "E10 E11 E13 E14", "250", can_end=True),
    "diabetes_type_1": Diagnosis(_TYPE_1, "E10", "250.01 250.03", can_end=True),
    "pregnant": Diagnosis(" ".join(ANSWERS["pregnant"]["yes"]), "Z33.1 Z34", "V22", can_end=True),
}


def code(system: str, value: str) -> Code:
    named = _SYSTEM.fullmatch(system.removeprefix("urn:oid:"))
    return Code(System[named.lastgroup] if named and named.lastgroup else System.OTHER, value)


def answer(name: str, concept: Concept) -> str | None:
    """By the first code that is one of its answers."""
    options = ANSWERS.get(name, {})
    return next(
        (key for each in concept.within(System.SNOMED) for key in options if each in options[key]), None
    )


def diagnoses(concept: Concept) -> list[str]:
    return [
        name
        for name, known in DIAGNOSES.items()
        if set(concept.within(System.SNOMED)) & set(known.snomed.split())
        or _any_under(concept.within(System.ICD_10), known.icd_10)
        or _any_under(concept.within(System.ICD_9), known.icd_9)
    ]


def _any_under(codes: Iterable[str], headings: str) -> bool:
    return any(each.replace(".", "").startswith(tuple(headings.replace(".", "").split())) for each in codes)
