from datetime import date, datetime, time
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.export import HeldFile
from accounts.wording import local_decimal
from predictions.check.observations import observation_of
from predictions.check.prefill import likely_units
from predictions.documents.form import LabResultsForm
from predictions.documents.result import DocumentInputs, LabResults
from predictions.files import file_store
from predictions.models import DocumentPage, Record
from predictions.records.exported import Exported
from predictions.records.kinds import Kind, Statement


class DocumentKind(Kind[DocumentInputs]):
    name = "document"
    label = gettext_lazy("Document")
    inputs_type = DocumentInputs
    template = "predictions/documents/record.html"
    stylesheets = ("css/documents.css",)
    needs_review = has_own_advice = False

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        inputs = self.inputs_of(record)
        may_change = request.user.pk in (record.patient_id, record.entered_by_id)
        return {
            "document": inputs,
            "pages": list(DocumentPage.objects.filter(document=record.pk).order_by("number")),
            "results": _as_written(inputs.results) if inputs.results else [],
            "results_form": LabResultsForm(document=inputs, units=likely_units(request))
            if may_change
            else None,
        }

    def summary(self, record: Record) -> str:
        inputs = self.inputs_of(record)
        pages = ngettext("A PDF of %(count)s page.", "A PDF of %(count)s pages.", inputs.page_count)
        what = pages % {"count": inputs.page_count} if inputs.extension == "pdf" else _("A photo.")
        sentences = [f"{inputs.title.rstrip('.')}." if inputs.title else what]
        if inputs.results:
            count = len(inputs.results.answers)
            sentences.append(
                ngettext("%(count)s lab result.", "%(count)s lab results.", count) % {"count": count}
            )
        elif inputs.offered.values:
            sentences.append(_("Its lab results have not been saved."))
        return " ".join(sentences)

    def is_dated(self, record: Record) -> bool:
        return self.inputs_of(record).day is not None

    def known_time(self, record: Record) -> date | None:
        return self.inputs_of(record).day

    def facts(self, record: Record) -> list[Statement]:
        if not (results := self.inputs_of(record).results):
            return []
        at = timezone.make_aware(datetime.combine(results.tested_on, time()))
        return [
            Statement(name, value, at=at, entered_at=results.saved_at, unit=_unit_of(results, name))
            for name, value in results.answers.items()
        ]

    def answers(self, record: Record) -> dict[str, float | str] | None:
        results = self.inputs_of(record).results
        return results.answers if results else None

    def exported(self, record: Record) -> list[Exported]:
        if not (results := self.inputs_of(record).results):
            return []
        return [
            observation_of(name, value, _unit_of(results, name), results.tested_on)
            for name, value in results.answers.items()
        ]

    def files(self, record: Record) -> list[HeldFile]:
        file = record.document.file
        return [HeldFile(file_store.plain_name(file), partial(file_store.read, file))]


DOCUMENT = DocumentKind()


def _unit_of(results: LabResults, name: str) -> str:
    return results.unit_of(results.catalogue[name]).label


def _as_written(results: LabResults) -> list[tuple[str, str]]:
    return [
        (_(results.catalogue[name].label), f"{local_decimal(typed.text)} {_(_unit_of(results, name))}")
        for name, typed in results.typed.items()
    ]
