"""A check's risks in words: the two that lead its page, and the tables of guideline scores."""

from dataclasses import dataclass, field, replace

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from accounts.wording import say
from ml.estimate import PersonEstimate
from ml.risk.assessment import HEADLINES, Assessment
from ml.risk.explain import MEASUREMENTS
from predictions.check import labels, numbers
from predictions.plan.scores import CLINICAL_NAMES, HEART_ATTACK_OR_STROKE, PLAIN_NAMES, percent

TEST_OF = {name: test for test, names in MEASUREMENTS.items() for name in names}


@dataclass(frozen=True)
class Risk:
    label: str
    value: float | None = None
    remarks: list[str] = field(default_factory=list)  # why it is withheld, or how to read it
    counts: str = ""
    source: str = ""

    @property
    def percent(self) -> str:
        return "" if self.value is None else percent(self.value)

    @property
    def people(self) -> int:
        return numbers.out_of_100(self.value or 0)

    @property
    def how_many(self) -> str:
        return numbers.people_in_words(self.value or 0)

    @property
    def in_words(self) -> str:
        sentence = _("Of people with answers like yours, %(how_many)s %(counts)s")
        return sentence % {"how_many": self.how_many, "counts": self.counts}


@dataclass(frozen=True)
class PreventRow:
    label: str
    ten: str  # empty where withheld
    thirty: str


@dataclass(frozen=True)
class PreventTable:
    rows: list[PreventRow]
    remarks: list[str]


def remarks_on(estimate: PersonEstimate) -> list[str]:
    return [say(remark) for remark in estimate.remarks]


def heart_attack_or_stroke(assessment: Assessment) -> Risk:
    if not (name := assessment.headline):
        return Risk(str(HEART_ATTACK_OR_STROKE), remarks=_why_no_guideline(assessment))
    label, counts, source = map(str, PLAIN_NAMES[name])
    if (score2 := assessment.scores.get("score2_10y")) and score2.needs:
        offer = _("With %(needs)s, we could use your own region's guideline.")
        source += " " + offer % {"needs": needs_in_words(score2.needs)}
    risk = _risk(assessment.scores[name], label, counts, source)
    if "mesa_chd_10y" in assessment.scores:
        risk.remarks.append(_("This number does not count your calcium score."))
    return risk


def heart_death(assessment: Assessment) -> Risk:
    label, counts, source = map(str, PLAIN_NAMES["heart_death_10y"])
    if assessment.heart_death is None:
        return Risk(label)
    return _risk(assessment.heart_death, label, counts, source)


def clinical_risks(assessment: Assessment) -> list[Risk]:
    """The two that lead the patient's page, under their scores' names. With no headline, the tables say why."""
    name = assessment.headline
    risks = [_risk(assessment.scores[name], str(CLINICAL_NAMES[name]))] if name else []
    return [*risks, replace(heart_death(assessment), label=str(CLINICAL_NAMES["heart_death_10y"]))]


def coronary_event(assessment: Assessment) -> Risk | None:
    """For someone who gave a calcium score."""
    estimate = assessment.scores.get("mesa_chd_10y")
    return _risk(estimate, *map(str, PLAIN_NAMES["mesa_chd_10y"])) if estimate else None


def prevent_table(assessment: Assessment) -> PreventTable | None:
    if "prevent_cvd_10y" not in assessment.scores:
        return None
    rows = [
        PreventRow(str(label), *(risk.percent for risk in _prevent(assessment, outcome)))
        for outcome, label in labels.PREVENT_OUTCOMES.items()
    ]
    remarks = _prevent_remarks(assessment, "ascvd")  # all but heart failure share its limits
    only_heart_failure = [
        _("Heart failure: %(why)s") % {"why": why}
        for why in _prevent_remarks(assessment, "heart_failure")
        if why not in remarks
    ]
    return PreventTable(rows, remarks + only_heart_failure)


def other_scores(assessment: Assessment) -> list[Risk]:
    return [
        _risk(assessment.scores[name], str(label), str(counts))
        for name, (label, counts) in labels.OTHER_SCORES.items()
        if name in assessment.scores
    ]


def _risk(estimate: PersonEstimate, label: str = "", counts: str = "", source: str = "") -> Risk:
    return Risk(label, estimate.value, remarks_on(estimate), counts, source)


def _prevent(assessment: Assessment, outcome: str) -> list[Risk]:
    return [_risk(assessment.scores[f"prevent_{outcome}_{years}y"]) for years in (10, 30)]


def _prevent_remarks(assessment: Assessment, outcome: str) -> list[str]:
    ten, thirty = _prevent(assessment, outcome)
    later = [_("30 years: %(why)s") % {"why": why} for why in thirty.remarks if why not in ten.remarks]
    return ten.remarks + later


def _why_no_guideline(assessment: Assessment) -> list[str]:
    offered = [assessment.scores[name] for name in HEADLINES if name in assessment.scores]
    if not offered:
        return [_("This site does not offer a score for this.")]
    if needs := next((score.needs for score in offered if score.needs), None):
        return [_("To give this number we need %(needs)s.") % {"needs": needs_in_words(needs)}]
    return [_("No guideline score fits you."), *remarks_on(offered[-1])]


def needs_in_words(needs: list[str]) -> str:
    named = (labels.ANSWERS_NEEDED.get(name) or labels.TESTS[TEST_OF[name]] for name in needs)
    return str(get_text_list(list(dict.fromkeys(map(str, named))), _("and")))
