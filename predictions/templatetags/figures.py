"""Validation figures, as the comparison, the second opinions and the work-up show them."""

from decimal import Decimal

from django import template
from django.utils.translation import gettext as _

from accounts.wording import local_figures

register = template.Library()


@register.filter
def share(value: float, decimals: int = 0) -> str:
    return _written(value, f".{decimals}%")


@register.filter
def score(value: float, decimals: int = 2) -> str:
    return _written(value, f".{decimals}f")


@register.filter
def interval(figure: list[float], form: str = ".2f") -> str:
    """A value, and then the ends of its 95% interval."""
    value, low, high = (_written(each, form) for each in figure)
    return _("%(value)s (%(low)s to %(high)s)") % {"value": value, "low": low, "high": high}


def _written(value: float, form: str) -> str:
    """A stored figure is already rounded. One that lies halfway may belong on either side, so it keeps its 5."""
    sign, _point, rest = form.partition(".")
    decimals, style = int(rest[:-1]), rest[-1]
    stored = Decimal(str(float(value))).scaleb(2 if style == "%" else 0)
    is_halfway = abs(stored.scaleb(decimals)) % 1 == Decimal("0.5")
    return local_figures(format(value, f"{sign}.{decimals + is_halfway}{style}"))
