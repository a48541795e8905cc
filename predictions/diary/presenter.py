"""Readings, and the advice on one, in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.wording import local_figures, say
from ml.inputs.home import HOME_PULSE
from ml.plan import home_monitoring
from ml.plan.facts import BLOOD_PRESSURE, HOME_READING, BloodPressure
from ml.plan.home_monitoring import Advice, Measured
from ml.plan.rules.rule import TODAY
from ml.plan.steps import deadline_in_words
from ml.plan.types import Plan, Reason, Step
from predictions.diary.result import DiaryInputs
from predictions.models import Reading
from predictions.plan.readings import Units

PAGE_SIZE = 20


@dataclass(frozen=True)
class Row:
    reading: Reading
    when: str
    values: list[str]  # with their units, the blood pressure first


@dataclass(frozen=True)
class Notice:
    action: str
    why: str
    detail: str
    is_urgent: bool
    deadline: str = ""  # an urgent one's is in its action

    @property
    def in_full(self) -> str:
        action = f"{self.action}. {self.deadline}" if self.deadline else self.action
        return f"{action}. {self.why} {self.detail}".strip()


def row(reading: Reading) -> Row:
    units = Units({"weight_kg": reading.weight_unit})
    values = (
        pressure_text(BloodPressure(reading.systolic_bp, reading.diastolic_bp))
        if reading.systolic_bp
        else "",
        units.written("pulse", reading.pulse),
        units.written("weight_kg", reading.weight_kg),
    )
    return Row(
        reading,
        f"{date_format(reading.day, 'SHORT_DATE_FORMAT')}, {reading.time:%H:%M}",
        list(filter(None, values)),
    )


def rows(readings: Iterable[Reading]) -> list[Row]:
    return list(map(row, readings))


def pressure_text(pressure: BloodPressure) -> str:
    return Units({}).written(BLOOD_PRESSURE, pressure)


def summary(inputs: DiaryInputs) -> str:
    counted = ngettext("%(count)s reading", "%(count)s readings", inputs.count) % {
        "count": local_figures(f"{inputs.count:,}")
    }
    if inputs.month:
        text = _("%(readings)s in %(month)s.") % {
            "readings": counted,
            "month": date_format(inputs.month, "YEAR_MONTH_FORMAT"),
        }
    else:
        text = _("%(readings)s from %(source)s.") % {"readings": counted, "source": _(inputs.source)}
    if count := inputs.dangerous_count:
        warning = ngettext("%(count)s called for attention.", "%(count)s called for attention.", count)
        return f"{text} {warning % {'count': count}}"
    return text


def notices(plan: Plan, reading: Measured, taken_on: date) -> list[Notice]:
    found = [
        Notice(_(each.action.text), _(each.why), _(each.action.detail), each.is_urgent, _deadline(each))
        for each in home_monitoring.advice_on(plan, reading, taken_on)
    ]
    return found + _in_case_of_pregnancy(plan, reading, taken_on)


def open_notices(plan: Plan) -> list[Notice]:
    """The plan's steps that one dangerous reading calls for, so that the diary never says more or less than it."""
    found = [
        _of_step(step, reason)
        for step in plan.steps
        for reason in [each for each in step.reasons if {HOME_READING, HOME_PULSE} & {*each.fact_names}][:1]
    ]
    if (latest := plan.facts.get(HOME_READING)) and isinstance(latest.value, BloodPressure):
        found += _in_case_of_pregnancy(plan, Measured(*latest.value, None), latest.at.date())
    return found


def _of_step(step: Step, reason: Reason) -> Notice:
    action, why, detail = (say(each) for each in (step.action, reason.text, step.detail))
    is_urgent = step.allowed_days == TODAY
    return Notice(action, why, detail, is_urgent, "" if is_urgent else say(step.deadline))


def _deadline(advice: Advice) -> str:
    return "" if advice.is_urgent else say(deadline_in_words(advice.action, advice.action.days))


def _in_case_of_pregnancy(plan: Plan, reading: Measured, taken_on: date) -> list[Notice]:
    if not home_monitoring.is_emergency_if_pregnant(plan, reading, taken_on):
        return []
    action = _("If you are pregnant, or gave birth in the last six weeks, go to hospital now")
    return [Notice(action, _("Blood pressure this high is then an emergency."), "", is_urgent=False)]
