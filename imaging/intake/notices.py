"""Tells a sender who left the upload's page what became of it, in one banner for each outcome."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from imaging.models import Upload
from predictions.models import State

MOST_LISTED = 10


@dataclass(frozen=True)
class Outcome:
    of_one: str
    of_several: str
    dismissal: str = ""  # the button's words; none while something is still to come


DISMISS = _("Dismiss")
WAITING = Outcome(
    _("Your upload of %(day)s is waiting for you. Check what we found in it."),
    _("%(count)s uploads are waiting for you. Check what we found in them."),
)
BEING_READ = Outcome(_("Your upload of %(day)s is being read."), _("%(count)s uploads are being read."))
REPEATED = Outcome(
    _("Your upload of %(day)s held an exam that was already in the history."),
    _("%(count)s uploads held exams that were already in the history."),
    DISMISS,
)
PARTLY_USED = Outcome(
    _("Part of your upload of %(day)s could not be used. See why."),
    _("Parts of %(count)s uploads could not be used. See why."),
    DISMISS,
)
REFUSED = Outcome(
    _("Your upload of %(day)s could not be used. See why."),
    _("%(count)s uploads could not be used. See why."),
    DISMISS,
)
FAILED = Outcome(
    _("Your upload of %(day)s could not be used, through a fault of ours."),
    _("%(count)s uploads could not be used, through a fault of ours."),
    _("Dismiss, and remove the files"),  # which an admin could otherwise try again
)


@dataclass(frozen=True)
class Notice:
    outcome: Outcome
    uploads: list[Upload]

    @property
    def words(self) -> str:
        first, *others = self.uploads
        if others:
            return gettext(self.outcome.of_several) % {"count": len(self.uploads)}
        return gettext(self.outcome.of_one) % {"day": date_format(timezone.localdate(first.created_at))}

    @property
    def listed(self) -> list[Upload]:
        return self.uploads[:MOST_LISTED]

    @property
    def ids(self) -> str:
        """In one field, since a form may have only so many."""
        return " ".join(str(upload.pk) for upload in self.uploads)


def about(uploads: Iterable[Upload]) -> list[Notice]:
    """Takes those of `reports.without_result`."""
    alike = defaultdict(list)
    for upload in uploads:
        alike[outcome_of(upload)].append(upload)
    return [Notice(*each) for each in alike.items()]


def outcome_of(upload: Upload) -> Outcome:
    if upload.is_pending:
        return BEING_READ
    if upload.awaits_confirmation:  # type: ignore[attr-defined]
        return WAITING
    if upload.state == State.DONE:
        return PARTLY_USED if upload.exam_refusals else REPEATED
    return FAILED if upload.state == State.FAILED else REFUSED
