"""The person on a scan beside the person who holds the account."""

from dataclasses import replace
from datetime import date
from typing import Any, Literal, cast

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ml.readers.exams import ADULT_YEARS, Subject
from predictions.check.dating import DAYS_A_YEAR
from predictions.check.profile import Profile
from predictions.jobs import lifecycle
from predictions.models import Record, State

AGE_SLACK_YEARS = 2  # both ages are in whole years, and one may have been rounded up
UNDATED_YEARS = 10  # how old a scan with no date may be before we ask
SEXES = {"male": _("male"), "female": _("female")}
UNCONFIRMED = _("Not measured yet: it may be someone else's scan, and needs confirming.")


def contradictions(subject: Subject, taken: date | None, profile: Profile | None) -> dict[str, Any]:
    """What the scan says of sex and age, where the account says otherwise."""
    found: dict[str, Any] = {}
    if profile is None:
        return found
    if subject.sex and subject.sex != profile.sex:
        found["sex"] = subject.sex
    if _age_on(taken, profile) < 0:
        found["before_birth"] = True
    elif subject.age_years is not None:
        older = subject.age_years + 0.5 - _age_on(taken, profile)
        if not -AGE_SLACK_YEARS - (0 if taken else UNDATED_YEARS) <= older <= AGE_SLACK_YEARS:
            found["age_years"] = round(subject.age_years)
    return found


def completed(subject: Subject, taken: date | None, profile: Profile | None) -> Subject:
    """The scan's own details, with the account's where it has none."""
    if profile is None:
        return subject
    age = _age_on(taken, profile)
    if age < 0:  # the scan's date is wrong, as an anonymiser can leave it
        age = profile.age_years
    is_child = max(age, profile.age_years) < ADULT_YEARS
    sex = cast(Literal["male", "female"], profile.sex)
    return replace(
        subject,
        sex=sex if subject.sex in (None, sex) else None,  # where they differ, the ranges span both
        age_years=age if is_child or subject.age_years is None else subject.age_years,
        height_cm=subject.height_cm or profile.height_cm,
        weight_kg=subject.weight_kg or profile.weight_kg,
    )


def sources(scanned: Subject, used: Subject, profile: Profile | None) -> dict[str, Any]:
    """Each detail that was used: its value, and the date of the form if it came from one."""
    form_date = profile.as_of.isoformat() if profile else None
    return {
        name: {"value": getattr(used, name), "form_date": None if getattr(scanned, name) else form_date}
        for name in ("sex", "height_cm", "weight_kg")
        if getattr(used, name)
    }


def confirm(record: Record) -> None:
    """The patient says that a doubted scan is theirs, so its job runs again and now analyses it."""
    with transaction.atomic():
        as_it_was = Record.objects.filter(pk=record.pk, state=State.DONE, finished_at=record.finished_at)
        if "doubts" in record.result and as_it_was.update(
            inputs=record.inputs | {"confirmed": True},
            result={},
            state=State.QUEUED,
            attempts=0,
            progress=0,
            touched_at=timezone.now(),
            finished_at=None,
            reviewed_at=None,
        ):
            lifecycle.enqueue(record)


def _age_on(day: date | None, profile: Profile) -> float:
    """Someone who gave their age as 50 was then 50 and a half, on average."""
    return profile.age_years + 0.5 + ((day or timezone.localdate()) - profile.as_of).days / DAYS_A_YEAR
