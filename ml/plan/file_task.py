"""Scores a file of people with the same code as the form."""

import functools
import itertools
from collections.abc import Collection

import numpy as np

from ml import model_folder
from ml.band import Band
from ml.estimate import Estimate, Limits
from ml.guidelines import cha2ds2_va, scores
from ml.inputs.catalogue import INPUTS
from ml.inputs.people import People
from ml.plan.columns import PlanColumns, plan_columns
from ml.plan.findings import model_bands
from ml.plan.profile import Profile
from ml.plan.rules.vital_signs import has_severe_blood_pressure
from ml.plan.score_band import NO_BAND
from ml.risk import heart_age, heart_death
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
PLAN_COLUMNS = (
    "within_days",
    "next_step",
    "statin_advice",
    "bp_medicine_advice",
    "ldl_goal",
    "smart2_10y",
    "mesa_chd_10y",
    "cha2ds2_va",
)
NEEDED = ("age", "sex", "bmi", "smoking", "diabetes")
DANGEROUS_PRESSURE = "Blood pressure is dangerously high, and needs attention today."
NO_SCORE = "band: No score applies."
STROKE_RISK_AT_LEAST = "cha2ds2_va: It is at least this, since an unknown item counts as no."
BAND_CELLS = {band.value: band.slug for band in Band} | {NO_BAND: ""}


def task(offered: Collection[str]) -> Task:
    required = (("age",), ("sex",), ("bmi", "height_cm"), ("bmi", "weight_kg"), ("smoking",), ("diabetes",))
    return Task(
        INPUTS,
        required,
        ("heart_death_10y", *GUIDELINES, "heart_age", "band"),
        functools.partial(_score, offered),
        after_problem=PLAN_COLUMNS,
    )


def _score(offered: Collection[str], batch: Batch) -> dict[str, list[str]]:
    people = People.from_columns(batch.columns, len(batch))
    _note_bad_rows(people, batch.problems)
    for name in NEEDED:  # only so that the arithmetic can run: these rows' results are thrown away
        people[name][np.isnan(people[name])] = 1

    def off(why: str) -> Estimate:
        return Limits(people).unless(np.ones(len(people), bool), why).on(np.zeros(len(people)))

    computed = scores.compute(people, offered)
    if model_folder.is_switched_off(risk_model.NAME):
        death = age = off("This site has switched our model off.")
    else:
        model = risk_model.load()
        death = heart_death.estimate(model, people)
        age = heart_age.estimate(model, people, death)
        people["model_band"], people["heart_age"] = model_bands(model, people), age.values
    not_offered = off("This site does not offer it.")
    estimates = {
        "heart_death_10y": death,
        **{name: computed.get(name, not_offered) for name in GUIDELINES},
        "heart_age": age,
    }
    intended = scores.meant_for(people)
    estimates |= {name: computed.get(name, not_offered) for name in intended}
    remarks = {
        name: np.where(intended.get(name, True), _remarks_on(each), "") for name, each in estimates.items()
    }
    plan = plan_columns(Profile(people, offered))
    closing = {
        NO_SCORE: plan.band == NO_BAND,
        STROKE_RISK_AT_LEAST: ~np.isnan(plan.cha2ds2_va) & cha2ds2_va.may_be_higher(people),
    }
    return (
        {
            name: number_cells(estimate.values, ".0f" if name == "heart_age" else "")
            for name, estimate in estimates.items()
        }
        | _plan_cells(plan)
        | {PROBLEM: _problems(has_severe_blood_pressure(people), remarks, closing)}
    )


def _plan_cells(plan: PlanColumns) -> dict[str, list[str]]:
    return {
        "band": [BAND_CELLS[value] for value in plan.band.tolist()],
        "within_days": [str(action.days) if action else "" for action in plan.next_action],
        "next_step": [action.text if action else "" for action in plan.next_action],
        "statin_advice": [verdict or "" for verdict in plan.statin],
        "bp_medicine_advice": [verdict or "" for verdict in plan.bp_medicine],
        "ldl_goal": number_cells(plan.ldl_goal, ".0f"),
        "cha2ds2_va": number_cells(plan.cha2ds2_va, ".0f"),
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
    severe = has_severe_blood_pressure(people)
    for row in problems:
        if severe[row]:
            problems[row].append(DANGEROUS_PRESSURE)


def _problems(
    severe: np.ndarray, remarks: dict[str, np.ndarray], closing: dict[str, np.ndarray]
) -> list[str]:
    """`remarks` has a sentence for each row under each column, and `closing` the rows for each sentence."""

    @functools.cache
    def joined(is_severe: bool, closes: tuple[bool, ...], *on_columns: str) -> str:
        columns_by_remark: dict[str, list[str]] = {}
        for name, remark in zip(remarks, on_columns, strict=True):
            columns_by_remark.setdefault(remark, []).append(name)
        parts = [DANGEROUS_PRESSURE] * is_severe
        parts += [f"{', '.join(names)}: {remark}" for remark, names in columns_by_remark.items() if remark]
        return " ".join([*parts, *itertools.compress(closing, closes)])

    closes = zip(*(who.tolist() for who in closing.values()), strict=True)
    return list(map(joined, severe.tolist(), closes, *remarks.values()))


def _remarks_on(estimate: Estimate) -> np.ndarray:
    """Worded once for each distinct set of circumstances, not once for each row."""
    masks = np.column_stack(estimate.masks())
    _, examples, kinds = np.unique(
        masks @ 2 ** np.arange(masks.shape[1]), return_index=True, return_inverse=True
    )
    worded = [" ".join(map(render, estimate.for_person(row).remarks)) for row in examples.tolist()]
    return np.array(worded, object)[kinds]
