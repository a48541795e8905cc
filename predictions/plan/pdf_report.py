"""The plan on one page, to take to a visit."""

import itertools
from collections.abc import Iterator

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.wording import say
from predictions.pdf import Block, Style, letterhead, one_page, paragraph, table
from predictions.plan.patient_presenter import PatientPlan
from predictions.plan.presenter import Cited, StepRow

UNCHECKED = "*"
STEPS_BESIDE_HELP = 6  # more leave no room for the practical help


def pdf(patient: User, shown: PatientPlan) -> bytes:
    parts = (_steps(shown), _numbers(shown), _suggestions(shown), _conditions(shown), _small_print(shown))
    return one_page(
        _("Heart plan"), [*_heading(patient, shown), *(each for part in parts for each in part)], patient
    )


def _heading(patient: User, shown: PatientPlan) -> Iterator[Block]:
    yield from letterhead(_("CardioWeb heart plan"), patient, date_format(shown.plan.made_on))
    yield paragraph(_("Heart risk: %(band)s") % {"band": shown.band_label or _("Not known")}, Style.HEADING)


def _steps(shown: PatientPlan) -> Iterator[Block]:
    if row := shown.next_step:
        yield paragraph(
            f"{_due(row)}: {row.action}", Style.NEXT_STEP if row.step.allowed_days else Style.URGENT
        )
        yield paragraph(f"{_sentences(row.reasons)} {say(row.step.detail)}")
    for due, rows in itertools.groupby(shown.further_steps, _due):
        yield paragraph(_("Also to do: %(when)s") % {"when": due}, Style.HEADING)
        yield table([(row.action, _why(row)) for row in rows], 0.33, 0.67)
    if others := shown.other_reasons + shown.notes:
        yield paragraph(_("Also part of your plan"), Style.HEADING)
        yield paragraph(_sentences(others))


def _numbers(shown: PatientPlan) -> Iterator[Block]:
    rows = [
        (
            row.label,
            f"{row.current} ({date_format(row.measured_on, 'SHORT_DATE_FORMAT')})"
            if row.measured_on
            else row.current,
            _("Target: %(goal)s") % {"goal": row.goal} if row.goal else "",
            say(row.target.text),
        )
        for row in shown.targets
        if row.target.key != "smoking"  # a smoker has a step for it
    ]
    if shown.has_readings or shown.test_results:
        yield paragraph(_("Your numbers"), Style.HEADING)
    if shown.has_readings:
        yield table(rows, 0.16, 0.26, 0.25, 0.33)
    if shown.test_results:
        yield paragraph(_sentences(shown.test_results))
    if shown.risks:
        yield paragraph(_("Your chances in the next ten years"), Style.HEADING)
        yield table([(risk.label, risk.value, risk.source.text) for risk in shown.risks], 0.33, 0.1, 0.57)
        if not shown.plan.may_reassure:
            yield paragraph(
                _(
                    "A score counts only part of what we know. Follow your steps even if these numbers look small."
                )
            )


def _suggestions(shown: PatientPlan) -> Iterator[Block]:
    if questions := shown.plan.questions:
        yield paragraph(_("What to ask a doctor or nurse"), Style.HEADING)
        numbered = (f"{number}. {say(each.title)}" for number, each in enumerate(questions, 1))
        yield table(list(itertools.zip_longest(numbered, numbered, fillvalue="")), 0.5, 0.5)
    if habits := shown.plan.habits:
        yield paragraph(_("What you can do"), Style.HEADING)
        if len(shown.steps) > STEPS_BESIDE_HELP:
            yield paragraph(" · ".join(say(each.title) for each in habits))
        else:
            yield table([(say(each.title), say(each.help)) for each in habits], 0.17, 0.83)


def _conditions(shown: PatientPlan) -> Iterator[Block]:
    yield paragraph(_("Five heart conditions"), Style.HEADING)
    rows = [(row.name, row.status, _sentences(row.evidence[:1])) for row in shown.conditions]
    yield table(rows, 0.26, 0.23, 0.51)


def _small_print(shown: PatientPlan) -> Iterator[Block]:
    yield paragraph(_("About this plan"), Style.HEADING)
    if any(part.unchecked for part in (*shown.plan.reasons, *shown.plan.conditions, *shown.plan.notes)):
        yield paragraph(UNCHECKED + " " + _("Found by a model, and not yet checked by a clinician."))


def _due(row: StepRow) -> str:
    return (
        f"{row.deadline} ({date_format(row.step.due, 'SHORT_DATE_FORMAT')})"
        if row.step.within_days
        else row.deadline
    )


def _why(row: StepRow) -> str:
    """A step for today keeps its warning signs."""
    return _sentences(row.reasons) + ("" if row.step.allowed_days else f" {say(row.step.detail)}")


def _sentences(reasons: list[Cited]) -> str:
    return " ".join(each.text + UNCHECKED * each.unchecked for each in reasons)
