"""A clinician's patients: those awaiting review first, and the highest risk first among them."""

from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.db.models import F, OuterRef, Q, Subquery
from django.utils.translation import gettext_lazy as _

from accounts.models import Share, User
from accounts.search import search_words
from ml.band import Band
from predictions.models import Record
from predictions.models.priorities import AWAITING
from predictions.records.kinds import BAND_NAMES

PAGE_SIZE = 25


class Filters(forms.Form):
    q = forms.CharField(label=_("Name or email"), required=False, max_length=254, widget=forms.SearchInput)
    status = forms.ChoiceField(
        label=_("Status"),
        required=False,
        choices=[
            ("", _("Everyone")),
            ("awaiting", _("Awaiting review")),
            ("reviewed", _("Nothing to review")),
        ],
    )
    band = forms.TypedChoiceField(
        label=_("Band"),
        required=False,
        coerce=int,
        empty_value=None,
        choices=[("", _("Any")), *((band.value, BAND_NAMES[band]) for band in reversed(Band))],
    )


def page_of(
    clinician: User, filters: dict[str, Any], number: str | None
) -> tuple[Page[Any], list[dict[str, Any]]]:
    shares = Share.objects.with_clinician(clinician)
    for word in search_words(filters.get("q", "")).split():
        shares = shares.filter(patient_words__contains=word)
    if status := filters.get("status"):
        shares = shares.filter(
            Q(priority__gte=AWAITING) if status == "awaiting" else Q(priority__lt=AWAITING)
        )
    if (band := filters.get("band")) is not None:
        shares = shares.filter(priority__in=(band + 1, band + 1 + AWAITING))
    # Ids first, so that the pages before this one are skipped within the index.
    page = Paginator(shares.order_by("-priority", "pk").values_list("pk", flat=True), PAGE_SIZE).get_page(
        number
    )
    latest = Record.objects.filter(patient=OuterRef("patient")).order_by("-occurred_at").values("occurred_at")
    shown = (
        Share.objects.filter(pk__in=list(page))
        .order_by("-priority", "pk")
        .values("patient_id", "priority", "awaiting", name=F("patient__name"), email=F("patient__email"))
        .annotate(latest=Subquery(latest[:1]))
    )
    return page, [_with_band(dict(row)) for row in shown]


def _with_band(row: dict[str, Any]) -> dict[str, Any]:
    rank = row["priority"] % AWAITING
    band = Band(rank - 1) if rank else None
    return row | {"band": band, "band_name": "" if band is None else BAND_NAMES[band]}
