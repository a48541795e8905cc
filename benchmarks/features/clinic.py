"""What grows with the number of patients."""

from collections.abc import Iterator
from functools import partial

from accounts.models import User
from benchmarks.features import people
from benchmarks.features.people import Person
from benchmarks.features.table import TIMES, Row, Stopwatch, expect
from benchmarks.site import Site
from benchmarks.timing import wait_for
from predictions.models import Reminders
from predictions.plan.stored import renew_outdated
from predictions.reminders.sending import send_due

PATIENTS = 20


def work_list_csv(clinician: Person, patients: list[User], stopwatch: Stopwatch) -> None:
    with stopwatch:
        text = clinician.get("/patients/download/").text
    expect(all(each.email in text for each in patients), "every patient in the file")


def reminders(patients: list[User], stopwatch: Stopwatch) -> None:
    """The worker's chore, run in this process. The mail goes nowhere."""
    Reminders.objects.all().delete()
    Reminders.objects.bulk_create(
        Reminders(patient=each, of_yearly_check=True, site_url="https://example.org") for each in patients
    )
    with stopwatch:
        send_due()
        # The site's own worker may have claimed some.
        wait_for(lambda: not Reminders.objects.filter(last_sent_on=None).exists(), "every reminder", 10)


def rows(site: Site) -> Iterator[Row]:
    clinician, patients = Person(site, name="Dr Busy", is_clinician=True), list[User]()
    for times in TIMES:
        while len(patients) < PATIENTS * times:
            patients.append(patient := people.new_user())
            patient.shares.create(clinician=clinician.user)
            people.add_check(patient, days_ago=400)
        people.wait_for_results()
        renew_outdated()  # as each result's page would have
        size = f"{len(patients)} patients"
        yield Row("The work list's CSV", size, partial(work_list_csv, clinician, patients))
        yield Row("Sending reminders", size, command=partial(reminders, patients))
