"""A cohort with follow-up, in the layout of docs/reference/training.md, and the outcome that we model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from lifelines import KaplanMeierFitter

from ml.inputs.catalogue import CHOICES, INPUTS
from ml.inputs.people import People, encode
from ml.refusal import Refusal

SOURCE = (
    "CDC/NCHS National Health and Nutrition Examination Survey 1999-2018, with linked mortality to 2019, "
    "or a site's own cohort in that layout"
)
TERMS = "NHANES is in the public domain, for statistical use and not for re-identification."
HORIZON_MONTHS = 120
HELD_OUT_SHARE = 0.25
NEEDED = ("seqn", "age", "sex", "followup_months", "died", "cause_of_death")


@dataclass(frozen=True)
class Cohort:
    people: People
    person_id: np.ndarray
    months: np.ndarray  # to death, or to the end of follow-up
    died: np.ndarray
    died_of_heart: np.ndarray
    survey_weight: np.ndarray

    def __len__(self) -> int:
        return len(self.people)

    def take(self, rows: np.ndarray) -> "Cohort":
        return Cohort(self.people.take(rows), *(column[rows] for column in list(vars(self).values())[1:]))

    @property
    def outcome(self) -> np.ndarray:
        """Death from heart disease within ten years. Death from anything else rules it out."""
        return self.died_of_heart & (self.months <= HORIZON_MONTHS)

    def censoring_weights(self) -> np.ndarray:
        """Zero for those whose follow-up ended too soon to know; the others stand in for them."""
        censoring = KaplanMeierFitter().fit(self.months, ~self.died)
        just_before = np.minimum(self.months, HORIZON_MONTHS) - 0.5
        still_followed = censoring.survival_function_at_times(just_before).fillna(1).to_numpy()
        known = self.died | (self.months >= HORIZON_MONTHS)
        return np.divide(1, still_followed, out=np.zeros(len(self)), where=known)

    def split(self, seed: int) -> tuple["Cohort", "Cohort"]:
        """People to learn from, and people kept only for the figures that we report."""
        ids, person = np.unique(self.person_id, return_inverse=True)
        held_out = (np.random.default_rng(seed).random(len(ids)) < HELD_OUT_SHARE)[person]
        return self.take(~held_out), self.take(held_out)


def load(folder: Path) -> Cohort:
    """Those to whom the model applies: aged 20 or over, not pregnant, and followed up."""
    files = sorted(folder.glob("nhanes.csv*")) or sorted(folder.glob("nhanes/nhanes.csv*"))
    if not files:
        raise Refusal(f"There is no nhanes.csv or nhanes.csv.gz in {folder}.")
    table = pd.read_csv(files[0], keep_default_na=False, na_values=[""])
    if missing := [name for name in NEEDED if name not in table]:
        raise Refusal(f"{files[0]} has no column called {', '.join(missing)}.")
    columns = {name: _encoded(name, table[name]) for name in INPUTS if name in table}
    people = People.from_columns(columns, len(table))
    cohort = Cohort(
        people,
        table["seqn"].to_numpy(),
        table["followup_months"].to_numpy(float),
        (table["died"] == 1).to_numpy(),
        (table["cause_of_death"] == "heart").to_numpy(),
        table["exam_weight"].to_numpy(float) if "exam_weight" in table else np.ones(len(table)),
    )
    return cohort.take((people["age"] >= 20) & (people["pregnant"] != 1) & ~np.isnan(cohort.months))


def _encoded(name: str, column: pd.Series) -> np.ndarray:
    if name in CHOICES:
        column = column.map(
            {cell: encode(name, CHOICES[name].read(str(cell))) for cell in column.dropna().unique()}
        )
    return column.to_numpy(float)
