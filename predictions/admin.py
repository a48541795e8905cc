import functools
from pathlib import Path
from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path
from django.utils.html import format_html
from pydantic_core import to_json

from accounts.access import log_access, user_of
from accounts.admin_lists import LongList, ReadOnly
from accounts.models import Action
from ml import model_folder
from predictions.jobs import failures, lifecycle
from predictions.jobs.registry import job_types
from predictions.models import FailedJob, InstalledModel, Job, Record, Review, State
from predictions.records import kinds


class ReviewInline(ReadOnly, admin.TabularInline):
    model = Review
    fields = ("clinician_name", "verdict", "note", "created_at")


class KindFilter(admin.SimpleListFilter):
    """Django's own would read every record to learn which kinds there are."""

    title = parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, str(kind.label)) for name, kind in kinds.registered.items()]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Record]) -> QuerySet[Record]:
        return queryset.filter(kind=self.value()) if self.value() else queryset


class RetryForm(forms.Form):
    table = forms.ChoiceField(choices=lambda: [(model._meta.label,) * 2 for model in job_types])
    job = forms.UUIDField(required=False)  # without one, all that have failed


class RetriesJobs(admin.ModelAdmin):
    actions = ("retry",)

    @admin.action(description="Retry the selected failed jobs", permissions=["retry"])
    def retry(self, request: HttpRequest, jobs: QuerySet[Job]) -> None:
        queued = lost = 0
        for job in jobs.filter(state=State.FAILED):
            if job_types[type(job)].has_its_files(job):
                queued += lifecycle.retry(job)
            else:
                lost += 1
        if queued or not lost:
            self.message_user(request, f"{queued} failed job(s) queued again.")
        if lost:
            why = "cannot be retried, because their files have gone. The sender must upload them again."
            self.message_user(request, f"{lost} failed job(s) {why}", messages.WARNING)

    def has_retry_permission(self, request: HttpRequest) -> bool:
        return user_of(request).has_perm("predictions.change_record")

    def last_error(self, job: Job) -> str:
        return job.last_error


@admin.register(Record)
class RecordAdmin(ReadOnly, RetriesJobs, LongList):
    """The list shows jobs and no health data. Opening an entry is logged for its patient."""

    list_display = (
        "short_id",
        "kind_label",
        "state",
        "attempts",
        "created_at",
        "waited",
        "ran_for",
        "last_error",
    )
    list_filter = ("state", KindFilter)
    search_fields = ("=patient__email",)
    people = ("patient",)
    search_help_text = "A patient's whole email address."
    ordering = ("-created_at",)
    preserve_filters = False  # nothing is saved here, and it resolves a URL for each row
    view_on_site = False  # the site's own page is closed to admins
    inlines = (ReviewInline,)
    fieldsets = (
        (None, {"fields": ("patient", "entered_by_name", "kind_label", "occurred_at", "corrected_by")}),
        (
            "Job",
            {"fields": ("state", "queue", "attempts", "created_at", "waited", "ran_for", "message", "error")},
        ),
        ("Result", {"fields": ("band", "model_version", "model_checksum", "shown_inputs", "shown_result")}),
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Record]:
        is_list = (
            request.resolver_match and request.resolver_match.url_name == "predictions_record_changelist"
        )
        records = super().get_queryset(request)
        return records.defer("inputs", "result") if is_list else records

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        record = context["original"]
        log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk, as_admin=True)
        return super().render_change_form(request, context, *args, **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would otherwise filter by any field, and ?band=3 would tell health data without a log entry.
        return lookup in ("state__exact", "kind")

    @admin.display(description="Id")
    def short_id(self, record: Record) -> str:
        return record.pk.hex[:8]

    @admin.display(description="Kind", ordering="kind")
    def kind_label(self, record: Record) -> str:
        return str(kinds.kind_of(record).label)

    def waited(self, record: Record) -> str:
        return (
            f"{(record.started_at - record.created_at).total_seconds():.2f} s" if record.started_at else "-"
        )

    def ran_for(self, record: Record) -> str:
        if not (record.started_at and record.finished_at):
            return "-"
        return f"{(record.finished_at - record.started_at).total_seconds():.2f} s"

    @admin.display(description="Inputs")
    def shown_inputs(self, record: Record) -> str:
        return _folded(record.inputs)

    @admin.display(description="Result")
    def shown_result(self, record: Record) -> str:
        return _folded(record.result)


@admin.register(FailedJob)
class FailedJobAdmin(ReadOnly, RetriesJobs):
    """Every table of jobs on one page, with nothing that names a person or tells of their health."""

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.tables), name="predictions_failedjob_changelist")]

    def tables(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if request.method == "POST":
            return self._retry_chosen(request)
        context = self.admin_site.each_context(request) | {
            "title": "Failed jobs",
            "tables": list(failures.by_table()),
            "may_retry": self.has_retry_permission(request),
        }
        return render(request, "admin/failed_jobs.html", context)

    def _retry_chosen(self, request: HttpRequest) -> HttpResponse:
        if not self.has_retry_permission(request):
            raise PermissionDenied
        form = RetryForm(request.POST)
        if not form.is_valid():
            raise BadRequest
        jobs = apps.get_model(form.cleaned_data["table"]).objects.all()
        only = form.cleaned_data["job"]
        self.retry(request, jobs.filter(pk=only) if only else jobs)
        return redirect(request.path)


@admin.register(InstalledModel)
class InstalledModelAdmin(ReadOnly, admin.ModelAdmin):
    def get_urls(self) -> list[URLPattern]:
        return [
            path("", self.admin_site.admin_view(self.cards), name="predictions_installedmodel_changelist")
        ]

    def cards(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        models = [
            _describe(name, folder, _stamp(folder)) for name, folder in model_folder.installed().items()
        ]
        context = self.admin_site.each_context(request) | {"title": "Installed models", "models": models}
        return render(request, "admin/installed_models.html", context)


def _stamp(folder: Path) -> frozenset[tuple[str, int]]:
    return frozenset((file.name, file.stat().st_ctime_ns) for file in folder.iterdir())


@functools.lru_cache
def _describe(name: str, folder: Path, stamp: object) -> dict[str, Any]:
    """Its weights are checked again only once a file has changed."""
    try:
        card = model_folder.open_folder(folder).card
    except model_folder.ModelUnavailable as unavailable:
        return {"name": name, "status": str(unavailable)}
    status = "Switched off." if model_folder.is_switched_off(name) else "In use. Its checksum matches."
    return {"name": name, "status": status, "card": card, "whole": _indented(card)}


def _folded(data: Any) -> str:
    return format_html("<details><summary>Show</summary><pre>{}</pre></details>", _indented(data))


def _indented(data: Any) -> str:
    return to_json(data, indent=2).decode()
