import secrets
<<<<<<< Updated upstream
from datetime import timedelta
=======
>>>>>>> Stashed changes
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
<<<<<<< Updated upstream
from django.utils import timezone

from accounts.models import User
from predictions.check.form import HealthForm
from predictions.check.layout import ASKED
from predictions.check.saving import save_check
from predictions.jobs import lifecycle
from predictions.models import Record, Verdict
from predictions.records.reviews import add_review

WELL = {
    name: "no"
    for name in ASKED
    if name.startswith(("prior_", "chest_", "other_", "short_", "bp_", "cholesterol_"))
}
WELL |= {
    "smoking": "never",
    "diabetes": "no",
    "told_high_bp": "no",
    "family_history": "no",
    "self_rated_health": "3",
}
LABS = {"hdl": 48, "creatinine": 0.9}

# Each person's first check, then what changes at each later one, half a year apart.
PATIENTS: dict[str, list[dict[str, Any]]] = {
    "Alex": [
        {
            "age": 57,
            "sex": "male",
            "country": "US",
            "height_cm": 178,
            "weight_kg": 97,
            "smoking": "current",
            "systolic_bp": 156,
            "diastolic_bp": 96,
            "total_cholesterol": 246,
            "family_history": "yes",
            **LABS,
        },
        {"weight_kg": 95, "systolic_bp": 151, "diastolic_bp": 93, "total_cholesterol": 238},
        {"age": 58, "weight_kg": 93, "systolic_bp": 147, "diastolic_bp": 90, "total_cholesterol": 229},
        {"weight_kg": 91, "systolic_bp": 142, "diastolic_bp": 87, "total_cholesterol": 221, "hdl": 50},
    ],
    "Billie": [{"age": 31, "sex": "female", "country": "GB", "height_cm": 165, "weight_kg": 60}],
    "Chris": [
        {
            "age": 71,
            "sex": "male",
            "country": "DE",
            "height_cm": 174,
            "weight_kg": 84,
            "smoking": "former",
            "systolic_bp": 138,
            "diastolic_bp": 78,
            "prior_heart_attack": "yes",
            "cholesterol_medication": "yes",
            "statin": "yes",
            "total_cholesterol": 162,
            "triglycerides": 140,
            "hs_crp": 1.8,
            "years_since_first_event": 6,
            "antithrombotic": "yes",
            **LABS,
        },
        {"chest_pain_ever": "yes", "chest_pain_exertional": "yes"},
    ],
    "Dana": [
        {
            "age": 62,
            "sex": "female",
            "country": "PL",
            "height_cm": 160,
            "weight_kg": 82,
            "diabetes": "yes",
            "age_at_diabetes_diagnosis": 55,
            "hba1c": 7.9,
            "systolic_bp": 144,
            "diastolic_bp": 84,
            "total_cholesterol": 215,
            **LABS,
        },
        {"hba1c": 7.1, "weight_kg": 79, "systolic_bp": 134},
    ],
    "Eli": [
        {
            "age": 48,
            "sex": "male",
            "height_cm": 182,
            "weight_kg": 104,
            "systolic_bp": 186,
            "diastolic_bp": 112,
        }
    ],
}


class Command(BaseCommand):
    help = "Add example accounts with invented histories, in place of any from an earlier run."
=======

from accounts.models import User
from cardioweb.demo import others
from cardioweb.demo.year import Year


class Command(BaseCommand):
    help = "Add example accounts with invented histories, in place of any from an earlier run. Alex has a year's."
>>>>>>> Stashed changes

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--remove", action="store_true", help="Only remove the example accounts.")

    def handle(self, *, remove: bool, **options: Any) -> None:
        if settings.DEPLOYED and not remove:
            raise CommandError("The examples include an admin, so they are not for a deployed site.")
        call_command("migrate", verbosity=0, skip_checks=True)
        User.objects.filter(is_example=True).delete()
        if remove:
            return
        self._account("admin", "admin", "Example Admin", is_staff=True, is_superuser=True)
        clinician = self._account(
            "clinician", "clinician", "Dr Example", is_clinician=True, workplace="Invented Clinic"
        )
<<<<<<< Updated upstream
        for name, checks in PATIENTS.items():
            patient = self._account("patient", name.lower(), f"{name} Example")
            patient.shares.create(clinician=clinician)
            _add_history(patient, checks)
        for record in Record.objects.filter(patient__is_example=True, patient__name__startswith="Dana"):
            note = "An invented note: let us go over this at your next visit."
            add_review(record, clinician, verdict=Verdict.AGREE, note=note)
=======
        Year(self._patient("Alex"), clinician).live()
        for name in others.PATIENTS:
            others.add_history(name, self._patient(name), clinician)

    def _patient(self, name: str) -> User:
        return self._account("patient", name.lower(), f"{name} Example")
>>>>>>> Stashed changes

    def _account(self, role: str, handle: str, name: str, **fields: Any) -> User:
        email, password = f"{handle}@demo.invalid", secrets.token_hex(8)
        user = User.objects.create_user(email, password, name=name, is_example=True, **fields)
        self.stdout.write(f"{role:10} {email:24} {password}")
        return user
<<<<<<< Updated upstream


def _add_history(patient: User, checks: list[dict[str, Any]]) -> None:
    """Through the same form, scores and job as a real check."""
    answers: dict[str, Any] = dict(WELL)
    for index, changes in enumerate(checks):
        answers |= changes
        form = HealthForm({name: str(value) for name, value in answers.items()}, earlier=None)
        if not form.is_valid():
            raise CommandError(form.errors.as_text())
        when = timezone.now() - timedelta(days=182 * (len(checks) - 1 - index) + 3)
        lifecycle.run(Record, str(save_check(form, patient, patient, when)))
=======
>>>>>>> Stashed changes
