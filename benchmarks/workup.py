"""The work-up, second opinions and comparison pages: python -m benchmarks.workup"""

import functools
import tempfile
import time
import uuid
from pathlib import Path

import httpx

from benchmarks.site import Site
from benchmarks.timing import repeat
from ml.inputs.people import People
from ml.tabular import opinions
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import as_rows

CHECK = {"age": 66, "sex": "male", "height_cm": 178, "weight_kg": 90, "smoking": "current", "diabetes": "no"}
WORKUP = {"age": 58, "sex": "male", "cp": "1", "thalach": 128, "exang": "yes", "oldpeak": 1.5, "slope": "2"}


def share(site: Site, patient_email: str, clinician_email: str) -> None:
    """Makes the second a clinician with whom the first shares."""
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", clinician_email)
    site.sql(
        "INSERT INTO accounts_share (patient_id, clinician_id, created_at) SELECT p.id, c.id, datetime() "
        "FROM accounts_user p, accounts_user c WHERE p.email = ? AND c.email = ?",
        patient_email,
        clinician_email,
    )


def submit(client: httpx.Client, path: str, values: dict[str, object], until: str) -> str:
    record = client.post(path, data=values).headers["Location"]
    while until not in client.get(record).text:
        time.sleep(0.005)
    return record


def main() -> None:
    second, model, person, rows = (
        opinions.load(),
        coronary.load(),
        People.from_answers(CHECK),
        as_rows(WORKUP),
    )
    repeat(
        "Six opinions and the stage, computed", lambda: (second.risks(person), second.explain_stage(person))
    )
    repeat("A work-up and its reasons, computed", lambda: (model.predict(rows), model.odds_ratios(rows[0])))
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        site.new_patient()
        client = site.new_patient()
        (patient_id, patient), (_, clinician) = site.sql(
            "SELECT id, email FROM accounts_user ORDER BY date_joined"
        )
        share(site, patient, clinician)
        desk = f"/patients/{uuid.UUID(patient_id)}"
        check = functools.partial(submit, client, f"{desk}/check/", CHECK, "CSPSO-DRNN")
        workup = functools.partial(submit, client, f"{desk}/work-up/", WORKUP, 'id="coronary"')
        repeat("Submit a check, to its second opinions on the page", check, 30)
        repeat("Submit a work-up, to its result on the page", workup, 30)
        pages = {
            "Check with second opinions": check(),
            "Work-up form": f"{desk}/work-up/",
            "Work-up result": workup(),
            "How good are the models?": "/models/",
            "Its largest task": "/models/cleveland/",
        }
        for label, path in pages.items():
            client.get(path).raise_for_status()
            repeat(label, functools.partial(client.get, path))


if __name__ == "__main__":
    main()
