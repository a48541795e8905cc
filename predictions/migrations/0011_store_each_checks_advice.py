"""Until now a check stored the names of its rules, and its page worded them. It now stores the words.

The wording here is that of 0.1.0, so that each check goes on saying what it said.
It is marked, so that it stays in the translations.
"""

import math
from datetime import date, datetime, time
from typing import Any, NamedTuple

from django.db import migrations
from django.utils import timezone
from django.utils.translation import gettext_noop as _


class Step(NamedTuple):
    within_days: int
    action: str
    detail: str
    topic: str = ""  # of steps on one topic, only the most urgent was shown


LOW, BORDERLINE, RAISED, HIGH = range(4)
BAND_NAMES = {LOW: _("low"), BORDERLINE: _("borderline"), RAISED: _("raised"), HIGH: _("high")}
PREVENT_CUTS = {LOW: 0, BORDERLINE: 0.03, RAISED: 0.05, HIGH: 0.10}
BAND_EDGES = (0.02, 0.03, 0.05, 0.075, 0.10)
OLD_AGE = 75
TODAY, DAYS, WEEK, FORTNIGHT, MONTH, QUARTER, HALF_YEAR, YEAR = 0, 3, 7, 14, 30, 90, 180, 365

# A key is a rule of the band, a flag, or the band that a score gave. Of two steps due together, the earlier here leads.
STEPS: dict[str | int, Step] = {
    "pregnant_blood_pressure": Step(
        TODAY,
        _("Call your midwife or doctor now"),
        _(
            "High blood pressure in pregnancy needs a check straight away. Call emergency services if you have a bad headache, blurred sight, belly pain or trouble breathing."
        ),
        "pressure",
    ),
    "pregnant_with_condition": Step(
        TODAY,
        _("Call your midwife or doctor today, unless they know all this"),
        _(
            "Some health problems and medicines need extra care in pregnancy. Tell them about each one, and about any breathlessness or chest pain."
        ),
    ),
    "severe_blood_pressure": Step(
        TODAY,
        _("Measure again now. If it is still this high, call a doctor today"),
        _(
            "Sit still for a few minutes first. Blood pressure this high can harm your heart, brain and kidneys."
        ),
        "pressure",
    ),
    "extreme_pulse": Step(
        TODAY,
        _("Count your pulse again at rest. If it is the same, call a doctor today"),
        _(
            "Your pulse is very fast or very slow. Call emergency services if you feel faint, are short of breath or have chest pain."
        ),
    ),
    "very_low_blood_pressure": Step(
        TODAY,
        _("Measure again now. If it is still this low, call a doctor today"),
        _("Your blood pressure is very low. Call emergency services if you feel faint, cold or confused."),
        "pressure",
    ),
    "chest_pain": Step(
        DAYS,
        _("See a doctor in the next few days"),
        _(
            "Chest pain when you walk can mean that your heart is short of blood. Avoid hard exercise until then. Call emergency services if it comes at rest or lasts more than a few minutes."
        ),
        "chest",
    ),
    "very_high_diastolic": Step(
        DAYS,
        _("See a doctor in the next few days about your blood pressure"),
        _("The bottom number is very high. Measure it again at rest, and take both readings with you."),
        "pressure",
    ),
    "very_high_sugar": Step(
        DAYS,
        _("Talk to a doctor in the next few days about your blood sugar"),
        _("Your HbA1c is very high. Get help today if you are very thirsty, being sick or drowsy."),
        "sugar",
    ),
    "failing_kidneys": Step(
        WEEK,
        _("Talk to a doctor this week about your kidneys"),
        _(
            "Your test shows that they work much less well than they should. If you already have a kidney team, follow their plan."
        ),
        "kidneys",
    ),
    "severe_chest_pain": Step(
        WEEK,
        _("Tell a doctor this week about the severe chest pain you had"),
        _(
            "There is no need if a doctor has already looked into it. If it was in the last few days, call today."
        ),
        "chest",
    ),
    "much_raised_blood_pressure": Step(
        FORTNIGHT,
        _("See a doctor within two weeks about your blood pressure"),
        _("A reading this high often needs treatment. If you can, measure it at home each day until then."),
        "pressure",
    ),
    "very_high_cholesterol": Step(
        FORTNIGHT,
        _("See a doctor within two weeks about your cholesterol"),
        _(
            "A level this high often runs in families, and it can be treated. Close family may need a test too."
        ),
        "cholesterol",
    ),
    HIGH: Step(
        FORTNIGHT,
        _("See a doctor within two weeks"),
        _("Ask about your blood pressure and cholesterol, and whether treatment would lower your risk."),
    ),
    "possible_diabetes": Step(
        FORTNIGHT,
        _("Ask a doctor within two weeks for a diabetes test"),
        _("Your HbA1c is in the range for diabetes. A second test will tell for sure."),
        "sugar",
    ),
    "irregular_pulse": Step(
        FORTNIGHT,
        _("Ask within two weeks for a heart trace (ECG), if you have not had one"),
        _("An uneven pulse can raise the risk of stroke, and it can be treated."),
    ),
    "much_protein_in_urine": Step(
        FORTNIGHT,
        _("See a doctor within two weeks about your kidneys"),
        _("Your urine test shows a lot of protein. That can be a sign of kidney damage."),
        "kidneys",
    ),
    "underweight": Step(
        FORTNIGHT,
        _("See a doctor within two weeks about your weight"),
        _(
            "You are very light for your height. That can strain your heart, and a doctor can help find out why."
        ),
    ),
    "known_disease": Step(
        MONTH,
        _("Have your heart care reviewed within a month"),
        _(
            "Ask whether your blood pressure and cholesterol are on target. If you take medicines, keep taking them. They lower the chance of more harm."
        ),
    ),
    "kidney": Step(
        MONTH,
        _("See a doctor within a month about your kidneys"),
        _(
            "Ask for a repeat blood test and a urine test. Looking after your kidneys also protects your heart."
        ),
        "kidneys",
    ),
    "high_with_age": Step(
        MONTH,
        _("Book a check-up within a month"),
        _("Much of this risk comes with age. Ask whether any treatment would be worth it for you."),
    ),
    RAISED: Step(
        MONTH,
        _("Book a check-up within a month"),
        _("Ask about your blood pressure and cholesterol, and what would lower your risk most."),
    ),
    "high_blood_pressure": Step(
        MONTH,
        _("Have your blood pressure checked within a month"),
        _(
            "One high reading is not a diagnosis. If you can, measure it at home for a week and take the numbers with you."
        ),
        "pressure",
    ),
    "high_cholesterol": Step(
        MONTH,
        _("See a doctor within a month about your cholesterol"),
        _("It is high, and that can run in families. Treating it early does the most good."),
        "cholesterol",
    ),
    "smoking": Step(
        MONTH,
        _("Get help to stop smoking this month"),
        _("It is the best thing you can do for your heart. A pharmacist or doctor can make it much easier."),
    ),
    "protein_in_urine": Step(
        MONTH,
        _("Ask within a month for a repeat urine test"),
        _("Your test shows some protein. That can be an early sign of kidney strain."),
        "kidneys",
    ),
    "breathlessness": Step(
        MONTH,
        _("Tell a doctor within a month about being short of breath"),
        _("Go sooner if it is new or getting worse."),
    ),
    "diabetes": Step(
        QUARTER,
        _("Ask about your heart at a diabetes review within three months"),
        _(
            "Have your blood pressure, cholesterol and kidneys checked each year. If you take medicines, keep taking them."
        ),
        "sugar",
    ),
    "severe_obesity": Step(
        QUARTER,
        _("Ask a doctor or nurse within three months for help with your weight"),
        _("Your weight will strain your heart over the years. Even a small loss helps."),
    ),
    "thirty_year_risk": Step(
        HALF_YEAR,
        _("Talk to a doctor or nurse within six months"),
        _("Your risk builds up over 30 years. Small changes now do the most good."),
    ),
    BORDERLINE: Step(
        HALF_YEAR,
        _("Talk to a doctor or nurse within six months"),
        _("There is no rush. Ask what would keep your risk down, such as food, exercise or treatment."),
    ),
    "old_heart_age": Step(
        HALF_YEAR,
        _("Talk to a doctor or nurse within six months"),
        _(
            "Your ten-year risk is low because ten years is short. Your heart age shows that it is building up, so changes now do the most good."
        ),
    ),
    "no_score": Step(
        HALF_YEAR,
        _("Ask a doctor or nurse for a heart check within six months"),
        _("No score here fits your answers, so we cannot tell you that your risk is low."),
    ),
    LOW: Step(
        YEAR,
        _("Keep it up, and check again in a year"),
        _("Stay active, eat well and stay free of smoke. If you take any medicine, keep taking it."),
    ),
}
# These speak of risk in general, so they are shown only when they lead.
GENERAL = {*BAND_NAMES, "high_with_age", "thirty_year_risk", "old_heart_age", "no_score"}
# In pregnancy, whether to go on with a medicine is for the midwife or doctor whom the first step calls.
NOT_IN_PREGNANCY = {"known_disease", "diabetes"}

FLOORS = {
    "severe_blood_pressure": _(
        "Your blood pressure is very high: the top number is 180 or more, or the bottom 120 or more."
    ),
    "known_disease": _("You already have heart or artery disease."),
    "chest_pain": _("You get chest pain when you walk or hurry."),
    "very_high_cholesterol": _("Your cholesterol is over 8 mmol/L (309 mg/dL)."),
    "kidney": _("Your kidney function (eGFR) is under 60."),
    "high_blood_pressure": _(
        "Your blood pressure is high: the top number is 140 or more, or the bottom 90 or more."
    ),
    "smoking": _("You smoke."),
    "diabetes": _("You have diabetes."),
    "thirty_year_risk": _(
        "Your chance of a heart attack or stroke in the next 30 years is %(thirty_years)s."
    ),
}
SCORES = {
    "score2": _("The European SCORE2 guideline puts your ten-year risk in the %(band)s band."),
    "prevent": _("The US PREVENT guideline puts your ten-year risk in the %(band)s band."),
    "no_guideline": _(
        "We could not use a guideline score, so we used our own model. It puts your ten-year risk in the %(band)s band."
    ),
}
BY_TOTAL_RISK = _(
    "With heart failure counted too, your ten-year risk is %(total)s. That is in the raised band."
)
OVER_THE_SCORE = _("Your score alone would give a lower band. We always go by the most cautious sign.")

NOTES = {
    "low_blood_pressure": _("Your blood pressure is low. Call a doctor today if you feel dizzy or faint."),
    "family_history": _("Early heart disease in your family adds to your risk. Tell your doctor about it."),
    "unmeasured_blood_pressure": _(
        "You cannot feel high blood pressure. Have it measured when you are next at a pharmacy or clinic."
    ),
    "assumed_no_disease": _(
        "You left some past illnesses unknown. This result assumes that you have not had them."
    ),
}


def percent(risk: float) -> str:
    if any(risk < edge <= round(risk, 3) for edge in BAND_EDGES):
        return f"{math.floor(risk * 10_000) / 100:.2f}%"
    return f"{risk:.1%}"


class OldCheck:
    def __init__(self, record: Any) -> None:
        self.answers, self.result = record.inputs["answers"], record.result
        self.is_pending = record.state in ("queued", "running")
        self.reasons, self.flags = self.result["reasons"], self.result["flags"]
        self.band = max(self.reasons.values(), default=None)
        self.scored_by = next((rule for rule in SCORES if rule in self.reasons), None)

    def new_result(self) -> dict[str, Any]:
        steps = self.steps()
        advice = {
            "band": self.band,
            "band_is_at_least": self.band not in (None, HIGH) and not self.scored_by,
            "reasons": self.why(),
            "steps": [
                {
                    "action": {"text": step.action},
                    "deadline": None,
                    "explanation": [{"text": step.detail}],
                    "within_days": step.within_days,
                    "is_emergency": False,
                    "is_recheck": key in (LOW, "no_score"),
                }
                for key, step in steps
            ],
            "notes": [{"text": note} for flag, note in NOTES.items() if flag in self.flags],
            "risk_enhancers": [],
            "calcium_percentile": None,
            "may_reassure": self.band in (LOW, BORDERLINE)
            and all(step.within_days >= MONTH for _key, step in steps),
        }
        kept = {key: value for key, value in self.result.items() if key not in ("reasons", "flags")}
        derived = kept["derived"] | {"ldl": None}
        return kept | {"derived": derived, "advice": advice, "model_band": self.reasons.get("no_guideline")}

    def steps(self) -> list[tuple[str | int, Step]]:
        applying = {*self.reasons, *self.flags}
        if self.scored_by:
            by_score = self.reasons[self.scored_by]
            with_age = by_score == HIGH and self.answers["age"] >= OLD_AGE and len(self.reasons) == 1
            applying.add("high_with_age" if with_age else by_score)
        elif self.result["what_if"] and not self.is_pending:
            applying.add("no_score")
        if self.answers.get("pregnant") == "yes":
            applying -= NOT_IN_PREGNANCY
        by_topic: dict[str | int, tuple[str | int, Step]] = {}
        for key, step in sorted(STEPS.items(), key=lambda item: item[1].within_days):
            if key in applying:
                by_topic.setdefault(step.topic or key, (key, step))
        found = list(by_topic.values())
        return found[:1] + [(key, step) for key, step in found[1:] if key not in GENERAL]

    def why(self) -> list[dict[str, str]]:
        rules = sorted(self.reasons, key=lambda rule: -self.reasons[rule])
        if "severe_blood_pressure" in rules:
            rules.remove("high_blood_pressure")
        return [reason for rule in rules if (reason := self.because(rule))]

    def because(self, rule: str) -> dict[str, str] | None:
        if rule == "thirty_year_risk":
            return {"text": FLOORS[rule], "thirty_years": percent(self.score("prevent_ascvd_30y"))}
        if rule in FLOORS:
            return {"text": FLOORS[rule]}
        band = self.reasons[rule]
        if band != self.band:
            return {"text": OVER_THE_SCORE} if self.result["headline"] else None
        if rule == "prevent" and self.score("prevent_ascvd_10y") < PREVENT_CUTS[band]:
            return {"text": BY_TOTAL_RISK, "total": percent(self.score("prevent_cvd_10y"))}
        return {"text": SCORES[rule], "band": BAND_NAMES[band]}

    def score(self, name: str) -> float:
        return float(self.result["scores"][name]["value"])


def with_origins(record: Any, origins: dict[tuple[str, str], dict[str, str]]) -> dict[str, Any]:
    """Its inputs. `origins` gathers when each of the patient's readings was first measured and entered."""
    carried = {}
    for name, day in record.inputs["dated"].items():
        at = timezone.make_aware(datetime.combine(date.fromisoformat(day), time()))
        if name in record.inputs["carried"]:
            carried[name] = origins.get((name, day)) or {"at": at.isoformat(), "entered_at": at.isoformat()}
        else:
            at = record.occurred_at if timezone.localdate(record.occurred_at) == at.date() else at
            origins[name, day] = {"at": at.isoformat(), "entered_at": record.created_at.isoformat()}
    return {**record.inputs, "carried": carried}


def store_advice(apps: Any, schema_editor: Any) -> None:
    checks = apps.get_model("predictions", "Record").objects.filter(kind="form")
    for patient in list(checks.order_by().values_list("patient", flat=True).distinct()):
        origins: dict[tuple[str, str], dict[str, str]] = {}
        for record in checks.filter(patient=patient).order_by("created_at"):
            record.inputs, record.result = with_origins(record, origins), OldCheck(record).new_result()
            record.facts_are_stale = True
            record.save(update_fields=["inputs", "result", "facts_are_stale"])


class Migration(migrations.Migration):
    dependencies = [("predictions", "0010_fill_entered_by")]

    operations = [migrations.RunPython(store_advice)]
