"""The order of the questions, and which of them go together."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from ml.inputs.catalogue import PRIOR_DISEASES
from ml.plan.history import OUTDATED_BY

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Section:
    title: "StrOrPromise"
    intro: "StrOrPromise"
    names: tuple[str, ...]
    folds: tuple["Section", ...] = ()  # questions that most people can skip, each set behind one line


SECTIONS = (
    Section(
        _("About you"),
        _("We need your age, sex, height, weight, smoking and diabetes. Everything else is optional."),
        (
            "country",
            "age",
            "sex",
            "pregnant",
            "height_cm",
            "weight_kg",
            "smoking",
            "diabetes",
            "diabetes_type_1",
            "age_at_diabetes_diagnosis",
            "diabetes_organ_damage",
        ),
    ),
    Section(
        _("Blood pressure and body"),
        _("Leave a box empty if you don't know. We will not count that against you."),
        ("systolic_bp", "diastolic_bp", "told_high_bp", "pulse", "irregular_pulse", "waist_cm"),
    ),
    Section(
        _("Past illness"),
        _("Has a doctor ever told you that you had any of these?"),
        (*PRIOR_DISEASES, "other_artery_disease"),
        (
            Section(
                _("More about your heart and arteries"),
                "",
                (
                    "years_since_first_event",
                    "atrial_fibrillation",
                    "pacemaker",
                    "aortic_aneurysm",
                    "familial_hypercholesterolaemia",
                ),
            ),
        ),
    ),
    Section(
        _("How you feel"),
        "",
        (
            "short_of_breath",
            "chest_pain_ever",
            "chest_pain_exertional",
            "chest_pain_severe_30min",
            "self_rated_health",
        ),
    ),
    Section(
        _("Medicines"),
        _("If you keep a list of medicines here, it has filled these in."),
        ("bp_medication", "cholesterol_medication", "statin"),
        (Section(_("Aspirin and blood thinners"), "", ("antithrombotic", "anticoagulant")),),
    ),
    Section(
        _("Test results"),
        _("You do not need a blood test to get a result. Leave a box empty if you don't know."),
        ("total_cholesterol", "hdl", "hba1c", "creatinine", "egfr", "uacr"),
        (
            Section(
                _("More blood tests: LDL, triglycerides, ApoB, Lp(a), hs-CRP"),
                "",
                ("ldl", "triglycerides", "apob", "lpa", "hs_crp"),
            ),
            Section(
                _("Heart scans: calcium score, ejection fraction, valves"),
                _("Copy these only from your latest report. They take the place of any earlier result."),
                ("calcium_score", "lvef", "valve_grade"),
            ),
        ),
    ),
    Section(
        _("Family and background"),
        "",
        ("family_history", "sdi_decile", "race_ethnicity"),
        (
            Section(
                _("Other things that can add to your risk"),
                "",
                (
                    "family_heart_attack",
                    "south_asian_ancestry",
                    "inflammatory_disease",
                    "hiv",
                    "pregnancy_complication",
                    "early_menopause",
                ),
            ),
        ),
    ),
)
ASKED = tuple(name for section in SECTIONS for part in (section, *section.folds) for name in part.names)

# Each is asked only after the answer named. check.css hides it until then.
ONLY_AFTER = {
    "pregnant": ("sex", "female"),
    "pregnancy_complication": ("sex", "female"),
    "early_menopause": ("sex", "female"),
    "diabetes_organ_damage": ("diabetes", "yes"),
    "diabetes_type_1": ("diabetes", "yes"),
    "age_at_diabetes_diagnosis": ("diabetes", "yes"),
    "sdi_decile": ("country", "US"),
}

# Readings go out of date, so each keeps the day on which it was first entered.
READINGS = (
    ("weight_kg",),
    ("waist_cm",),
    ("systolic_bp", "diastolic_bp"),
    ("pulse",),
    ("total_cholesterol", "hdl"),
    ("hba1c",),
    ("creatinine", "egfr"),
    ("uacr",),
    ("ldl",),
    ("triglycerides",),
    ("apob",),
    ("lpa",),
    ("hs_crp",),
    ("calcium_score",),
    ("lvef",),
    ("valve_grade",),
)
DATED = tuple(name for reading in READINGS for name in reading)
# One test gives both, so if either is new then so is the other.
MEASURED_TOGETHER = (("systolic_bp", "diastolic_bp"), ("total_cholesterol", "hdl"))
WORKED_OUT_FROM = {name: sources for name, sources in OUTDATED_BY.items() if name in ASKED}
