import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User


class Reminders(models.Model):
    """What a person has asked to be reminded of. Until they have chosen, they have no row."""

    CHOICES = ("of_steps", "of_guided_week", "of_yearly_check")

    patient = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="reminders")
    of_steps = models.BooleanField(_("When a step in my plan falls due"), default=False)
    of_guided_week = models.BooleanField(_("Each day of a guided week"), default=False)
    of_yearly_check = models.BooleanField(_("When my heart check is a year old"), default=False)
    site_url = models.CharField(max_length=300, help_text="For links, on a site with no address of its own.")
    stop_key = models.UUIDField(default=uuid.uuid4, unique=True, help_text="Whoever has it can stop them.")
    last_sent_on = models.DateField(null=True)
    next_look_at = models.DateTimeField(default=timezone.now, db_index=True)
    claimed_until = models.DateTimeField(
        default=timezone.now, help_text="A worker is seeing to it till then."
    )

    def __str__(self) -> str:
        return f"Reminders of {self.pk}"
