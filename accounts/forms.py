"""allauth's forms, with our own questions and rules."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import (
    get_default_password_validators,
    password_validators_help_text_html,
)
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.recovery import RevokeAccessOnNewPassword
from accounts.time_zones import zone_names


class SignupForm(allauth_forms.SignupForm):
    name = forms.CharField(
        label=_("Your name (optional)"),
        help_text=_("A clinician sees it if you share with them."),
        max_length=150,
        required=False,
        widget=forms.TextInput({"autocomplete": "name"}),
    )
    consent = forms.BooleanField(
        label=_("I agree that this site may store and use my health data, as the privacy page describes"),
        error_messages={"required": _("Tick the box to agree. We cannot keep your results without it.")},
    )
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-browser-zone": True}))
    field_order = ["email", "name", "password1", "password2", "consent"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        rules = [
            each
            for each in get_default_password_validators()
            if not isinstance(each, RevokeAccessOnNewPassword)
        ]
        self.fields["password1"].help_text = password_validators_help_text_html(rules)

    def clean_email(self) -> str:
        """Only a site that waits for an emailed code can hide that an address is taken."""
        email: str = super().clean_email()
        if self.account_already_exists and not settings.VERIFY_EMAIL_AT_SIGN_IN:
            raise get_adapter().validation_error("email_taken")
        return email

    def signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        if self.cleaned_data["time_zone"] in zone_names():
            user.time_zone = self.cleaned_data["time_zone"]
        user.consented_at = timezone.now()
        user.save()


class ResetPasswordForm(allauth_forms.ResetPasswordForm):
    users: list[User]

    def clean_email(self) -> str:
        """allauth would also send the link to an address that its account never confirmed."""
        email: str = super().clean_email()
        self.users = [user for user in self.users if user.email == email.lower()]
        return email
