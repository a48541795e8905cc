"""Inputs that a person copies from a report, and the history that bears on treatment."""

from dataclasses import replace

from ml.inputs import units
from ml.inputs.fields import Choice, Quantity, yes_no
from ml.wording import gettext_noop as _

LIPIDS_AND_MARKERS = (
    Quantity(
        name="ldl",
        label=_("LDL cholesterol"),
        question=_("LDL (“bad”) cholesterol"),
        hint=_("If you leave this empty, we work it out from total cholesterol, HDL and triglycerides."),
        units=units.CHOLESTEROL,
        low=10,
        high=900,
        loinc=("2089-1", "13457-7", "18262-6", "96259-7", "22748-8", "39469-2"),
        aliases=("ldl-c",),
    ),
    Quantity(
        name="triglycerides",
        label=_("Triglycerides"),
        units=(units.TRIGLYCERIDES_MG, units.TRIGLYCERIDES_MMOL),
        low=15,
        high=10_000,
        loinc=("2571-8", "14927-8"),
    ),
    Quantity(
        name="apob",
        label=_("Apolipoprotein B"),
        question=_("ApoB (apolipoprotein B)"),
        units=(units.APOB_MG, units.APOB_G),
        low=10,
        high=500,
        loinc=("1884-6",),
    ),
    Quantity(
        name="lpa",
        label=_("Lipoprotein(a)"),
        question=_("Lp(a), or lipoprotein(a)"),
        units=(units.LPA_NMOL, units.LPA_MG),
        low=0,
        high=1500,
        loinc=("43583-4", "10835-7"),
        unit_must_be_named=True,
    ),
    Quantity(
        name="hs_crp",
        label=_("High-sensitivity CRP"),
        hint=_("Often written hs-CRP. Leave it empty if you were ill when it was taken."),
        units=(units.CRP_MG_L, units.CRP_MG_DL),
        low=0,
        high=500,
        loinc=("30522-7",),
    ),
)

HEART_TESTS: tuple[Quantity | Choice, ...] = (
    Quantity(
        name="calcium_score",
        label=_("Coronary calcium score"),
        hint=_("The total Agatston score on the report of a heart CT."),
        units=(units.AGATSTON,),
        low=0,
        high=20_000,
    ),
    Quantity(
        name="lvef",
        label=_("Ejection fraction"),
        hint=_("Often written LVEF or EF, on the report of a heart ultrasound or MRI."),
        units=(units.PERCENT,),
        low=5,
        high=95,
        loinc=("10230-1",),
    ),
    yes_no(
        "atrial_fibrillation",
        _("Atrial fibrillation"),
        _("Has a doctor told you that you have atrial fibrillation (AF)?"),
    ),
    Choice(
        name="valve_grade",
        label=_("Valve disease"),
        question=_("Does a report say that a heart valve is narrow or leaks?"),
        hint=_("If it names more than one valve, choose the worst."),
        options={"none": _("No"), "mild": _("Mild"), "moderate": _("Moderate"), "severe": _("Severe")},
        spellings={"trace": "none", "trivial": "none"},
    ),
)

HEART_HISTORY: tuple[Quantity | Choice, ...] = (
    yes_no(
        "aortic_aneurysm", _("Aortic aneurysm"), _("A swelling of the main artery in your belly (aneurysm)")
    ),
    Quantity(
        name="years_since_first_event",
        label=_("Years since artery disease was first found"),
        hint=_("Count from your first heart attack, angina, stroke or other artery disease."),
        units=(units.YEARS,),
        low=0,
        high=100,
    ),
    yes_no("pacemaker", _("Pacemaker"), _("Do you have a pacemaker or an implanted defibrillator?")),
    yes_no(
        "antithrombotic",
        _("Medicine against clots"),
        _("Do you take aspirin every day, or any other medicine against clots?"),
    ),
    yes_no(
        "anticoagulant",
        _("Anticoagulant"),
        _("Do you take a blood thinner (anticoagulant)?"),
        _("Such as apixaban, rivaroxaban or warfarin. Aspirin does not count."),
    ),
    yes_no(
        "family_heart_attack",
        _("Heart attack in the family"),
        _("Did a parent, brother, sister or child have a heart attack, at any age?"),
    ),
)

RISK_ENHANCERS = (
    replace(
        yes_no(
            "familial_hypercholesterolaemia",
            _("Inherited high cholesterol"),
            _("Has a doctor told you that you have inherited high cholesterol (FH)?"),
        ),
        aliases=("familial hypercholesterolemia",),
    ),
    yes_no(
        "diabetes_organ_damage",
        _("Damage from diabetes"),
        _("Has diabetes harmed your eyes, nerves or kidneys?"),
    ),
    yes_no(
        "inflammatory_disease",
        _("Long-term inflammatory disease"),
        _("Do you have rheumatoid arthritis, lupus, psoriasis or a disease like them?"),
    ),
    yes_no("hiv", _("HIV"), _("Do you have HIV?")),
    yes_no(
        "south_asian_ancestry",
        _("South Asian or Filipino ancestry"),
        _("Is your family from South Asia or the Philippines?"),
    ),
    yes_no(
        "pregnancy_complication",
        _("Past problem in pregnancy"),
        _(
            "In a past pregnancy, did you have pre-eclampsia, high blood pressure, diabetes or an early birth?"
        ),
    ),
    yes_no("early_menopause", _("Early menopause"), _("Did you reach the menopause before 40?")),
)
