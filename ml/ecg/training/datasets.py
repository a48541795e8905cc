"""Lists and reads the labelled ECGs. docs/reference/training.md gives their layout."""

import ast
import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from ml.readers.exams import Ecg, SingleLeadEcg
from ml.readers.intake import read_upload
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

Recording = TypeVar("Recording", Ecg, SingleLeadEcg)

LAYOUT = "See docs/reference/training.md."
TEST_FOLD = 10  # of PTB-XL: the one on which published figures are measured
RHYTHMS = frozenset({"AFIB", "AFLT", "PACE"})
SNOMED_CODES = {  # Chapman's codes for PTB-XL's labels
    "AFIB": {"164889003"},
    "AFLT": {"164890007"},
    "CLBBB": {"164909002"},
    "CRBBB": {"59118001"},
    "AVB": {"270492004"},
    "STTC": {"164934002", "59931005", "428750005", "429622005", "111975006"},
    "HYP": {"55827005", "164873001"},  # nearly all "left ventricular high voltage"
}


@dataclass(frozen=True)
class Entry:
    header: Path
    patient: str
    fold: int
    labels: dict[str, bool]  # by PTB-XL's codes; a code that is left out is unknown


def ptbxl(data: Path) -> list[Entry]:
    """From the folder itself, or from those in it whose names begin with "ptbxl"."""
    statements = [each for folder in (data, *sorted(data.glob("ptbxl*"))) for each in _statements(folder)]
    if not statements:
        raise Refusal(f"{data} holds neither ptbxl_database.csv nor labels.csv. {LAYOUT}")
    folds: dict[str, int] = {}
    for each in statements:
        if folds.setdefault(each.patient, each.fold) != each.fold:
            raise Refusal(f"Patient {each.patient} is in two folds. Keep each patient's records in one.")
    codes = {code for each in statements for code in each.classes | each.details}
    return [
        Entry(
            each.header,
            each.patient,
            each.fold,
            {code: code in each.classes | each.details for code in codes if each.classes}
            | {code: code in each.rhythms for code in RHYTHMS if each.rhythms},
        )
        for each in statements
    ]


def chapman(data: Path) -> list[Entry]:
    """It has one record for each patient, and no folds."""
    found = []
    for header in sorted(data.glob("chapman/**/*.hea")):
        stated = set(re.findall(r"\d+", "".join(re.findall(r"Dx:.*", header.read_text(encoding="utf-8")))))
        labels = {code: bool(stated & snomed) for code, snomed in SNOMED_CODES.items()}
        found.append(Entry(header, header.stem, 0, labels))
    return found


def strips(data: Path) -> dict[Path, str]:
    """Each strip's header, and its label."""
    folder = data / "single_lead" if (data / "single_lead").is_dir() else data
    if not (folder / "labels.csv").exists():
        raise Refusal(f"{folder} holds no labels.csv. {LAYOUT}")
    headers = {header.stem: header for header in folder.rglob("*.hea")}
    labels = {row["record"]: row["label"] for row in _rows(folder / "labels.csv")}
    if missing := labels.keys() - headers.keys():
        raise Refusal(f"{folder} lacks the record {min(missing)}. {LAYOUT}")
    return {headers[record]: label for record, label in labels.items()}


def read(header: Path, kind: type[Recording]) -> Recording:
    try:
        (ecg,) = read_upload([header, *wfdb.on_disk(header)])
        if not isinstance(ecg, kind):
            raise ecg if isinstance(ecg, Refusal) else Refusal("It has the wrong number of leads.")
    except Refusal as refusal:
        raise Refusal(f"{header}: {refusal}") from refusal
    return ecg


@dataclass(frozen=True)
class _Statements:
    header: Path
    patient: str
    fold: int
    classes: set[str]
    details: set[str]  # subclasses and forms
    rhythms: set[str]


def _statements(folder: Path) -> Iterator[_Statements]:
    if (folder / "ptbxl_database.csv").exists():
        yield from _published(folder)
    elif (folder / "labels.csv").exists():
        yield from _listed(folder)


def _listed(folder: Path) -> Iterator[_Statements]:
    for row in _rows(folder / "labels.csv"):
        classes, subclasses, forms, rhythms = (
            set(row.get(column, "").split("|")) - {""}
            for column in ("super_class", "sub_class", "form", "rhythm")
        )
        header = folder / f"{row['record']}.hea"
        yield _Statements(
            header, row["patient_id"], int(row["strat_fold"]), classes, subclasses | forms, rhythms
        )


def _published(folder: Path) -> Iterator[_Statements]:
    statements = {row[""]: row for row in _rows(folder / "scp_statements.csv")}
    for row in _rows(folder / "ptbxl_database.csv"):
        codes = {code: statements[code] for code in ast.literal_eval(row["scp_codes"])}
        diagnoses = [statement for statement in codes.values() if statement["diagnostic"]]
        yield _Statements(
            header=folder / f"{row['filename_lr']}.hea",
            patient=row["patient_id"],
            fold=int(row["strat_fold"]),
            classes={statement["diagnostic_class"] for statement in diagnoses},
            details={statement["diagnostic_subclass"].strip("_") for statement in diagnoses}
            | {code for code, statement in codes.items() if statement["form"]},
            rhythms={code for code, statement in codes.items() if statement["rhythm"]},
        )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
