import csv
from pathlib import PurePath
from uuid import UUID

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import clinician_of
from accounts.wording import local_figures
from ml.inputs.fields import Quantity
from ml.spreadsheets.sheets import MAX_BYTES
from ml.spreadsheets.table import MAX_ROWS
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Queue, Spreadsheet, State
from predictions.spreadsheets.choices import TASKS
from predictions.spreadsheets.job import KEPT, save_table
from predictions.spreadsheets.summary import Summary

MOST_FILES = 50
TEXT_SUFFIXES = (".tsv", ".txt")  # Excel would not split their tabs in a file called .csv


class SpreadsheetForm(forms.Form):
    task = forms.ChoiceField(
        label=_("What to work out"),
        choices=[("risk", _("Heart risk")), ("cad", _("Coronary work-up"))],
        initial="risk",
        widget=forms.RadioSelect,
    )
    file = forms.FileField(
        label=_("CSV, XLSX or ODS file"),
        max_length=255,
        error_messages={"required": _("Choose a file.")},
    )


@require_http_methods(["GET", "POST"])
def overview(request: HttpRequest) -> HttpResponse:
    owner = clinician_of(request)
    form = SpreadsheetForm(request.POST, request.FILES) if request.method == "POST" else SpreadsheetForm()
    if form.is_valid() and owner.spreadsheets.count() >= MOST_FILES:
        form.add_error(
            None, gettext("You can keep %(most)s files here. Delete one first.") % {"most": MOST_FILES}
        )
    if form.is_valid():
        file = form.cleaned_data["file"]
        # With the scans, so that a long file never holds up a patient's form.
        sheet = Spreadsheet(owner=owner, name=file.name, task=form.cleaned_data["task"], queue=Queue.SCANS)
        with file_store.drafting():
            sheet.source = save_table(sheet, file)
            sheet.save()
        lifecycle.enqueue(sheet)
        return redirect("spreadsheet", sheet.pk)
    limits = {"rows": local_figures(f"{MAX_ROWS:,}"), "megabytes": MAX_BYTES // 10**6, "days": KEPT.days}
    context = {"form": form, "sheets": owner.spreadsheets.order_by("-created_at"), **limits}
    return render(request, "predictions/spreadsheets/overview.html", context)


@require_safe
def template(request: HttpRequest) -> HttpResponse:
    clinician_of(request)
    name = "cad" if request.GET.get("task") == "cad" else "risk"
    response = HttpResponse(
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}-template.csv"'},
    )
    columns = [
        f"{column} ({declared.units[0].label})"
        if isinstance(declared, Quantity) and declared.units[1:]
        else column
        for column, declared in TASKS[name]().inputs.items()
    ]
    csv.writer(response).writerow(["id", *columns])
    return response


@require_safe
def detail(request: HttpRequest, sheet_id: UUID) -> HttpResponse:
    sheet = _own(request, sheet_id)
    context = {"sheet": sheet, "summary": Summary.model_validate(sheet.summary)}
    return render(request, "predictions/spreadsheets/detail.html", context)


@require_safe
def download(request: HttpRequest, sheet_id: UUID) -> FileResponse:
    sheet = _own(request, sheet_id, state=State.DONE)
    suffix = PurePath(sheet.name).suffix.lower()
    name = f"scored{suffix}" if suffix in TEXT_SUFFIXES else "scored.csv"
    return FileResponse(file_store.read(sheet.scored), as_attachment=True, filename=name)


@require_POST
def delete(request: HttpRequest, sheet_id: UUID) -> HttpResponse:
    _own(request, sheet_id).delete()
    return redirect("spreadsheets")


def _own(request: HttpRequest, sheet_id: UUID, **conditions: str) -> Spreadsheet:
    return get_object_or_404(clinician_of(request).spreadsheets, pk=sheet_id, **conditions)
