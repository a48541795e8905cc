"""Trains, exports and validates the model of heart death."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from tqdm import tqdm

from ml import model_folder
from ml.inputs.people import People
from ml.refusal import Refusal
from ml.tabular import risk_model
from ml.tabular.features import MODEL_INPUTS, Filler, measure
from ml.tabular.training import blend, export, gaps, nhanes, population, validation

MEMBERS = 10
FEWEST_DEATHS = 100
KNOWN_PEOPLE = [
    {"age": 35, "sex": "female", "bmi": 23, "smoking": "never", "diabetes": "no"},
    {
        "age": 68,
        "sex": "male",
        "bmi": 33,
        "smoking": "current",
        "diabetes": "yes",
        "systolic_bp": 158,
        "uacr": 90,
    },
]


def train(data: Path, out: Path, *, checkpoints: Path, seed: int) -> None:
    learning, held_out = nhanes.load(data).split(seed)
    if learning.outcome.sum() < FEWEST_DEATHS:
        raise Refusal(f"Training needs {FEWEST_DEATHS} heart deaths within ten years; this data has too few.")
    filler, members = fit(learning, seed, checkpoints)

    # Built aside, so that a site never finds half a model.
    draft = checkpoints / risk_model.NAME
    draft.mkdir(exist_ok=True)
    _write_weights(draft, learning, filler, members)
    model = risk_model.RiskModel(model_folder.ModelFolder(risk_model.NAME, draft, {}))
    filled = filler.fill(measure(held_out.people))
    from_libraries = np.column_stack([member.log_odds(filled) for member in members])
    # Not closer, because LightGBM's 64-bit thresholds round to 32 bits and a rare value sits on one.
    np.testing.assert_allclose(
        model.member_log_odds(held_out.people).mean(1), from_libraries.mean(1), atol=2e-3
    )
    model_folder.write_card(draft, _card(model, learning, held_out, seed))
    shutil.copytree(draft, out / risk_model.NAME, dirs_exist_ok=True)


def fit(
    cohort: nhanes.Cohort, seed: int, checkpoints: Path | None = None
) -> tuple[Filler, list[blend.Member]]:
    filler = gaps.fit_filler(measure(cohort.people), np.random.default_rng(seed))
    fit_member = joblib.Memory(checkpoints, verbose=0).cache(blend.fit_member)
    return filler, [
        fit_member(cohort, filler, seed + index) for index in tqdm(range(MEMBERS), "Fitting members")
    ]


def _write_weights(folder: Path, cohort: nhanes.Cohort, filler: Filler, members: list[blend.Member]) -> None:
    def predict(people: People) -> np.ndarray:
        filled = filler.fill(measure(people))
        return risk_model.probability(np.mean([member.log_odds(filled) for member in members], axis=0))

    starts = [vars(member.start) for member in members]
    parameters = {
        "filler": {name: array.tolist() for name, array in vars(filler).items()},
        "start": {
            name: np.concatenate([start[name] for start in starts], axis=-1).tolist() for name in starts[0]
        },
        "band_cuts": population.band_cuts(cohort.people, predict(population.without_labs(cohort.people))),
        "seen_ranges": population.seen_ranges(cohort.people),
    }
    (folder / risk_model.PARAMETERS).write_text(json.dumps(parameters))
    (folder / risk_model.POPULATION).write_text(
        json.dumps(population.summaries(cohort, predict(cohort.people)))
    )
    np.savez_compressed(folder / risk_model.TREES, **vars(export.boosters(members)))


def _card(
    model: risk_model.RiskModel, learning: nhanes.Cohort, held_out: nhanes.Cohort, seed: int
) -> dict[str, Any]:
    weights = hashlib.sha256((model.folder.path / risk_model.TREES).read_bytes()).hexdigest()
    return {
        "title": "Death from heart disease within ten years (XGBoost + LightGBM)",
        "version": f"1.{weights[:6]}",
        "intended_use": "Adults aged 20 or over who are not pregnant. Calibrated to a US survey, "
        "and rough from age 80. It counts deaths, not heart attacks, and does not show what a treatment would do.",
        "inputs": list(MODEL_INPUTS),
        "training_data": {
            "source": nhanes.SOURCE,
            "people": len(learning),
            "heart_deaths_within_ten_years": int(learning.outcome.sum()),
            "seed": seed,
        },
        "terms": nhanes.TERMS,
        "validation": validation.validate(model, held_out),
        "known_answer": {
            "input": KNOWN_PEOPLE,
            "output": model.predict(People.from_answers(*KNOWN_PEOPLE)).tolist(),
        },
    }
