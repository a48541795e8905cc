"""People as columns of numbers, so that one person and a million take the same path."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ml.inputs import ckd_epi, sampson
from ml.inputs.catalogue import CATALOGUE, CHOICES, PRIOR_DISEASES, QUANTITIES
from ml.inputs.fields import Choice
from ml.wording import Message, gettext_noop, message

COLUMNS = {name: index for index, name in enumerate(CATALOGUE)}
CURRENT_SMOKER = CHOICES["smoking"].code("current")

# A "no" to the first answers the others, where they were left unknown.
RULED_OUT_BY = {
    "prior_cvd": PRIOR_DISEASES,
    "chest_pain_ever": ("chest_pain_exertional", "chest_pain_severe_30min"),
    "cholesterol_medication": ("statin",),
    "antithrombotic": ("anticoagulant",),
}
# Each is worked out from these, where it is not given.
DERIVED_FROM = {
    "bmi": ("weight_kg", "height_cm"),
    "egfr": ("creatinine",),
    "ldl": ("total_cholesterol", "hdl", "triglycerides"),
}
CORONARY_DISEASES = ("prior_heart_attack", "prior_angina", "prior_chd")
OTHER_ARTERY_DISEASES = ("prior_stroke", "other_artery_disease", "aortic_aneurysm")


class People:
    """Quantities are in standard units, choices are positions (so male and yes are 1), and NaN is unknown."""

    def __init__(self, values: np.ndarray) -> None:
        self.values = values

    @classmethod
    def from_columns(cls, columns: Mapping[str, ArrayLike], count: int) -> Self:
        people = cls(np.full((count, len(COLUMNS)), np.nan, order="F"))  # a column is read at a time
        for name, column in columns.items():
            people[name] = column
        people._derive()
        return people

    @classmethod
    def from_answers(cls, *answers: Mapping[str, Any]) -> Self:
        """From answers such as {"age": 55, "sex": "male"}. A name that is left out is unknown."""
        names = {name for person in answers for name in person}
        columns = {name: [encode(name, person.get(name)) for person in answers] for name in names}
        return cls.from_columns(columns, len(answers))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.values[:, COLUMNS[name]]

    def __setitem__(self, name: str, column: ArrayLike) -> None:
        self.values[:, COLUMNS[name]] = column

    def take(self, rows: ArrayLike) -> "People":
        """A copy of the given rows."""
        return People(self.values.T[:, np.asarray(rows)].T)

    def without(self, *names: str) -> "People":
        blanked = People(self.values.copy(order="K"))
        for name in names:
            blanked[name] = np.nan
        return blanked

    @property
    def male(self) -> np.ndarray:
        """0 or 1, to index a table by sex."""
        return (self["sex"] == 1).astype(int)

    @property
    def smokes(self) -> np.ndarray:
        return self["smoking"] == CURRENT_SMOKER

    @property
    def country(self) -> np.ndarray:
        """To index a table by country, whose last entry is for an unknown one."""
        return np.nan_to_num(self["country"], nan=-1).astype(int)

    @property
    def non_hdl(self) -> np.ndarray:
        return self["total_cholesterol"] - self["hdl"]

    @property
    def treats_cholesterol(self) -> np.ndarray:
        """1, 0 or NaN, from either question."""
        return np.fmax(self["cholesterol_medication"], self["statin"])

    def has_any(self, *names: str) -> np.ndarray:
        """Who answered yes to any of these."""
        return reduce(np.logical_or, [self[name] == 1 for name in names])

    @property
    def has_cvd(self) -> np.ndarray:
        return self.has_any("prior_cvd", *OTHER_ARTERY_DISEASES)

    @property
    def has_coronary_disease(self) -> np.ndarray:
        return self.has_any(*CORONARY_DISEASES)

    @property
    def has_artery_disease(self) -> np.ndarray:
        """Any cardiovascular disease but heart failure alone."""
        unspecified = self.has_any("prior_cvd") & ~self.has_any("prior_heart_failure")
        return unspecified | self.has_any(*CORONARY_DISEASES, *OTHER_ARTERY_DISEASES)

    def contradictions(self) -> Iterator[tuple[str, np.ndarray, Message]]:
        """Values that are each possible, but not together: the input to correct, for whom, and why."""
        yield (
            "diastolic_bp",
            self["diastolic_bp"] >= self["systolic_bp"],
            message(
                gettext_noop(
                    "Diastolic blood pressure (the bottom number) must be lower than systolic. Check that they are not swapped."
                )
            ),
        )
        yield (
            "hdl",
            self["hdl"] >= self["total_cholesterol"],
            message(gettext_noop("HDL cholesterol must be lower than total cholesterol. Check both units.")),
        )
        yield (
            "ldl",
            self["ldl"] >= self["total_cholesterol"],
            message(gettext_noop("LDL cholesterol must be lower than total cholesterol. Check both units.")),
        )
        yield (
            "years_since_first_event",
            self["years_since_first_event"] > self["age"],
            message(gettext_noop("Years since artery disease was first found cannot be more than your age.")),
        )
        yield (
            "age_at_diabetes_diagnosis",
            self["age_at_diabetes_diagnosis"] > self["age"],
            message(gettext_noop("Age when diabetes was found cannot be more than your age now.")),
        )
        yield (
            "pregnant",
            (self["pregnant"] == 1) & (self["sex"] == 1),
            message(gettext_noop("Pregnant cannot be yes when sex at birth is male.")),
        )
        bmi = QUANTITIES["bmi"]
        text = gettext_noop(
            "Weight and height must give a body mass index between %(low)s and %(high)s. Check both units."
        )
        yield (
            "weight_kg",
            (self["bmi"] < bmi.low) | (self["bmi"] > bmi.high),
            message(text, low=f"{bmi.low:g}", high=f"{bmi.high:g}"),
        )

    def _derive(self) -> None:
        self._fill("bmi", self["weight_kg"] / (self["height_cm"] / 100) ** 2)
        egfr = ckd_epi.egfr(male=self.male, age=self["age"], creatinine=self["creatinine"])
        self._fill("egfr", np.where(np.isnan(self["sex"]), np.nan, egfr))
        total, hdl, triglycerides = (self[name] for name in DERIVED_FROM["ldl"])
        self._fill("ldl", sampson.ldl(total=total, hdl=hdl, triglycerides=triglycerides))
        for broad, narrower in RULED_OUT_BY.items():
            for name in narrower:
                self._fill(name, np.where(self[broad] == 0, 0, np.nan))
        diseases = self.values[:, [COLUMNS[name] for name in PRIOR_DISEASES]]
        self._fill("prior_cvd", diseases.max(axis=1))
        self["prior_cvd"][(diseases == 1).any(axis=1)] = 1

    def _fill(self, name: str, derived: np.ndarray) -> None:
        np.copyto(self[name], derived, where=np.isnan(self[name]))


def encode(name: str, answer: Any) -> float:
    if answer is None:
        return np.nan
    declared = CATALOGUE[name]
    return declared.code(answer) if isinstance(declared, Choice) else float(answer)
