"""How numbers are written, everywhere that a check is shown."""

import math

from django.utils.translation import gettext as _


def out_of_100(risk: float) -> int:
    return math.floor(risk * 100 + 0.5)


def people_in_words(risk: float) -> str:
    count = out_of_100(risk)
    return _("about %(count)s in 100") % {"count": count} if count else _("fewer than 1 in 100")


def whole_egfr(egfr: float) -> int:
    """Rounded down: 59.6 shown as 60 would hide that it is under the threshold for kidney disease."""
    return math.floor(egfr)
