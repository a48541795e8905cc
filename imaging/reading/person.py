"""The person on a scan beside the person who holds the account."""

from dataclasses import replace
from datetime import date
from typing import cast

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imaging.reading.result import Doubts, PersonDetails, Sex
from ml.readers.exams import ADULT_YEARS, Subject
from predictions.check.profile import Profile
from predictions.check.result import DAYS_A_YEAR

AGE_SLACK_YEARS = 2  # both ages are in whole years, and one may have been rounded up
UNDATED_YEARS = 10  # how old a scan with no date may be before we ask
SEXES = {"male": _("male"), "female": _("female")}


def contradictions(subject: Subject, taken: date | None, profile: Profile | None) -> Doubts | None:
    if profile is None:
        return None
    age, other_age = _age_on(taken, profile), None
    if age >= 0 and subject.age_years is not None:
        older = subject.age_years + 0.5 - age
        if not -AGE_SLACK_YEARS - (0 if taken else UNDATED_YEARS) <= older <= AGE_SLACK_YEARS:
            other_age = round(subject.age_years)
    other_sex = None if subject.sex == profile.sex else subject.sex
    doubts = Doubts(sex=other_sex, age_years=other_age, before_birth=age < 0)
    return None if doubts == Doubts() else doubts


def completed(subject: Subject, taken: date | None, profile: Profile | None) -> Subject:
    """The scan's own details, with the account's where it has none."""
    if profile is None:
        return subject
    age = _age_on(taken, profile)
    if age < 0:  # the scan's date is wrong, as an anonymiser can leave it
        age = profile.age_years
    is_child = max(age, profile.age_years) < ADULT_YEARS
    sex = cast(Sex, profile.sex)
    return replace(
        subject,
        sex=sex if subject.sex in (None, sex) else None,  # where they differ, the ranges span both
        age_years=age if is_child or subject.age_years is None else subject.age_years,
        height_cm=subject.height_cm or profile.height_cm,
        weight_kg=subject.weight_kg or profile.weight_kg,
    )


def sources(scanned: Subject, used: Subject, profile: Profile | None) -> PersonDetails:
    form_date = profile.as_of if profile else None
    return PersonDetails.model_validate(
        {
            name: {"value": value, "form_date": None if getattr(scanned, name) else form_date}
            for name in PersonDetails.model_fields
            if (value := getattr(used, name))
        }
    )


def _age_on(day: date | None, profile: Profile) -> float:
    """Someone who gave their age as 50 was then 50 and a half, on average."""
    return profile.age_years + 0.5 + ((day or timezone.localdate()) - profile.as_of).days / DAYS_A_YEAR
