"""A user's own labelled table, read as the other files of people are."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ml.inputs import numbers
from ml.inputs.fields import plain
from ml.refusal import Refusal
from ml.spreadsheets import sheets
from ml.spreadsheets.cells import SPREADSHEET_ERROR, UNKNOWN
from ml.tabular.training.comparison.methods import CNN_RIVALS, HEADLINE
from ml.tabular.training.comparison.task import Budget, Task, sample, stratified

MAX_ROWS, MAX_COLUMNS, MAX_CLASSES, MAX_WORDS = 200_000, 200, 6, 50
FEWEST_IN_A_CLASS = 30
NAMES_A_ROW = re.compile(
    r"(patient|person|subject|record|case|study|rand)?(id|no|number)|mrn|index|unnamed\d*|row|seqn|"
)


@dataclass(frozen=True)
class OwnFile:
    path: Path
    label: str
    person: str | None = None  # the column that says which rows belong to one person
    positive: str | None = None

    def task(self, budget: Budget, seed: int) -> Task:
        table, remarks = _read(self.path, self.label)
        outcome = _canonical(table.pop(_named(table, self.label)))
        remarks += [f"Rows left out for having no label: {outcome.isna().sum()}."] * bool(
            outcome.isna().any()
        )
        table, outcome = table[outcome.notna()], outcome.dropna()
        person = table.pop(_named(table, self.person)) if self.person else None
        if person is not None and person.isna().any():
            raise Refusal(f"Row {person.isna().idxmax()} has no {person.name}.")
        classes = self._classes(outcome)
        features, words, unused = _encode(table)
        remarks += [f"Not used: {', '.join(unused)}."] * bool(unused)
        # Rows that are exact copies stay on one side of the split, as one person's rows do.
        together = pd.util.hash_pandas_object(features, index=False) if person is None else person
        rows = sample(len(table), budget, seed)
        features, labels = features.iloc[rows], outcome.map(classes.index).to_numpy(int)[rows]
        groups = pd.factorize(together.iloc[rows])[0]
        if min(len(set(groups[labels == one])) for one in range(len(classes))) < FEWEST_IN_A_CLASS:
            raise Refusal(
                f"Each value of {outcome.name} needs at least {FEWEST_IN_A_CLASS} different people."
            )
        by_plain = {plain(name): name for name in features.columns}
        ages = {"age": features[[by_plain["age"]]].to_numpy()} if "age" in by_plain else {}
        sex = _canonical(table[by_plain["sex"]]).iloc[rows] if "sex" in by_plain else pd.Series()
        return Task(
            name="own",
            title=self.path.name,
            about=" ".join(
                [
                    f"{outcome.name}, with figures for “{classes[-1]}”."
                    if len(classes) == 2
                    else f"{outcome.name}, with means over its values.",
                    *remarks,
                ]
            ),
            split="Stratified cross-validation by person: everyone is tested once.",
            features=features.to_numpy(float),
            columns=tuple(features.columns),
            categories=tuple(place for place, name in enumerate(features) if name in words),
            labels=labels,
            classes=classes,
            folds=stratified(labels, budget.folds, seed, groups),
            methods=(*ages, "logistic", *HEADLINE, *CNN_RIVALS),
            groups={
                f"sex {value}": (sex == value).to_numpy()
                for value in sorted(sex.dropna().unique())[:MAX_CLASSES]
            },
            inputs=ages,
        )

    def _classes(self, outcome: pd.Series) -> tuple[str, ...]:
        classes = sorted(outcome.unique())
        if not 2 <= len(classes) <= MAX_CLASSES:
            raise Refusal(
                f"The column {outcome.name} must have 2 to {MAX_CLASSES} different values, and has {len(classes)}."
            )
        positive = classes[-1] if self.positive is None else _canonical(pd.Series([self.positive])).item()
        if positive not in classes:
            raise Refusal(
                f"No row has “{self.positive}” as its {outcome.name}. The values are: {', '.join(classes)}."
            )
        rarest, count = min(Counter(outcome).items(), key=lambda pair: pair[1])
        if count < FEWEST_IN_A_CLASS:
            raise Refusal(
                f"Only {count} rows have “{rarest}” as their {outcome.name}. Each value needs {FEWEST_IN_A_CLASS}."
            )
        return (*(one for one in classes if one != positive), positive)


def _read(path: Path, label: str) -> tuple[pd.DataFrame, list[str]]:
    """Cells as text, or None where unknown, indexed by their row in the file; and remarks on them."""
    found = sheets.find(path, lambda cells: _count_names(cells, label))
    if not found:
        raise Refusal(f"No header row has a column called {label} beside others.")
    header = list(map(_tidy, found[0].header))
    while not header[-1]:
        header.pop()
    if len(header) > MAX_COLUMNS:
        raise Refusal(f"The file has over {MAX_COLUMNS} columns.")
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise Refusal(f"Two columns are called {repeated[0]}. Keep one.")
    body, short, with_errors = {}, [], []
    for number, row in found[0].body():
        cells = [_tidy(cell).removeprefix("'") for cell in row]
        if any(cells[len(header) :]):
            raise Refusal(f"Row {number} has more cells than the header, so they may be out of place.")
        if any(cells) and cells[: len(header)] != header:
            short += [number] * (len(cells) < len(header))
            cells += [""] * (len(header) - len(cells))
            if any(map(SPREADSHEET_ERROR.fullmatch, cells)):
                with_errors.append(number)
                cells = ["" if SPREADSHEET_ERROR.fullmatch(cell) else cell for cell in cells]
            body[number] = [None if cell.casefold() in UNKNOWN else cell for cell in cells[: len(header)]]
        if len(body) > MAX_ROWS:
            raise Refusal(f"The file has over {MAX_ROWS:,} rows. Compare on a sample of it.")
    table = pd.DataFrame(list(body.values()), index=list(body), columns=header, dtype=object)
    doubted = {"Rows with fewer cells than the header": short, "Rows with a spreadsheet's error": with_errors}
    return table.drop(columns="", errors="ignore"), [
        f"{what}, read as unknown there: {len(where)}, from row {where[0]}."
        for what, where in doubted.items()
        if where
    ]


def _count_names(cells: list[str], label: str) -> int:
    """A header has the label beside other names."""
    names = list(filter(None, map(plain, cells)))
    return len(names) if plain(label) in names and len(names) > 1 else 0


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip()


def _named(table: pd.DataFrame, wanted: str) -> str:
    names = [name for name in table.columns if plain(name) == plain(wanted)]
    if len(names) != 1:
        raise Refusal(f"Exactly one column must be called {wanted}, and {len(names)} are.")
    return str(names[0])


def _canonical(column: pd.Series) -> pd.Series:
    """So that Yes and yes are one value, as are 1 and 1.0."""
    return column.map(
        lambda cell: re.sub(r"[.,]0*$", "", " ".join(cell.casefold().split())), na_action="ignore"
    )


def _encode(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str], list[str]]:
    """The usable columns as numbers, those of them that were words, and the names of the rest."""
    features, words = {}, []
    file_marks = _decimal_marks(pd.Series(table.to_numpy().ravel()).dropna())
    for name, column in table.items():
        known = column.dropna()
        if NAMES_A_ROW.fullmatch(plain(str(name))) and (
            known.is_unique or plain(str(name)).startswith(("id", "patient", "person"))
        ):
            continue
        if known.str.endswith("%").all():
            known = known.str.rstrip("% ")
        values = _numbers(known, file_marks)
        if values is not None and (values.diff().dropna() == 1).mean() > 0.5:
            continue  # a running number, which gives the label away in a sorted file
        if values is None:
            text = _canonical(known)
            if text.nunique() > min(MAX_WORDS, len(text) / 2):
                continue
            values = pd.Series(pd.factorize(text, sort=True)[0], known.index)
            words.append(str(name))
        if values.nunique() > 1:
            features[name] = values
    if len(features) < 2:
        raise Refusal("At least two columns, besides the label, must hold numbers or a few kinds of word.")
    return (
        pd.DataFrame(features, index=table.index, dtype=float),
        words,
        [name for name in table.columns if name not in features],
    )


def _decimal_marks(cells: pd.Series) -> set[str]:
    return {mark for cell in cells.unique() if (mark := numbers.decimal_mark(cell))}


def _numbers(cells: pd.Series, file_marks: set[str]) -> pd.Series | None:
    """None for a column of words. A column that is mostly numbers has to be all numbers."""
    cells = cells.astype(str).str.replace("−", "-").str.replace(r"(?<=\d)[\s'’](?=\d{3}\b)", "", regex=True)
    readings = {cell: numbers.readings(cell) for cell in cells.unique()}
    numeric = cells.isin([cell for cell, found in readings.items() if found])
    if numeric.sum() <= len(cells) / 2:
        return None

    def refuse(who: pd.Series, why: str) -> Refusal:
        return Refusal(f"Row {who.idxmax()}: {cells.name} is “{cells[who].iloc[0]}”, {why}")

    if not numeric.all():
        raise refuse(~numeric, "but the column holds numbers. Correct it, or leave it empty.")
    ambiguous = cells.isin(list(filter(numbers.is_ambiguous, readings)))
    # The column's own cells settle what 1.200 means. Where all look like it, the rest of the file can
    # show that they have three decimals, but never that they are a thousand times larger.
    marks = _decimal_marks(cells)
    if not marks and all(mark in cell for mark in file_marks for cell in readings):
        marks = file_marks
    if ambiguous.any() and len(marks) != 1:
        raise refuse(ambiguous, "which could be read in two ways. Write numbers as 1200 or as 1.2.")
    mark = min(marks, default=".")
    values = cells.map({cell: found.get(mark, max(found.values())) for cell, found in readings.items()})
    if not (abs(values) < np.finfo(np.float32).max ** 0.5).all():
        raise refuse(abs(values) == abs(values).max(), "which is too large to be a measurement.")
    return values.astype(float)
