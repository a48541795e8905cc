"""Files of invented people, through `predict` and the spreadsheet page: python -m benchmarks.scoring

With NHANES_FOLDER, it instead times the served risk model beside the libraries that trained it.
"""

import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import openpyxl
import psutil

from benchmarks.peak import with_peak_megabytes
from benchmarks.people import UNKNOWN_SHARE, invent
from benchmarks.scans import print_medians
from benchmarks.site import Site
from benchmarks.timing import repeat, seconds, wait_for
from ml.inputs.fields import Choice
from ml.inputs.people import People
from ml.tabular import risk_model
from ml.tabular.features import measure
from ml.tabular.workup.inputs import INPUTS, TESTS
from predictions.check.layout import ASKED

RUNS = {1: 3, 10_000: 1, 100_000: 1}  # by the number of rows
REFERRED_SPANS = {
    "age": (30, 75),
    "trestbps": (95, 190),
    "chol": (130, 400),
    "thalach": (80, 195),
    "oldpeak": (0, 4),
}


def beside_the_libraries(data: Path) -> None:
    from ml.tabular.training import nhanes, risk

    served = risk_model.load()
    seed = served.folder.card["training_data"]["seed"]
    filler, members = risk.fit(nhanes.load(data).split(seed)[0], seed)
    person = People.from_answers(invent(random.Random()))
    filled = filler.fill(measure(person))
    refitted = np.mean([member.log_odds(filled) for member in members])
    np.testing.assert_allclose(risk_model.probability(refitted), served.predict(person), rtol=0.01)

    boosters = [booster for member in members for booster in (member.xgboost, member.lightgbm)]
    theirs = repeat(
        "One person, the same boosters by predict_proba",
        lambda: [each.predict_proba(filled) for each in boosters],
        300,
    )
    ours = repeat("One person, as served, preprocessing included", lambda: served.predict(person), 3000)
    print(f"{theirs / ours:.0f} times faster")


def invent_referred(chance: random.Random) -> dict[str, Any]:
    return {
        name: chance.choice(list(declared.options))
        if isinstance(declared, Choice)
        else round(chance.uniform(*REFERRED_SPANS[name]), 1)
        for name, declared in INPUTS.items()
        if name not in TESTS or chance.random() > UNKNOWN_SHARE
    }


def write(folder: Path, rows: list[list[Any]]) -> list[Path]:
    with (folder / "people.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows:
        sheet.append(row)
    workbook.save(folder / "people.xlsx")
    return [folder / "people.csv", folder / "people.xlsx"]


def each_way(site: Site, client: httpx.Client, task: str, path: Path, count: int) -> dict[str, float]:
    printed, peaks = path.with_name("scored"), []

    def by_command() -> None:
        with printed.open("w") as out:
            command = psutil.Popen(
                [*site.program, "predict", "--task", task, str(path)], env=site.env, stdout=out
            )
            status, peak = with_peak_megabytes(command, command.wait)
        if status:
            raise subprocess.CalledProcessError(status, "predict")
        peaks.append(peak)

    def by_page() -> None:
        sent = client.post("/files/", data={"task": task}, files={"file": (path.name, path.read_bytes())})
        page = sent.headers["Location"]
        wait_for(lambda: "<progress" not in client.get(page).text, "the scored file")
        if client.get(f"{page}download/").raise_for_status().content.count(b"\n") != count + 1:
            raise RuntimeError("Rows are missing from the scored file.")

    return {"predict s": seconds(by_command), "peak MB": peaks[0], "page to download s": seconds(by_page)}


def files() -> None:
    """`predict` includes its start-up, which is nearly all that one row takes."""
    tasks: dict[str, tuple[list[str], Callable[[random.Random], dict[str, Any]]]] = {
        "risk": (list(ASKED), invent),
        "cad": (list(INPUTS), invent_referred),
    }
    chance = random.Random()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        client = site.new_patient()
        site.sql("UPDATE accounts_user SET is_clinician = TRUE")
        for task, (header, someone) in tasks.items():
            for count, runs in RUNS.items():
                rows = [list(map(someone(chance).get, header)) for _ in range(count)]
                for path in write(Path(folder), [header, *rows]):
                    run = partial(each_way, site, client, task, path, count)
                    print_medians(f"{task}, {count:,} rows, {path.suffix}", run, runs)


if __name__ == "__main__":
    if sys.argv[1:]:
        beside_the_libraries(Path(sys.argv[1]))
    else:
        files()
