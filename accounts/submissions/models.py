"""Short-lived rows. None can be read without something that only the sender's browser has."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Expiring(models.Model):
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.pk)


class Submission(Expiring):
    """A form that is being acted on, or that was acted on lately."""

    id = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    sealed_reply = models.BinaryField(null=True)  # none while its view runs
    has_page = models.BooleanField(default=False)


class PageOwner(Expiring):
    """Whose pages carry a CSRF secret. Each sign-in gets a new secret, and this outlasts its session."""

    id = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")


class UnsentForm(Expiring):
    """What someone typed under a sign-in that had ended when they sent it."""

    id = models.UUIDField(primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    sealed_draft = models.BinaryField()

    def get_absolute_url(self) -> str:
        return reverse("unsent_form", args=[self.pk])


def delete_expired() -> None:
    for model in (Submission, PageOwner, UnsentForm):
        model.objects.filter(expires_at__lt=timezone.now()).delete()
