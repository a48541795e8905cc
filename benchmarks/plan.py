"""Rebuilding one plan from the database, and drawing its trends: python -m benchmarks.plan"""

import argparse
import gc
import random
import time
from collections.abc import Callable
from datetime import timedelta
from typing import TYPE_CHECKING

from django.utils import timezone

from benchmarks.people import invent
from benchmarks.scratch_site import scratch_site
from benchmarks.timing import report

if TYPE_CHECKING:
    from accounts.models import User

ROUNDS = 40


def patient_with(facts: int) -> "User":
    """One real check, and then a blood pressure and a weight twice a day, each pair a record of its own."""
    from accounts.models import User
    from predictions.check.form import HealthForm
    from predictions.check.saving import save_check
    from predictions.models import Fact, Record, State
    from predictions.plan.facts import facts_of

    chance, now = random.Random(0), timezone.now()
    patient = User.objects.create_user("patient@example.org")
    form = HealthForm({name: str(value) for name, value in invent(chance).items()}, earlier=None)
    form.full_clean()
    save_check(form, patient, patient, now)
    check = patient.records.get()
    records = Record.objects.bulk_create(
        Record(
            patient=patient,
            kind=check.kind,
            inputs=check.inputs,
            result=check.result,
            state=State.DONE,
            occurred_at=now - timedelta(hours=12 * (index + 1)),
            facts_are_stale=False,
        )
        for index in range((facts - facts_of(patient.pk).count() + 1) // 2)
    )
    Fact.objects.bulk_create(
        Fact(
            patient=patient,
            record=record,
            at=record.occurred_at,
            entered_at=record.occurred_at,
            standing="reported",
            name=name,
            number=number,
            diastolic=diastolic,
        )
        for record in records
        for name, number, diastolic in (
            ("blood_pressure", round(chance.gauss(138, 10)), round(chance.gauss(84, 6))),
            ("weight_kg", round(chance.gauss(82, 1), 1), None),
        )
    )
    return patient


def time_on_cpu(label: str, action: Callable[[], object]) -> None:
    times = []
    for _ in range(ROUNDS):
        start = time.process_time()
        action()
        times.append(time.process_time() - start)
    report(label, times)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--facts", type=int, default=5000)
    options = arguments.parse_args()
    with scratch_site():
        from predictions.models import StoredPlan
        from predictions.plan import trends
        from predictions.plan.stored import plan_of

        patient = patient_with(options.facts)

        gc.freeze()  # as `serve` does

        def rebuild() -> None:
            StoredPlan.objects.update(made_on=None)
            plan_of(patient.pk)

        print(f"{patient.facts.count():,} facts, in CPU time. A rebuild should take under 50 ms.")
        time_on_cpu("Rebuild and store the plan", rebuild)
        time_on_cpu("Read the stored plan", lambda: plan_of(patient.pk))
        time_on_cpu("Draw the trends", lambda: [chart.drawing() for chart in trends.charts(patient.pk)])


if __name__ == "__main__":
    main()
