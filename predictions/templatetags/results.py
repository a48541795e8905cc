import functools

from django import template
from django.utils.safestring import SafeString, mark_safe

from ml.band import Band

register = template.Library()


@register.simple_tag
@functools.cache
def hundred_people(affected: int) -> SafeString:
    """For an SVG 200 wide and 110 high that defines #person."""
    return mark_safe(
        "".join(
            f'<use href="#person" x="{index % 20 * 10}" y="{index // 20 * 22}" class="{"affected" * (index < affected)}"/>'
            for index in range(100)
        )
    )


@register.filter
def band_slug(band: int | None) -> str:
    return "" if band is None else Band(band).slug
