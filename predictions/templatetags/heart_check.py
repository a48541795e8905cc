"""A band's meaning, the steps on offer, and a visitor's waiting answers."""

from typing import Any

from django import template
from django.http import HttpRequest

from predictions.check.presenter import CheckPresenter
from predictions.check.steps import offers
from predictions.check.visitor import keeping
from predictions.plan.band_meaning import band_meaning

OFFERS_IN_VIEW = 3

register = template.Library()
register.filter(band_meaning)


@register.inclusion_tag("predictions/check/steps/offers.html")
def offered_steps(check: CheckPresenter) -> dict[str, Any]:
    """None comes between a person and what they must do today."""
    if check.calls_for_care_today or (check.is_saved and not offers.takes_steps(check.record)):
        return {}
    offered = offers.offers(check.inputs, check.assessment)
    return {
        "first": offered[:OFFERS_IN_VIEW],
        "others": offered[OFFERS_IN_VIEW:],
        "saved": check.is_saved and check.record,
    }


@register.filter
def has_answers_for(request: HttpRequest, next_address: str | None) -> bool:
    key = keeping.key_in(next_address)
    return bool(key and keeping.kept_form(request, key))
