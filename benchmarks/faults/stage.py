"""What the trial arranges around its senders: their accounts, the reminders, and the passing of time."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

import httpx

from benchmarks.faults import inputs
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.senders import Manner, Sender
from benchmarks.site import Site, api_token

PATIENTS = 4
LONG_AGO = "2000-01-01 00:00:00"


def run_inside(site: Site, statement: str) -> str:
    """Returns what it printed."""
    return site.manage("shell", "-v", "0", "-c", f"from benchmarks.faults import inside; {statement}")


def senders(site: Site, ledger: Ledger) -> list[Sender]:
    """Patients who share with one clinician. Each has an ECG, to be signed again and again."""
    clinician = site.new_patient()
    site.sql("UPDATE accounts_user SET is_clinician = TRUE")
    ((clinician_id,),) = site.sql("SELECT id FROM accounts_user")
    found = []
    for _patient in range(PATIENTS):
        client = site.new_patient()
        api = httpx.Client(
            headers={"Authorization": f"Bearer {api_token(client)}"}, trust_env=False, timeout=30
        )
        client.post(f"/sharing/{UUID(clinician_id)}/start/")
        sender = Sender(site, ledger, client, api, clinician)
        sender.ecg = f"/records/{sender.upload(inputs.ecg_file(), Manner())}/"
        found.append(sender)
    return found


def people_to_remind(site: Site, count: int) -> list[str]:
    addresses = [f"reminded-{number}@example.org" for number in range(count)]
    run_inside(site, f"inside.add_people_to_remind({addresses})")
    return addresses


def make_reminders_due(site: Site, addresses: list[str], over_seconds: float) -> None:
    patient = "SELECT id FROM accounts_user WHERE email = ?"
    for index, address in enumerate(addresses):
        at = datetime.now(UTC) + timedelta(seconds=over_seconds * index / len(addresses))
        site.sql(
            f"UPDATE predictions_reminders SET next_look_at = ? WHERE patient_id = ({patient})",
            str(at),
            address,
        )


def lapse_claims_on_forms(site: Site) -> None:
    """A dead process's would after a minute. One that is only slow may lose its claim too, to no harm."""
    site.sql("UPDATE accounts_submission SET expires_at = ? WHERE sealed_reply IS NULL", LONG_AGO)
