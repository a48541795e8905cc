"""The steps that have left a plan because someone closed them, in a clinician's words."""

from uuid import UUID

from django.utils.formats import date_format
from django.utils.timezone import localdate
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ml.plan.types import Plan, Topic
from predictions.models import ClosedStep
from predictions.plan.patient_presenter import PatientPlan

TOPICS = {
    Topic.PREGNANCY: _("Pregnancy"),
    Topic.BLOOD_PRESSURE: _("Blood pressure"),
    Topic.PULSE: _("Heart rate"),
    Topic.CHEST_PAIN: _("Chest pain"),
    Topic.BREATHLESSNESS: _("Dyspnoea"),
    Topic.ECG: _("ECG"),
    Topic.FIBRILLATION: _("Atrial fibrillation"),
    Topic.HEART_MUSCLE: _("Myocardium"),
    Topic.VALVE: _("Valve disease"),
    Topic.CORONARY: _("Coronary findings"),
    Topic.KNOWN_DISEASE: _("Known cardiovascular disease"),
    Topic.KIDNEYS: _("Renal function"),
    Topic.BLOOD_SUGAR: _("Glycaemia"),
    Topic.CHOLESTEROL: _("Lipids"),
    Topic.SMOKING: _("Smoking"),
    Topic.WEIGHT: _("Weight"),
    Topic.RISK: _("Cardiovascular risk"),
    Topic.RECHECK: _("Next review"),
}


def still_closed(patient_id: UUID, plan: Plan) -> list[ClosedStep]:
    """The same ones that the patient sees."""
    return [row.closed for row in PatientPlan(patient_id, plan).closed_steps]


def in_words(closed: ClosedStep) -> str:
    sentence = (
        gettext("%(topic)s: closed by %(name)s on %(day)s")
        if closed.clinician_name
        else gettext("%(topic)s: the patient said on %(day)s that a doctor had seen it")
    )
    day = date_format(localdate(closed.closed_at), "SHORT_DATE_FORMAT")
    return sentence % {"topic": TOPICS[Topic(closed.topic)], "name": closed.clinician_name, "day": day}
