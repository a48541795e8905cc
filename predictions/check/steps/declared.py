"""Every question that the short start leaves out, in sets of about one phone screen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from ml.inputs.catalogue import PRIOR_DISEASES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Step:
    key: str
    title: "StrOrPromise"
    why: "StrOrPromise"
    names: tuple[str, ...]
    intro: "StrOrPromise" = ""
    settled_by: tuple[str, ...] = ()  # an answer to any of these ends the offer; by default, to any at all


FROM_A_REPORT = _("Copy these from your latest report. Leave a box empty if you don't know.")

PAST_ILLNESS = Step(
    "past-illness",
    _("Past heart trouble or stroke"),
    _("So far we assume that you have had none. A yes can change your band."),
    (*PRIOR_DISEASES, "other_artery_disease"),
    _("Has a doctor ever told you that you had any of these?"),
)
SYMPTOMS = Step(
    "symptoms",
    _("Chest pain and breathing"),
    _("A yes can mean that you should see a doctor sooner."),
    ("chest_pain_exertional", "short_of_breath", "chest_pain_severe_30min", "chest_pain_ever"),
    _("If you have chest pain or trouble breathing right now, stop and call emergency services."),
)
BLOOD_PRESSURE = Step(
    "blood-pressure",
    _("Blood pressure"),
    _("You cannot feel it when it is high, and it can change your next step."),
    ("systolic_bp", "diastolic_bp", "bp_medication", "told_high_bp"),
    _("Use a recent reading. Leave a box empty if you don't know."),
    settled_by=("systolic_bp",),
)
CHOLESTEROL = Step(
    "cholesterol",
    _("Cholesterol"),
    _("A high level can change your band and your next step."),
    ("total_cholesterol", "hdl", "statin", "cholesterol_medication"),
    FROM_A_REPORT,
    settled_by=("total_cholesterol",),
)
BLOOD_SUGAR = Step(
    "blood-sugar",
    _("Blood sugar"),
    _("High blood sugar harms the arteries over the years."),
    ("hba1c", "age_at_diabetes_diagnosis", "diabetes_type_1", "diabetes_organ_damage"),
    FROM_A_REPORT,
)

# In the order in which they are offered, where nothing about the person says otherwise.
STEPS = (
    PAST_ILLNESS,
    SYMPTOMS,
    BLOOD_PRESSURE,
    CHOLESTEROL,
    Step(
        "kidneys",
        _("Kidney tests"),
        _("Weak kidneys add to heart risk, and can change your band."),
        ("creatinine", "egfr", "uacr"),
        FROM_A_REPORT,
    ),
    BLOOD_SUGAR,
    Step(
        "family",
        _("Your family"),
        _("Heart disease can run in families."),
        ("family_history", "family_heart_attack", "familial_hypercholesterolaemia"),
    ),
    Step(
        "body",
        _("Pulse, waist and general health"),
        _("You can find these out at home, and our model uses them."),
        ("pulse", "irregular_pulse", "waist_cm", "self_rated_health"),
    ),
    Step(
        "heart",
        _("More about your heart and arteries"),
        _("An uneven rhythm or a widened artery needs its own care."),
        ("atrial_fibrillation", "pacemaker", "aortic_aneurysm", "years_since_first_event"),
    ),
    Step(
        "blood-thinners",
        _("Aspirin and blood thinners"),
        _("They can change what to ask your doctor."),
        ("antithrombotic", "anticoagulant"),
    ),
    Step(
        "other-conditions",
        _("Other things that can add to your risk"),
        _("Scores leave these out, so your doctor should hear of them."),
        ("inflammatory_disease", "hiv", "pregnancy_complication", "early_menopause"),
    ),
    Step(
        "background",
        _("Your background"),
        _("Some guidelines and scores take it into account."),
        ("south_asian_ancestry", "race_ethnicity", "sdi_decile"),
    ),
    Step(
        "more-blood-tests",
        _("More blood tests"),
        _("If you have had them, they can show a risk that cholesterol alone misses."),
        ("ldl", "triglycerides", "apob", "lpa", "hs_crp"),
        FROM_A_REPORT,
    ),
    Step(
        "scans",
        _("Heart scans"),
        _("If you have had one, it can change your band."),
        ("calcium_score", "lvef", "valve_grade"),
        FROM_A_REPORT,
    ),
)
BY_KEY = {step.key: step for step in STEPS}
