"""Every rule of the band and of the steps, by subject."""

from ml.plan.rules import ecg, illness, imaging, labs, pregnancy, risk, vital_signs

# Of two steps that are equally urgent, the earlier here leads.
RULES = (
    *ecg.EMERGENCIES,
    *pregnancy.RULES,
    *vital_signs.RULES,
    *illness.SYMPTOMS,
    imaging.REDUCED_EF,
    *ecg.RULES,
    *imaging.RULES,
    *illness.DIAGNOSES,
    *labs.RULES,
    *risk.RULES,
)
