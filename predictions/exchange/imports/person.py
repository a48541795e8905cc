"""The person whom a file is about, beside the person who holds the account."""

from dateutil.relativedelta import relativedelta
from django.utils import timezone

from accounts.models import User
from ml.inputs.catalogue import QUANTITIES
from ml.plan.history import DAYS_A_YEAR
from ml.readers.health_records.history import Person
from ml.readers.people import Identity, are_alike
from predictions.models import ImportedValue
from predictions.plan.stored import plan_of

AGE_SLACK_YEARS = 1  # a typed age is in whole years


class Comparison:
    def __init__(self, in_file: Person, patient: User) -> None:
        facts, today = plan_of(patient.pk).facts, timezone.localdate()
        self._in_file, self._name = in_file, patient.name
        self._age_in_file = relativedelta(today, in_file.born).years if in_file.born else None
        self._sex = facts["sex"].value if "sex" in facts else None
        self._age = None
        if (age := facts.get("age")) and isinstance(age.value, float):
            self._age = age.value + (today - age.at.date()).days // DAYS_A_YEAR

    @property
    def may_be_someone_else(self) -> bool:
        names = (Identity(name, "", None, None).words for name in (self._name, self._in_file.name))
        own, other = names
        has_other_name = bool(own and other) and not any(are_alike(a, b) for a in own for b in other)
        has_other_sex = None not in (self._sex, self._in_file.sex) and self._sex != self._in_file.sex
        has_other_age = abs(self._years_older() or 0) > AGE_SLACK_YEARS
        return has_other_name or has_other_sex or has_other_age

    def news(self) -> list[ImportedValue]:
        """Only what the history lacks, or a birthday since. The date of birth itself is not kept."""
        values, age, now = [], self._age_in_file, timezone.now()
        if self._in_file.sex and not self._sex:
            values.append(ImportedValue(name="sex", choice=self._in_file.sex, at=now))
        is_possible = age is not None and QUANTITIES["age"].low <= age <= QUANTITIES["age"].high
        if age is not None and is_possible and self._years_older() in (None, 1):
            values.append(ImportedValue(name="age", number=float(age), at=now))
        return values

    def _years_older(self) -> float | None:
        """In the file than in the history."""
        return None if self._age_in_file is None or self._age is None else self._age_in_file - self._age
