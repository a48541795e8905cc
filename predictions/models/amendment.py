from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class Change(models.TextChoices):
    CORRECTED = "corrected", _("Corrected by %(name)s on %(when)s.")
    REVISED = (
        "revised",
        _("Updated on %(when)s, when %(name)s corrected or withdrew a reading that it had reused."),
    )
    WITHDRAWN = "withdrawn", _("Withdrawn by %(name)s on %(when)s.")


class Amendment(models.Model):
    """A clinician undid a mistake in a history. It holds nothing of what the entry said."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="amendments")
    record_id = models.UUIDField(help_text="Of the version that was replaced, or of what was removed.")
    kind = models.CharField(max_length=20, blank=True, help_text="Empty for an upload that gave no entry.")
    entered_at = models.DateTimeField()
    change = models.CharField(max_length=10, choices=Change)
    clinician_name = models.CharField(max_length=254)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-at"]

    def __str__(self) -> str:
        return f"Amendment {self.pk}"
