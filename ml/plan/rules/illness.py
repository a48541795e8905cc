"""Symptoms, and the diseases of which a person has been told."""

from ml.band import Band
from ml.inputs.people import OTHER_ARTERY_DISEASES
from ml.plan.rules.rule import FEW_DAYS, FORTNIGHT, MONTH, WEEK, Action, Rule, Test
from ml.plan.types import Topic
from ml.wording import gettext_noop as _

UNEVEN_PULSE = Rule(
    ("irregular_pulse",),
    lambda p: p.has_any("irregular_pulse"),
    _("Your pulse is uneven."),
    _("Irregular pulse."),
    topic=Topic.FIBRILLATION,
    action=Action(
        FORTNIGHT,
        _("Ask for a heart trace (ECG), if you have not had one"),
        _("An uneven pulse can raise the risk of stroke, and it can be treated."),
        _("Record an ECG, if none explains the pulse"),
    ),
)
SYMPTOMS = (
    Rule(
        ("chest_pain_exertional",),
        lambda p: p.has_any("chest_pain_exertional"),
        _("You get chest pain when you walk or hurry."),
        _("Exertional chest pain."),
        topic=Topic.CHEST_PAIN,
        band=Band.RAISED,
        action=Action(
            FEW_DAYS,
            _("See a doctor about your chest pain"),
            _(
                "It can mean that your heart is short of blood. Avoid hard exercise until then. Call emergency services if it comes at rest or lasts more than a few minutes."
            ),
            _("Assess for angina"),
        ),
    ),
    Rule(
        ("chest_pain_severe_30min",),
        lambda p: p.has_any("chest_pain_severe_30min"),
        _("You have had severe chest pain for half an hour or more."),
        _("A past episode of severe chest pain for ≥30 minutes."),
        topic=Topic.CHEST_PAIN,
        action=Action(
            WEEK,
            _("Tell a doctor about the severe chest pain you had"),
            _(
                "There is no need if a doctor has already looked into it. If it was in the last few days, call today."
            ),
            _("Check that the episode of chest pain was investigated"),
        ),
    ),
    UNEVEN_PULSE,
    Rule(
        ("short_of_breath",),
        lambda p: p.has_any("short_of_breath") & ~p.pregnant,
        _("You get short of breath when you hurry."),
        _("Exertional breathlessness."),
        topic=Topic.BREATHLESSNESS,
        action=Action(
            MONTH,
            _("Tell a doctor about being short of breath"),
            _("Go sooner if it is new or getting worse."),
            _("Assess the breathlessness"),
        ),
    ),
)


def _diagnosis(inputs: tuple[str, ...], text: str, clinical_text: str, applies: Test | None = None) -> Rule:
    return Rule(
        inputs,
        applies or (lambda p: p.has_any(*inputs)),
        text,
        clinical_text,
        topic=Topic.KNOWN_DISEASE,
        band=Band.HIGH,
        action=Action(
            MONTH,
            _("Have your heart care reviewed"),
            _(
                "Ask whether your blood pressure and cholesterol are on target. Treatment lowers the chance of more harm."
            ),
            _("Routine review of secondary prevention"),
        ),
    )


HEART_ATTACK = _diagnosis(
    ("prior_heart_attack",), _("You have had a heart attack."), _("Previous infarction.")
)
CORONARY_DISEASE = _diagnosis(
    ("prior_angina", "prior_chd"),
    _("You have angina or coronary heart disease."),
    _("Known coronary disease."),
)
HEART_FAILURE = _diagnosis(("prior_heart_failure",), _("You have heart failure."), _("Heart failure."))
DIAGNOSES = (
    HEART_ATTACK,
    CORONARY_DISEASE,
    HEART_FAILURE,
    _diagnosis(
        OTHER_ARTERY_DISEASES,
        _("You have had a stroke, or have disease in another artery."),
        _("Stroke, TIA, peripheral artery disease or aortic aneurysm."),
    ),
    _diagnosis(
        ("prior_cvd",),
        _("You already have heart or artery disease."),
        _("Known cardiovascular disease."),
        lambda p: (
            p.has_any("prior_cvd")
            & ~p.has_coronary_disease
            & ~p.has_any("prior_heart_failure", "prior_stroke")
        ),
    ),
)
