"""The UCI heart disease data: people referred for angiography at four hospitals."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ml.inputs.fields import Choice
from ml.refusal import Refusal
from ml.tabular.workup.inputs import INPUTS, ZERO_IS_UNKNOWN
from ml.wording import gettext_noop as _

# Only the reprocessed Hungarian file grades severity.
FILES = {
    _("Cleveland"): "processed.cleveland.data",
    _("Budapest"): "reprocessed.hungarian.data",
    _("Zurich and Basel"): "processed.switzerland.data",
    _("Long Beach"): "processed.va.data",
}
HOSPITALS = tuple(FILES)


@dataclass(frozen=True)
class Referrals:
    rows: np.ndarray  # as ml.tabular.workup.inputs.as_rows gives them
    grade: np.ndarray  # 0 for no significant narrowing, then 1 to 4
    hospital: np.ndarray  # positions in HOSPITALS

    @property
    def diseased(self) -> np.ndarray:
        return (self.grade > 0).astype(int)

    @property
    def rows_and_hospital(self) -> np.ndarray:
        return np.column_stack([self.rows, self.hospital])

    def take(self, who: np.ndarray) -> "Referrals":
        return Referrals(self.rows[who], self.grade[who], self.hospital[who])


def load(folder: Path) -> Referrals:
    if (folder / "uci_heart_disease").is_dir():
        folder /= "uci_heart_disease"
    if missing := [file for file in FILES.values() if not (folder / file).is_file()]:
        raise Refusal(f"There is no {missing[0]} in {folder}.")
    tables = [
        pd.read_csv(
            folder / file, names=[*INPUTS, "num"], sep=r"[,\s]+", engine="python", na_values=["?", "-9"]
        )
        .drop_duplicates()
        .assign(hospital=hospital)
        for hospital, file in enumerate(FILES.values())
    ]
    table = pd.concat(tables).dropna(subset="num")
    for name in ZERO_IS_UNKNOWN:
        table[name] = table[name].replace(0, np.nan)
    for name, declared in INPUTS.items():
        if isinstance(declared, Choice) and name not in ("sex", "fbs", "exang"):  # those are 0 and 1 already
            table[name] = table[name].map({float(value): declared.code(value) for value in declared.options})
    return Referrals(
        table[list(INPUTS)].to_numpy(float), table["num"].to_numpy(int), table["hospital"].to_numpy()
    )
