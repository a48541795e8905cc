"""What the admin's lists share, so that they stay quick as their tables grow."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest
from django.core.paginator import Page, Paginator
from django.db.models import Count, Q, QuerySet, Value
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from accounts.models import User
from accounts.search import search_words

COUNTED = 10_000
LAST_PAGE = 10**9  # a larger offset could overflow the database's integers


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class MoreThan(int):
    """Django's templates print the count in four places."""

    def __str__(self) -> str:
        return f"{int(self)}+"


class CountingAhead(Paginator):
    """Counts only as far as the next multiple of `COUNTED` beyond the page that is shown."""

    def __init__(self, rows: QuerySet[Any], per_page: int, number: int) -> None:
        super().__init__(rows, per_page)
        self.rows, self.reach = rows, COUNTED * (1 + min(number, LAST_PAGE) * per_page // COUNTED)

    @cached_property
    def count(self) -> int:
        # Selecting no column lets an index answer alone.
        ones = self.rows.order_by().values(one=Value(1))[: self.reach + 1]
        found: int = ones.aggregate(found=Count("one"))["found"]
        return MoreThan(self.reach) if found > self.reach else found

    def page(self, number: Any) -> Page[Any]:
        """Ids first, so that an index alone passes over the rows of earlier pages."""
        page = super().page(number)
        ids = self.rows.values_list("pk", flat=True)[max(page.start_index() - 1, 0) : page.end_index()]
        page.object_list = self.rows.filter(pk__in=list(ids))
        return page


class LongList(admin.ModelAdmin):
    """For a table that grows with the site. A search for an account's whole address needs no scan."""

    list_per_page = 15
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    people: tuple[str, ...]  # the fields in which a row names an account

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if "%00" in request.GET.urlencode():  # a filter's value goes straight to the database
            raise BadRequest
        response = super().changelist_view(request, extra_context)
        shown = getattr(response, "context_data", {}).get("cl")
        if shown and not (shown.query or shown.has_active_filters):
            shown.full_result_count = shown.result_count  # or it would offer to show all
        return response

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *_: Any, **__: Any
    ) -> Paginator:
        number = request.GET.get("p", "")[:20]
        return CountingAhead(queryset, per_page, int(number) if number.isdecimal() else 1)

    def action_checkbox(self, obj: Any) -> SafeString:
        """Django's own goes through three templates for each row."""
        box = '<input type="checkbox" name="{}" value="{}" class="action-select" aria-label="Select {}">'
        return format_html(box, ACTION_CHECKBOX_NAME, obj.pk, obj)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if search_term and (user := User.objects.filter(email=search_term.strip().lower()).first()):
            return queryset.filter(Q(**dict.fromkeys(self.people, user.pk), _connector=Q.OR)), False
        return self.search(request, queryset, search_term), False

    def search(self, request: HttpRequest, rows: QuerySet[Any], typed: str) -> QuerySet[Any]:
        return super().get_search_results(request, rows, search_words(typed))[0]
