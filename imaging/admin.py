"""Sizes, times and owners only: nothing here tells of anyone's health."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from accounts.admin_lists import LongList
from imaging.models import Study, Upload
from predictions.admin import RetriesJobs
from predictions.models import State


class Stored(LongList):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only along with an account or a record, for which Django asks here too."""
        view = request.resolver_match.url_name if request.resolver_match else None
        return not (view or "").startswith("imaging_") and super().has_delete_permission(request, obj)

    @admin.display(ordering="size", description="size")
    def stored(self, row: Study | Upload) -> str:
        return filesizeformat(row.size)


@admin.register(Study)
class StudyAdmin(Stored):
    list_display = fields = ("__str__", "patient", "uploaded", "stored")
    people = ("record__patient",)
    search_fields = ["record__patient__email"]
    ordering = ["-record__created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Study]:
        studies = super().get_queryset(request).select_related("record__patient")
        return studies.only("size", "record__created_at", "record__patient__email")

    @admin.display(ordering="record__patient__email")
    def patient(self, study: Study) -> str:
        return study.record.patient.email

    @admin.display(ordering="record__created_at")
    def uploaded(self, study: Study) -> Any:
        return study.record.created_at


@admin.register(Upload)
class UploadAdmin(RetriesJobs, Stored):
    list_display = fields = (
        "__str__",
        "patient",
        "stage",
        "stored",
        "created_at",
        "touched_at",
        "last_error",
    )
    list_filter = ("state",)
    list_select_related = ["patient"]
    search_fields = ["patient__email"]
    people = ("patient",)
    ordering = ["-created_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Upload]:
        return super().get_queryset(request).defer("file_sizes").annotate(arrived=Count("parts"))

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "state__exact"  # a filter on its refusals would tell what the scan was

    def stage(self, upload: Any) -> str:
        if upload.state != State.RECEIVING:
            return f"Arrived; its job is {upload.state}"
        return f"{upload.arrived} of {upload.part_count} parts have arrived"
