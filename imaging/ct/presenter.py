"""A marking's scores in words: for the patient, for the history, and for a clinician."""

from dataclasses import dataclass

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.reading.advice import Advice
from ml.band import Band
from ml.ct.agatston import ARTERIES, VALVE, Score
from ml.ct.grades import CalciumScores, Caveat, CoronaryScore, ValveScore, rounded
from predictions.records.kinds import Condition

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
LEAST_AMOUNTS = (
    gettext_lazy("No calcium was found in the part of the heart's arteries that was scanned."),
    gettext_lazy("There is at least a small amount of calcium in the heart's arteries."),
    gettext_lazy("There is at least a medium amount of calcium in the heart's arteries."),
    AMOUNTS[-1],
)
ADVICE = {
    Band.HIGH: Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("This scan shows a lot of calcium"),
        gettext_lazy("See your doctor within two weeks, and show them this page."),
        gettext_lazy("Severe calcification"),
    ),
    Band.RAISED: Advice(
        gettext_lazy("See a doctor"),
        gettext_lazy("This scan shows calcium to talk over with a doctor"),
        gettext_lazy("See your doctor within a month, and show them this page."),
        gettext_lazy("Significant calcification"),
    ),
    Band.BORDERLINE: Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This scan shows some calcium"),
        gettext_lazy("Show this page to your doctor at your next visit."),
        gettext_lazy("Mild calcification"),
    ),
    Band.LOW: Advice(
        gettext_lazy("No calcium found"),
        gettext_lazy("No calcium was found in the parts that were checked"),
        gettext_lazy("Keep up healthy habits and any medicines, and see a doctor about any symptoms."),
        gettext_lazy("No calcification"),
    ),
}
STANDINGS = {
    "below": gettext_lazy("below the threshold for severe stenosis (%(thresholds)s)"),
    "between": gettext_lazy("between the thresholds for severe stenosis (%(thresholds)s), with sex unknown"),
    "above": gettext_lazy("at or above the threshold for severe stenosis (%(thresholds)s)"),
}
NOT_REACHED = gettext_lazy("not known to reach the threshold for severe stenosis (%(thresholds)s)")
CAVEATS = {
    "short": gettext_lazy("The scan may not cover the whole heart, so it may miss calcium."),
    "grainy": gettext_lazy("The scan is grainy, so the score may be wrong."),
    "dye": gettext_lazy("There may be contrast dye, so the score may be too high."),
}
NONE_IN_PART = Advice(
    gettext_lazy("None in the part scanned"),
    gettext_lazy("No calcium was found, but the scan may not cover the whole heart"),
    gettext_lazy("Ask your doctor whether the scan covered enough, and see them about any symptoms."),
    gettext_lazy("No calcification; incomplete coverage"),
)
THRESHOLDS = {"female": gettext_lazy("%(score)s in women"), "male": gettext_lazy("%(score)s in men")}
NOT_MARKED = gettext_lazy("Awaits a clinician, who marks the calcium. There is no score yet.")


@dataclass(frozen=True)
class ScoreRow:
    name: str
    agatston: str
    volume: str
    meaning: str


@dataclass(frozen=True)
class CtPresenter:
    scores: CalciumScores
    caveats: tuple[Caveat, ...] = ()

    def advice(self) -> Advice:
        if (band := self.scores.band) is None:
            return NONE_IN_PART
        advice = ADVICE[band]
        if not self.scores.at_least or band == Band.HIGH:
            return advice
        return advice._replace(
            headline=_("This scan shows calcium, and there may be more in the part that it missed"),
            next_step=" ".join([str(advice.next_step), _("Ask if you need a scan of the whole heart.")]),
            clinical_tag=_("%(amount)s at least; incomplete coverage") % {"amount": advice.clinical_tag},
        )

    def points(self) -> list[str]:
        """Why the headline says what it does."""
        return [*_artery_points(self.scores), _valve_point(self.scores)]

    def artery_rows(self) -> list[ScoreRow]:
        if not (coronary := self.scores.coronary):
            return []
        return [self._row("{1} ({0})".format(*SITES[site]), coronary.arteries[site]) for site in ARTERIES]

    def total_rows(self) -> list[ScoreRow]:
        rows = []
        if coronary := self.scores.coronary:
            category = _("CAC-DRS %(category)s") % {"category": self._bounded(coronary.category)}
            rows.append(self._row(_("All four arteries"), coronary, category))
        if valve := self.scores.valve:
            rows.append(self._row(str(SITES[VALVE][1]), valve, self._standing(valve)))
        return rows

    def summary(self) -> str:
        lines = (
            (self.scores.coronary, _("Artery calcium score %(score)s.")),
            (self.scores.valve, _("Valve calcium score %(score)s.")),
        )
        return self.with_caveats(
            *(line % {"score": self._figure(part.agatston)} for part, line in lines if part)
        )

    def evidence(self) -> dict[Condition, str]:
        found = {}
        if coronary := self.scores.coronary:
            found[Condition.CORONARY] = _(
                "Agatston score %(score)s, CAC-DRS %(category)s. Non-calcified plaque and stenosis are not shown."
            ) % {"score": self._figure(coronary.agatston), "category": self._bounded(coronary.category)}
        if valve := self.scores.valve:
            found[Condition.VALVE] = _(
                "Aortic valve Agatston score %(score)s, %(standing)s. Leaks and other valves are not shown."
            ) % {"score": self._figure(valve.agatston), "standing": self._standing(valve)}
        return {condition: self.with_caveats(words) for condition, words in found.items()}

    def with_caveats(self, *sentences: str) -> str:
        return " ".join([*sentences, *(str(CAVEATS[name]) for name in self.caveats)])

    def _row(self, name: str, score: Score | CoronaryScore | ValveScore, meaning: str = "") -> ScoreRow:
        return ScoreRow(name, self._figure(rounded(score.agatston)), self._figure(score.volume_mm3), meaning)

    def _standing(self, valve: ValveScore) -> str:
        limits = (THRESHOLDS[sex] % {"score": _whole(score)} for sex, score in valve.thresholds.items())
        words = (
            NOT_REACHED if self.scores.at_least and valve.standing != "above" else STANDINGS[valve.standing]
        )
        return words % {"thresholds": ", ".join(limits)}

    def _figure(self, value: float) -> str:
        return self._bounded(_whole(value))

    def _bounded(self, amount: str) -> str:
        return _("at least %(amount)s") % {"amount": amount} if self.scores.at_least else amount


def _artery_points(scores: CalciumScores) -> list[str]:
    if (coronary := scores.coronary) is None:
        return [_("The heart's arteries were not assessed.")]
    meaning = _(
        "It is a sign of deposits that have built up over years. Treatment can lower the risk that they bring."
    )
    amounts = LEAST_AMOUNTS if scores.at_least else AMOUNTS
    return [str(amounts[coronary.level]), *([meaning] if coronary.level else [])]


def _valve_point(scores: CalciumScores) -> str:
    if (valve := scores.valve) is None:
        return _("The aortic valve, the heart's main outlet, was not assessed.")
    if not valve.agatston and scores.at_least:
        return _(
            "No calcium was found in the aortic valve, the heart's main outlet, as far as it was scanned."
        )
    if not valve.agatston:
        return _("No calcium was found in the aortic valve, the heart's main outlet.")
    if valve.standing == "below":
        return _(
            "There is calcium in the aortic valve, the heart's main outlet. Ask if you need a heart ultrasound."
        )
    return _(
        "There is a lot of calcium in the aortic valve, the heart's main outlet. It may be narrowed. "
        "A heart ultrasound can tell."
    )


def _whole(value: float) -> str:
    return number_format(f"{value:.0f}", force_grouping=True)
