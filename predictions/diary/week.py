"""A guided week: two readings each morning and evening, and their average against home limits."""

from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cached_property

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import User, lock_accounts
from ml.plan import home_monitoring
from ml.plan.home_average import mean_pressure
from ml.plan.home_monitoring import DAYS_IN_WEEK, LEAST_DAYS, LEAST_READINGS, READINGS_A_SITTING
from ml.plan.types import Plan
from predictions.diary.presenter import pressure_text
from predictions.models import GuidedWeek, Reading

MORNING, EVENING = (time(4), time(11, 59, 59, 999_999)), (time(17), time.max)


@dataclass(frozen=True)
class Day:
    day: date
    readings: list[Reading]

    @property
    def morning(self) -> list[Reading]:
        return [each for each in self.readings if MORNING[0] <= each.time <= MORNING[1]]

    @property
    def evening(self) -> list[Reading]:
        return [each for each in self.readings if each.time >= EVENING[0]]

    @property
    def other(self) -> list[Reading]:
        """They count in the average, as they do in the plan's."""
        return [each for each in self.readings if each not in self.morning + self.evening]


@dataclass(frozen=True)
class Verdict:
    text: str
    tone: str


class Week:
    def __init__(self, patient: User, first_day: date, plan: Plan) -> None:
        self.patient, self.first_day = patient, first_day
        self.last_day = first_day + timedelta(DAYS_IN_WEEK - 1)
        self.today, self.protocol = plan.made_on, home_monitoring.protocol_for(plan)

    @property
    def is_under_way(self) -> bool:
        return self.today <= self.last_day

    @property
    def day_number(self) -> int:
        return max((self.today - self.first_day).days, 0) + 1

    @cached_property
    def readings(self) -> list[Reading]:
        own = self.patient.readings.filter(day__range=(self.first_day, self.last_day))
        return list(own.exclude(systolic_bp=None).order_by("day", "time"))

    @cached_property
    def days(self) -> list[Day]:
        days = (self.first_day + timedelta(number) for number in range(DAYS_IN_WEEK))
        return [Day(day, [each for each in self.readings if each.day == day]) for day in days]

    @property
    def due_now(self) -> str:
        """In the current time zone, so for the patient's own pages."""
        today, clock = self.days[self.day_number - 1], timezone.localtime().time()
        is_evening = clock >= EVENING[0]
        done = len(today.evening if is_evening else today.morning)
        if clock < MORNING[0]:
            return _("Next: two readings in the morning.")
        if done < READINGS_A_SITTING and (is_evening or clock <= MORNING[1]):
            if done:
                return _("Due now: your second reading, at least a minute after the first.")
            return (
                _("Due now: this evening’s two readings.")
                if is_evening
                else _("Due now: this morning’s two readings.")
            )
        if not is_evening:
            return _("Next: two readings this evening, from 17:00.")
        if self.today < self.last_day:
            return _("Today is done. Next: two readings tomorrow morning.")
        return _("That was the last reading. Your week is done.")

    @property
    def average(self) -> str:
        return pressure_text(mean_pressure(self._pressures)) if self.readings else ""

    @property
    def limit(self) -> str:
        return "{}/{}".format(*self.protocol.high_from)

    @property
    def verdict(self) -> Verdict:
        """An average can hide a dangerous reading, high or low, and must not reassure beside one."""
        verdict = self._on_average
        if not (count := sum(each.is_dangerous for each in self.readings)):
            return verdict
        warning = ngettext(
            "%(count)s reading called for attention, so show this week to a doctor.",
            "%(count)s readings called for attention, so show this week to a doctor.",
            count,
        )
        return Verdict(f"{verdict.text} {warning % {'count': count}}", "raised")

    @property
    def _on_average(self) -> Verdict:
        if len(self.readings) < LEAST_READINGS or len({each.day for each in self.readings}) < LEAST_DAYS:
            text = _("Too few to judge. It takes %(readings)s readings, over %(days)s days or more.")
            return Verdict(text % {"readings": LEAST_READINGS, "days": LEAST_DAYS}, "")
        limit = {"limit": self.limit}
        if self._reaches(self.protocol.high_from):
            return Verdict(
                _("High: one or both numbers reach the home limit of %(limit)s.") % limit, "raised"
            )
        if self._reaches(self.protocol.elevated_from):
            return Verdict(_("Under the home limit of %(limit)s, but above ideal.") % limit, "borderline")
        return Verdict(_("Under the home limit of %(limit)s.") % limit, "low")

    @property
    def _pressures(self) -> list[tuple[float, float]]:
        return [
            (each.systolic_bp, each.diastolic_bp)
            for each in self.readings
            if each.systolic_bp and each.diastolic_bp
        ]

    def _reaches(self, limits: tuple[int, int]) -> bool:
        return any(
            (mean or 0) >= limit for mean, limit in zip(mean_pressure(self._pressures), limits, strict=True)
        )


def latest_week(patient: User, plan: Plan) -> Week | None:
    latest = patient.guided_weeks.order_by("first_day").last()
    return Week(patient, latest.first_day, plan) if latest else None


def under_way(patient: User, today: date) -> QuerySet[GuidedWeek]:
    return patient.guided_weeks.filter(first_day__gt=today - timedelta(DAYS_IN_WEEK))


def start_week(patient: User) -> None:
    with lock_accounts(patient.pk):
        if not under_way(patient, today := timezone.localdate()).exists():
            patient.guided_weeks.create(first_day=today)
