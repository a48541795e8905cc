"""A marking's scores in words: for the patient, for the history, and for a clinician."""

from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.reading.advice import Advice
from ml.band import Band
from ml.ct.grades import whole
from predictions.records.kinds import Condition

Scores = dict[str, Any]

SITES = {  # in the order of the viewer's pens: the short name that it writes, and the full one
    "lm": (gettext_lazy("LM"), gettext_lazy("Left main")),
    "lad": (gettext_lazy("LAD"), gettext_lazy("Left anterior descending")),
    "lcx": (gettext_lazy("LCx"), gettext_lazy("Left circumflex")),
    "rca": (gettext_lazy("RCA"), gettext_lazy("Right coronary")),
    "valve": (gettext_lazy("AV"), gettext_lazy("Aortic valve")),
}
AMOUNTS = (  # by CAC-DRS level
    gettext_lazy("No calcium was found in the heart's arteries. Soft deposits don't show on this scan."),
    gettext_lazy("There is a small amount of calcium in the heart's arteries."),
    gettext_lazy("There is a medium amount of calcium in the heart's arteries."),
    gettext_lazy("There is a large amount of calcium in the heart's arteries."),
)
ADVICE = {
    Band.HIGH: Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("This scan shows a lot of calcium"),
        gettext_lazy("See your doctor within two weeks, and show them this page."),
    ),
    Band.RAISED: Advice(
        gettext_lazy("See a doctor"),
        gettext_lazy("This scan shows calcium to talk over with a doctor"),
        gettext_lazy("See your doctor within a month, and show them this page."),
    ),
    Band.BORDERLINE: Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This scan shows some calcium"),
        gettext_lazy("Show this page to your doctor at your next visit."),
    ),
    Band.LOW: Advice(
        gettext_lazy("No calcium found"),
        gettext_lazy("No calcium was found in the parts that were checked"),
        gettext_lazy("Keep up healthy habits and any medicines, and see a doctor about any symptoms."),
    ),
}
STANDINGS = {
    "below": gettext_lazy("below the threshold for severe stenosis (%(thresholds)s)"),
    "between": gettext_lazy("between the thresholds for severe stenosis (%(thresholds)s), with sex unknown"),
    "above": gettext_lazy("at or above the threshold for severe stenosis (%(thresholds)s)"),
}
CAVEATS = {
    "short": gettext_lazy("The scan is short, and may miss calcium."),
    "grainy": gettext_lazy("The scan is grainy, so the score may be wrong."),
    "dye": gettext_lazy("There may be contrast dye, so the score may be too high."),
}
NONE_IN_PART = Advice(
    gettext_lazy("None in the part scanned"),
    gettext_lazy("No calcium was found, but the scan may not cover the whole heart"),
    gettext_lazy("Ask your doctor whether the scan covered enough, and see them about any symptoms."),
)
THRESHOLDS = {"female": gettext_lazy("%(score)s in women"), "male": gettext_lazy("%(score)s in men")}


def figure(value: float) -> str:
    return number_format(f"{value:.0f}", force_grouping=True)


def advice(band: Band, caveats: list[str]) -> Advice:
    return NONE_IN_PART if band == Band.LOW and "short" in caveats else ADVICE[band]


def qualified(words: str, caveats: list[str]) -> str:
    return " ".join([words, *(str(CAVEATS[name]) for name in caveats)])


def points(scores: Scores) -> list[str]:
    coronary, valve = scores["coronary"], scores["valve"]
    found = [str(AMOUNTS[coronary["level"]]) if coronary else _("The heart's arteries were not assessed.")]
    if coronary and coronary["level"]:
        found.append(
            _(
                "It is a sign of deposits that have built up over years. Treatment can lower the risk that they bring."
            )
        )
    if not valve:
        found.append(_("The aortic valve, the heart's main outlet, was not assessed."))
    elif not valve["agatston"]:
        found.append(_("No calcium was found in the aortic valve, the heart's main outlet."))
    elif valve["standing"] == "below":
        found.append(
            _(
                "There is calcium in the aortic valve, the heart's main outlet. Ask if you need a heart ultrasound."
            )
        )
    else:
        found.append(
            _(
                "There is a lot of calcium in the aortic valve, the heart's main outlet. It may be narrowed. "
                "A heart ultrasound can tell."
            )
        )
    return found


def table(scores: Scores) -> dict[str, Any]:
    def row(name: Any, score: dict[str, float]) -> dict[str, Any]:
        return {
            "name": name,
            "agatston": figure(whole(score["agatston"])),
            "volume": figure(score["volume_mm3"]),
        }

    coronary, valve = scores["coronary"], scores["valve"]
    arteries = [site for site in SITES if coronary and site in coronary["arteries"]]
    return {
        "arteries": [row("{1} ({0})".format(*SITES[site]), coronary["arteries"][site]) for site in arteries],
        "total": coronary and row(_("All four arteries"), coronary) | {"category": coronary["category"]},
        "valve": valve and row(SITES["valve"][1], valve) | {"standing": _standing(valve)},
    }


def _standing(valve: Scores) -> str:
    limits = (THRESHOLDS[sex] % {"score": figure(score)} for sex, score in valve["thresholds"].items())
    return STANDINGS[valve["standing"]] % {"thresholds": ", ".join(limits)}


def summary(scores: Scores | None) -> str:
    if not scores:
        return _("Awaits a clinician, who marks the calcium. There is no score yet.")
    lines = {"coronary": _("Artery calcium score %(score)s."), "valve": _("Valve calcium score %(score)s.")}
    return " ".join(
        line % {"score": figure(scores[part]["agatston"])} for part, line in lines.items() if scores[part]
    )


def evidence(scores: Scores) -> dict[Condition, str]:
    found = {}
    if coronary := scores["coronary"]:
        found[Condition.CORONARY] = _(
            "Agatston score %(score)s, CAC-DRS %(category)s. Non-calcified plaque and stenosis are not shown."
        ) % {"score": figure(coronary["agatston"]), "category": coronary["category"]}
    if valve := scores["valve"]:
        found[Condition.VALVE] = _(
            "Aortic valve Agatston score %(score)s, %(standing)s. Leaks and other valves are not shown."
        ) % {"score": figure(valve["agatston"]), "standing": _standing(valve)}
    return found
