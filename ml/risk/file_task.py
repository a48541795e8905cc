"""Scores a file of people with the same code as the form."""

import functools
from collections.abc import Iterable

import numpy as np

from ml import model_folder
from ml.band import Band
from ml.estimate import Estimate, Limits
from ml.guidelines import scores
from ml.inputs.catalogue import INPUTS
from ml.inputs.people import People
from ml.risk import banding, heart_age, heart_death
from ml.spreadsheets.scoring import PROBLEM, Task, number_cells
from ml.spreadsheets.table import Batch
from ml.tabular import risk_model
from ml.wording import render

GUIDELINES = (
    "prevent_cvd_10y",
    "prevent_ascvd_10y",
    "prevent_heart_failure_10y",
    "pce_10y",
    "score2_10y",
    "framingham_10y",
)
NEEDED = ("age", "sex", "bmi", "smoking", "diabetes")
DANGEROUS_PRESSURE = "Blood pressure is dangerously high, and needs attention today."
BAND_CELLS = {band.value: band.slug for band in Band} | {banding.NONE: ""}


def task(offered: Iterable[str]) -> Task:
    required = (("age",), ("sex",), ("bmi", "height_cm"), ("bmi", "weight_kg"), ("smoking",), ("diabetes",))
    return Task(
        INPUTS,
        required,
        ("heart_death_10y", *GUIDELINES, "heart_age", "band"),
        functools.partial(_score, offered),
    )


def _score(offered: Iterable[str], batch: Batch) -> dict[str, list[str]]:
    people = People.from_columns(batch.columns, len(batch))
    _note_bad_rows(people, batch.problems)
    for name in NEEDED:  # only so that the arithmetic can run: these rows' results are thrown away
        people[name][np.isnan(people[name])] = 1

    def off(why: str) -> Estimate:
        return Limits(people).unless(np.ones(len(people), bool), why).on(np.zeros(len(people)))

    computed = scores.compute(people, offered)
    reasons = banding.from_guidelines(people, computed)
    if model_folder.is_switched_off(risk_model.NAME):
        death = age = off("This site has switched our model off.")
    else:
        model = risk_model.load()
        death = heart_death.estimate(model, people)
        age = heart_age.estimate(model, people, death)
        reasons = banding.with_model(reasons, death.values, model.band_cuts)
    not_offered = off("This site does not offer it.")
    estimates = {
        "heart_death_10y": death,
        **{name: computed.get(name, not_offered) for name in GUIDELINES},
        "heart_age": age,
    }
    band = banding.most_cautious(reasons.values())
    return {
        name: number_cells(estimate.values, ".0f" if name == "heart_age" else "")
        for name, estimate in estimates.items()
    } | {
        "band": [BAND_CELLS[value] for value in band.tolist()],
        PROBLEM: _remarks(estimates, banding.has_severe_blood_pressure(people), band == banding.NONE),
    }


def _note_bad_rows(people: People, problems: dict[int, list[str]]) -> None:
    unreadable = set(problems)
    for name in NEEDED:
        for row in set(np.flatnonzero(np.isnan(people[name])).tolist()) - unreadable:
            problems.setdefault(row, []).append(
                "It needs bmi, or height_cm and weight_kg." if name == "bmi" else f"It needs {name}."
            )
    for _name, who, why in people.contradictions():
        for row in np.flatnonzero(who).tolist():
            problems.setdefault(row, []).append(render(why))
    severe = banding.has_severe_blood_pressure(people)
    for row in problems:
        if severe[row]:
            problems[row].append(DANGEROUS_PRESSURE)


def _remarks(estimates: dict[str, Estimate], severe: np.ndarray, no_band: np.ndarray) -> list[str]:
    @functools.cache
    def joined(is_severe: bool, lacks_band: bool, *remarks: str) -> str:
        columns_by_remark: dict[str, list[str]] = {}
        for name, remark in zip(estimates, remarks, strict=True):
            columns_by_remark.setdefault(remark, []).append(name)
        parts = [DANGEROUS_PRESSURE] * is_severe
        parts += [f"{', '.join(names)}: {remark}" for remark, names in columns_by_remark.items() if remark]
        return " ".join(parts + ["band: No score applies."] * lacks_band)

    return list(map(joined, severe.tolist(), no_band.tolist(), *map(_remarks_on, estimates.values())))


def _remarks_on(estimate: Estimate) -> list[str]:
    """Worded once for each distinct set of circumstances, not once for each row."""
    masks = np.column_stack(estimate.masks())
    _, examples, kinds = np.unique(
        masks @ 2 ** np.arange(masks.shape[1]), return_index=True, return_inverse=True
    )
    worded = [" ".join(map(render, estimate.for_person(row).remarks)) for row in examples.tolist()]
    return [worded[kind] for kind in kinds.tolist()]
