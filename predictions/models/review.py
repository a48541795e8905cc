from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.wording import local_figures
from ml.inputs.catalogue import CATALOGUE
from ml.inputs.fields import Choice
from predictions.models.fields import ExactJSONField
from predictions.models.record import Record


class Verdict(models.TextChoices):
    AGREE = "agree", _("Agrees with this result")
    DISAGREE = "disagree", _("Disagrees with this result")
    MORE = "more", _("Asks for more information")


class Review(models.Model):
    """A clinician's opinion, kept beside the result. It is amended by adding another, never by editing."""

    BEFORE_CORRECTION = 0  # the version of a review that was made on the check which this one corrects

    record = models.ForeignKey(Record, models.CASCADE, related_name="reviews")
    version = models.PositiveIntegerField(default=1, help_text="Of the record, as its author saw it.")
    clinician = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reviews")
    clinician_name = models.CharField(max_length=254)  # outlives the clinician's account
    verdict = models.CharField(max_length=10, choices=Verdict)
    note = models.TextField(blank=True)
    right_values = ExactJSONField(default=dict, help_text="By the catalogue's names, in its standard units.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"Review of {self.record_id}"

    @property
    def is_of_current_version(self) -> bool:
        return self.version == self.record.version

    @property
    def in_words(self) -> str:
        """Its author, verdict and right values, wherever it is shown or exported."""
        verdict = f"{self.clinician_name}: {self.get_verdict_display()}"
        if not self.is_of_current_version:
            verdict = gettext("%(verdict)s (said of an earlier version)") % {"verdict": verdict}
        return ". ".join([verdict, *(_right_value(*each) for each in self.right_values.items())])


class SeenVersion(models.Model):
    """The last version of a record that a clinician has dealt with. Any other awaits them."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="seen_versions", db_index=False)
    clinician = models.ForeignKey(User, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "clinician"], name="one_seen_version_each")]

    def __str__(self) -> str:
        return f"Seen version of {self.record_id}"


def _right_value(name: str, value: float | str) -> str:
    declared = CATALOGUE[name]
    if isinstance(declared, Choice):
        written = gettext(declared.options[str(value)])
    else:
        written = f"{local_figures(f'{value:g}')} {gettext(declared.units[0].label)}"
    return gettext("%(label)s, put right: %(value)s") % {"label": gettext(declared.label), "value": written}
