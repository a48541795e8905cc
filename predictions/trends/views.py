from datetime import UTC, datetime
from uuid import UUID

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import log_sitting, patient_for, user_of
from accounts.models import Action
from predictions.diary.overview import USUAL_SPAN, Overview
from predictions.plan import trends

EARLIEST, LATEST = (datetime(year, 1, 1, tzinfo=UTC) for year in (2, 9999))  # beyond these, UTC may overflow


class StretchForm(forms.Form):
    chart = forms.ChoiceField(choices=[(key, key) for key in trends.CHARTED], required=False)
    until = forms.DateTimeField(
        required=False, validators=[MinValueValidator(EARLIEST), MaxValueValidator(LATEST)]
    )


@require_safe
def trends_page(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    """Every chart with its latest values, or one alone with more."""
    patient, asked = patient_for(request, patient_id), StretchForm(request.GET)
    if not asked.is_valid():
        raise Http404
    log_sitting(user_of(request), patient.pk, Action.OPENED_HISTORY)
    context = {"patient": patient, "is_own": patient_id is None}
    if key := asked.cleaned_data["chart"]:
        chart, earlier_until = trends.chart_alone(patient.pk, key, asked.cleaned_data["until"])
        alone = {
            "charts": [chart] if chart else [],
            "earlier_until": earlier_until and earlier_until.isoformat(),
        }
        return render(request, "predictions/chart_alone.html", context | alone)
    diary = Overview(patient, USUAL_SPAN if patient_id else "year")
    charts = trends.charts(patient.pk, diary.plan, diary.medicines, request.path)
    template = "predictions/patient_trends.html" if patient_id else "predictions/trends.html"
    return render(request, template, context | {"diary": diary, "charts": charts})
