"""One step's page, for a patient or a visitor."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from predictions.check import prefill
from predictions.check.form import HealthForm
from predictions.check.layout import ASKED, ONLY_AFTER
from predictions.check.steps.declared import Step


def step_page(
    request: HttpRequest, step: Step, form: HealthForm, status: int = HTTPStatus.OK, **context: Any
) -> HttpResponse:
    """`form` is bound to all the answers so far. One of them that contradicts the step is asked again."""
    names = [name for name in step.names if _applies(name, form)]
    names += [name for name in ASKED if name in form.errors and name not in names]
    questions = [form.question(name) for name in names]
    for question in questions:
        question.conditional = False
    others = prefill.posted_answers(form.data, [name for name in ASKED if name not in names])
    context |= {"form": form, "step": step, "questions": questions, "other_answers": others}
    return render(request, "predictions/check/steps/step.html", context, status=status)


def _applies(name: str, form: HealthForm) -> bool:
    return name not in ONLY_AFTER or form.data.get(ONLY_AFTER[name][0]) == ONLY_AFTER[name][1]
