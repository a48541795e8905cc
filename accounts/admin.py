from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.admin import EmailAddress
from allauth.mfa.admin import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts import last_admin
from accounts.admin_lists import LongList, ReadOnly
from accounts.emails import Unsent
from accounts.models import AccessEntry, Share, User
from accounts.recovery import revoke_other_access
from accounts.search import search_words

# An admin who could set someone's address or second factor could read their record without a trace.
admin.site.unregister([EmailAddress, Authenticator])
admin.site.enable_nav_sidebar = False  # the lists need the width


class UserForm(forms.ModelForm):
    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("is_clinician") and not self.cleaned_data.get("name"):
            self.add_error("name", "A clinician needs a name, by which patients find them.")
        stays_admin = all(self.cleaned_data.get(flag) for flag in last_admin.ADMIN_FLAGS)
        if not stays_admin and last_admin.leaves_no_admin([self.instance]):
            self.add_error(None, last_admin.REFUSAL)
        return self.cleaned_data


@admin.register(User)
class UserAdmin(LongList):
    form = UserForm
    list_display = ("email", "name", "standing", "date_joined")
    list_filter = ("is_clinician", "is_staff", "is_active", "is_example")
    search_fields = ("words__contains",)
    people = ("pk",)
    ordering = ("-date_joined",)
    actions = ("approve_clinicians", "withdraw_approval", "turn_off_two_factor")
    readonly_fields = ("email", "date_joined", "last_login", "consented_at")
    fieldsets = (
        (None, {"fields": ("email", "name", "is_active", "date_joined", "last_login", "consented_at")}),
        ("Clinician", {"fields": ("is_clinician", "workplace")}),
        ("Admin", {"fields": ("is_staff", "is_superuser", "groups")}),
    )

    def standing(self, user: User) -> str:
        marks = {"Clinician": user.is_clinician, "Admin": user.is_staff, "Inactive": not user.is_active}
        return ", ".join(mark for mark, applies in marks.items() if applies)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # people register themselves, and so give their own consent

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup.removesuffix("__exact") in self.list_filter

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Records cannot be deleted one by one, but they go with their account, and are not listed here."""
        return (
            [f"{user.email}, with their whole history and its files" for user in objs],
            {"users": len(objs)},
            set(),
            [str(last_admin.REFUSAL)] if last_admin.leaves_no_admin(objs) else [],
        )

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[User]) -> None:
        """Unlike its other pages, Django does not run this in the transaction that made the check above."""
        if last_admin.leaves_no_admin(queryset):
            raise PermissionDenied
        for user in queryset.order_by("pk"):
            user.delete()

    def log_deletions(self, request: HttpRequest, queryset: Any) -> list[Any]:
        return []  # the entry would keep the name of someone who has been erased

    @admin.action(description="Approve as clinicians", permissions=["change"])
    def approve_clinicians(self, request: HttpRequest, users: QuerySet[User]) -> None:
        if nameless := users.filter(name="").count():
            self.message_user(request, f"{nameless} left out: give them a name first.", messages.WARNING)
        self._set_clinician(request, users.exclude(name=""), approved=True)

    @admin.action(description="Withdraw clinician approval", permissions=["change"])
    def withdraw_approval(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self._set_clinician(request, users, approved=False)

    @admin.action(description="Turn off two-factor login, after a lost device", permissions=["change"])
    def turn_off_two_factor(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            self.message_user(request, *self._turn_off_two_factor(request, user))

    def _turn_off_two_factor(self, request: HttpRequest, user: User) -> tuple[str, int]:
        """Returns the text and level of the message that says what happened."""
        with transaction.atomic():
            if not is_mfa_enabled(user):
                return f"Two-factor login was already off: {user.email}", messages.INFO
            revoke_other_access(request, user)
            Authenticator.objects.filter(user=user).delete()
            self.log_change(request, user, "Turned off two-factor login.")
        done = f"Two-factor login is off for {user.email}, whose devices are signed out and tokens revoked."
        try:
            get_adapter().send_mail("mfa/email/turned_off_by_admin", user.email, {})
        except Unsent:
            return f"{done} The email to them could not be sent, so tell them yourself.", messages.WARNING
        return done, messages.SUCCESS

    def _set_clinician(self, request: HttpRequest, users: QuerySet[User], *, approved: bool) -> None:
        outcome = "Approved as a clinician" if approved else "No longer a clinician"
        for user in users:
            user.is_clinician = approved
            user.save(update_fields=["is_clinician"])
            self.log_change(request, user, outcome)
            self.message_user(request, f"{outcome}: {user.email}")


@admin.register(Share)
class ShareAdmin(ReadOnly, LongList):
    """An admin can end a link, but only a patient can make one."""

    list_display = ("patient", "clinician", "standing", "created_at")
    search_fields = ("patient_words__contains", "clinician__words__contains")
    people = ("patient", "clinician")
    ordering = ("-pk",)

    def standing(self, share: Share) -> str:
        return "In force" if share.clinician.is_clinician and share.clinician.is_active else "Paused"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return admin.ModelAdmin.has_delete_permission(self, request, obj)


@admin.register(AccessEntry)
class AccessEntryAdmin(ReadOnly, LongList):
    list_display = ("at", "patient", "actor_name", "role", "action")
    list_filter = ("as_admin", "action")
    search_fields = ("actor_name",)  # only shows the box
    people = ("patient", "actor")

    def search(self, request: HttpRequest, rows: QuerySet[Any], typed: str) -> QuerySet[Any]:
        """Accounts are searched once, and not for each entry. A past name is kept with its accents."""
        for word in typed.split():
            named = User.objects.filter(words__contains=search_words(word))
            rows = rows.filter(Q(patient__in=named) | Q(actor__in=named) | Q(actor_name__icontains=word))
        return rows

    def role(self, entry: AccessEntry) -> str:
        return "Admin" if entry.as_admin else "Clinician"
