"""What a band means, in one sentence for a patient."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ml.band import Band
from ml.plan.single_check import Advice
from ml.plan.types import Plan

# They name no outcome, since a band can come from a guideline, from our model of deaths, or from a finding.
MEANINGS = {
    Band.LOW: _("From what we know, your heart risk over the next ten years is low."),
    Band.BORDERLINE: _("Something adds to your heart risk. Acting now can keep it down."),
    Band.RAISED: _("Your heart risk is high enough to act on. It can often be lowered."),
    Band.HIGH: _("Your heart risk is high. Treatment and habits can often lower it."),
}


def band_meaning(advice: Advice | Plan) -> str:
    if (band := advice.band) is None:
        return ""
    if advice.band_is_at_least:
        return gettext("No risk score applies to what we know, so it may be higher.")
    if band == Band.LOW and not advice.may_reassure:
        return gettext(
            "Your ten-year risk looks low, but it leaves things out. Your next step still matters."
        )
    return str(MEANINGS[band])
