from ml.refusal import Refusal
from ml.wording import Message
from ml.wording import gettext_noop as _

ASK = _("Ask the clinic for the ECG machine's own file, or for a PDF of its standard printout.")
UNKNOWN_LEADS = _("We can't tell which trace is which lead.")
UNKNOWN_SPEED = _("We can't tell its paper speed.")


def unreadable(why: str | Message) -> Refusal:
    return Refusal(_("The PDF shows an ECG that we can't measure for certain."), why, ASK)
