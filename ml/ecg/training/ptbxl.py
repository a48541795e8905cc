"""Reads PTB-XL, as published or as a folder of WFDB records with a `labels.csv`."""

import ast
import csv
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ml.ecg import features
from ml.ecg.quality import first_readable
from ml.readers.exams import Ecg
from ml.readers.intake import read_upload
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

CODES = ("NORM", "MI", "STTC", "CD", "HYP", "AFIB")  # in the order of FINDINGS
MIN_EXAMPLES = 40  # of a finer label, for the network to learn it alongside


@dataclass(frozen=True)
class Entry:
    record: str
    patient: str
    fold: int
    classes: set[str]
    rhythms: set[str]
    details: set[str]


@dataclass(frozen=True)
class Examples:
    typical: np.ndarray
    rhythm: np.ndarray
    in_millivolts: np.ndarray
    labels: np.ndarray  # the six findings, then finer labels; NaN where unknown
    fold: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Examples":
        return Examples(**{name: values[chosen] for name, values in vars(self).items()})

    def __len__(self) -> int:
        return len(self.fold)


def entries(data: Path) -> list[Entry]:
    if (data / "ptbxl_database.csv").exists():
        found = list(_published(data))
    elif (data / "labels.csv").exists():
        found = list(_listed(data))
    else:
        raise Refusal(f"{data} holds neither ptbxl_database.csv nor labels.csv. See docs/reference/ecg.md.")
    folds: dict[str, int] = {}
    for entry in found:
        if folds.setdefault(entry.patient, entry.fold) != entry.fold:
            raise Refusal(f"Patient {entry.patient} is in two folds. Keep each patient's records in one.")
    return found


def read_ecg(data: Path, entry: Entry) -> Ecg:
    header = data / f"{entry.record}.hea"
    try:
        (ecg,) = read_upload([header, *wfdb.on_disk(header)])
        if not isinstance(ecg, Ecg):
            raise Refusal(ecg)
    except Refusal as refusal:
        raise Refusal(f"{header}: {refusal}") from refusal
    return ecg


def prepare(data: Path, listed: list[Entry], recorder: Callable[[Ecg], Ecg] = lambda ecg: ecg) -> Examples:
    """The records that the site would read, prepared as it would prepare them."""
    counts = Counter(detail for entry in listed for detail in entry.details)
    details = sorted(detail for detail, count in counts.items() if count >= MIN_EXAMPLES)
    rows = []
    for entry in tqdm(listed, "reading", mininterval=5):
        ecg = recorder(read_ecg(data, entry))
        try:
            beats = first_readable(ecg)
        except Refusal:
            continue
        labels = [code in entry.classes if entry.classes else np.nan for code in CODES[:-1]]
        labels.append(CODES[-1] in entry.rhythms if entry.rhythms else np.nan)
        labels += [detail in entry.details if entry.classes else np.nan for detail in details]
        rows.append(
            (
                beats.typical,
                features.rhythm(beats.intervals),
                ecg.in_millivolts,
                np.array(labels, np.float32),
                entry.fold,
            )
        )
    if not rows:
        raise Refusal(f"None of the records in {data} could be read.")
    return Examples(*map(np.array, zip(*rows, strict=True)))


def _listed(data: Path) -> Iterator[Entry]:
    for row in _rows(data / "labels.csv"):
        classes, rhythms, finer, forms = (
            set(row.get(column, "").split("|")) - {""}
            for column in ("super_class", "rhythm", "sub_class", "form")
        )
        yield Entry(row["record"], row["patient_id"], int(row["strat_fold"]), classes, rhythms, finer | forms)


def _published(data: Path) -> Iterator[Entry]:
    statements = {row[""]: row for row in _rows(data / "scp_statements.csv")}
    for row in _rows(data / "ptbxl_database.csv"):
        codes = {code: statements[code] for code in ast.literal_eval(row["scp_codes"])}
        diagnoses = [statement for statement in codes.values() if statement["diagnostic"]]
        yield Entry(
            record=row["filename_lr"],
            patient=row["patient_id"],
            fold=int(row["strat_fold"]),
            classes={statement["diagnostic_class"] for statement in diagnoses},
            rhythms={code for code, statement in codes.items() if statement["rhythm"]},
            details={statement["diagnostic_subclass"] for statement in diagnoses}
            | {code for code, statement in codes.items() if statement["form"]},
        )


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
