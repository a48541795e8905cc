"""The opinion in words, for a clinician."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from imaging.mri.wording import PATTERNS, Result, is_abnormal, matches

PLACES = {
    "left_ventricle": _("Strongest on the left ventricle."),
    "right_ventricle": _("Strongest on the right ventricle."),
    "outside": _("Strongest outside the ventricles."),
    None: _("Nothing here spoke for this pattern."),
}


def panel(result: Result) -> dict[str, Any] | None:
    opinion = result.get("image_opinion")
    if not opinion or "unavailable" in opinion:
        return opinion
    top, measured = max(opinion["scores"], key=opinion["scores"].get), result["pattern"]
    return opinion | {
        "top": PATTERNS[top][0],
        "agrees": top == measured,
        "measured": measured and PATTERNS[measured][0],
        "misses_abnormal": top == "normal" and is_abnormal(result),
        "matches": matches(opinion["scores"]),
        "slices": [each | {"place": PLACES[each["strongest_on"]]} for each in opinion["slices"]],
    }
