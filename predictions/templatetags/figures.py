"""Validation figures, as the comparison, the second opinions and the work-up show them."""

from django import template
from django.utils.translation import gettext as _

from accounts.wording import local_figures

register = template.Library()


@register.filter
def share(value: float, decimals: int = 0) -> str:
    return local_figures(f"{value:.{decimals}%}")


@register.filter
def interval(figure: list[float], form: str = ".2f") -> str:
    """A value, and then the ends of its 95% interval."""
    value, low, high = (local_figures(format(each, form)) for each in figure)
    return _("%(value)s (%(low)s to %(high)s)") % {"value": value, "low": low, "high": high}
