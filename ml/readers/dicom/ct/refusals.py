"""What the checks of a CT's tags, its pixels and its score all say."""

from ml.wording import gettext_noop as _
from ml.wording import sentences

ASK = _("Ask the hospital for the calcium-score series: a CT of the heart taken without contrast dye.")
CONTRAST = sentences(
    _("This CT scan was taken with contrast dye, which looks like calcium, so it can't be scored."), ASK
)
NOT_CHEST = sentences(_("This is a CT scan, but it doesn't seem to show the chest."), ASK)
NO_SLICES = sentences(_("This is a CT scan, but it has no slices across the chest."), ASK)
