"""The names of scores, topics and tests."""

from django.utils.translation import gettext_lazy as _

PREVENT_OUTCOMES = {
    "cvd": _("Total cardiovascular disease"),
    "ascvd": _("Heart attack, coronary death or stroke (ASCVD)"),
    "heart_failure": _("Heart failure"),
    "chd": _("Heart attack or coronary death"),
    "stroke": _("Stroke"),
}
OTHER_SCORES = {
    "score2_10y": (_("SCORE2 (ESC 2021)"), _("Cardiovascular death, heart attack or stroke")),
    "pce_10y": (_("Pooled Cohort Equations (ACC/AHA 2013)"), _("Heart attack, coronary death or stroke")),
    "framingham_10y": (
        _("Framingham (2008)"),
        _("Any cardiovascular disease, with angina, TIA and heart failure"),
    ),
    "smart2_10y": (_("SMART2 (2022)"), _("A further heart attack, stroke or vascular death")),
    "mesa_chd_10y": (_("MESA (2015)"), _("Coronary events, from the calcium score")),
}

TOPICS = {
    "smoking": _("Smoking"),
    "weight": _("Weight and waist"),
    "blood_pressure": _("Blood pressure"),
    "cholesterol": _("Total cholesterol"),
    "hdl": _("HDL (“good”) cholesterol"),
    "blood_sugar": _("Blood sugar (HbA1c)"),
    "diabetes": _("Diabetes"),
    "blood_pressure_history": _("A history of high blood pressure"),
    "pulse": _("Pulse"),
    "kidneys": _("Kidney tests"),
    "family_history": _("Family history"),
    "past_disease": _("Past heart disease or stroke"),
    "breathlessness": _("Being short of breath"),
    "chest_pain": _("Chest pain"),
    "general_health": _("General health"),
}
CHANGEABLE = ("smoking", "weight", "blood_pressure", "cholesterol", "hdl", "blood_sugar")
LIGHT = _("Low weight for height")
PAST_SMOKING = _("Past smoking")
# For where the topic's own name would read as if the illness were the good thing.
WHEN_LOWER = {
    "smoking": _("Not smoking"),
    "weight": _("A healthy weight"),
    "diabetes": _("No diabetes"),
    "blood_pressure_history": _("No history of high blood pressure"),
    "family_history": _("No family history"),
    "past_disease": _("No past heart disease or stroke"),
    "breathlessness": _("Not being short of breath"),
    "chest_pain": _("No chest pain"),
}

TESTS = {
    "blood_pressure": _("a blood pressure reading"),
    "cholesterol": _("a cholesterol blood test (total and HDL)"),
    "blood_sugar": _("an HbA1c blood test"),
    "kidney_blood": _("a kidney blood test (creatinine or eGFR)"),
    "kidney_urine": _("a urine test for protein (ACR)"),
    "pulse": _("a resting pulse"),
    "waist": _("a waist measurement"),
}
ANSWERS_NEEDED = {
    "bp_medication": _("your answer on blood pressure medicine"),
    "statin": _("your answer on statins"),
    "age_at_diabetes_diagnosis": _("your age when diabetes was found"),
    "hs_crp": _("a high-sensitivity CRP blood test"),
    "years_since_first_event": _("the years since your artery disease was first found"),
}
# Beside an old reading that newer ones can replace.
GIVES_WAY = {
    "egfr": _("If you give only a new creatinine, we work out a new eGFR in its place."),
    "ldl": _("If you give only new cholesterol and triglycerides, we work out a new LDL in its place."),
}
