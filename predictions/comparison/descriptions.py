"""Every served model in plain words. Its figures and terms come from its card instead."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse_lazy
from django.utils.functional import Promise
from django.utils.translation import gettext_noop as _

from predictions.comparison import performance
from predictions.comparison.performance import Card, Performance


@dataclass(frozen=True, kw_only=True)
class Description:
    name: str  # of the model's folder
    title: str
    purpose: str
    performance: Callable[[Card], Performance]
    limits: str
    # The rest is true of the shipped model, and is left out where a site has trained its own.
    shipped_training: str
    shipped_limits: str = ""
    comparison_url: str | Promise = ""
    why_comparison_differs: str = ""  # where that page gives it another figure


@dataclass(frozen=True)
class Group:
    anchor: str
    title: str
    models: tuple[Description, ...]


FINISHED_ON_THEM = _("The model in use afterwards finished its training on those patients too.")

HEART_DEATH = Description(
    name="heart_death",
    title=_("Heart-death model"),
    purpose=_(
        "Gives your chance of dying of heart disease within ten years, and your heart age. It also sets your "
        "risk band when no guideline’s score can."
    ),
    performance=performance.heart_death,
    limits=_(
        "It counts deaths, not heart attacks. It gives no number under age 20 or in pregnancy, and is rough "
        "from age 80."
    ),
    shipped_training=_("All took part in a US health survey, NHANES."),
    shipped_limits=_("Most of what it knows is your age, and it is untested outside the US."),
    comparison_url=reverse_lazy("comparison_task", args=["nhanes_risk"]),
    why_comparison_differs=_(
        "Its figure is lower there, because that test counts people who died of something else as non-cases."
    ),
)
SECOND_OPINIONS = Description(
    name="second_opinions",
    title=_("Second opinions"),
    purpose=_("Shows a clinician what six published methods make of the same heart check."),
    performance=performance.second_opinions,
    limits=_("A worse answer can lower their estimates. They never change your result."),
    shipped_training=_("All took part in a US health survey, NHANES."),
    shipped_limits=_("They are untested outside the US."),
    comparison_url=reverse_lazy("comparison_task", args=["nhanes_risk"]),
)
CORONARY = Description(
    name="coronary",
    title=_("Coronary work-up"),
    purpose=_("Gives a clinician the chance that a patient referred for tests has a narrowed heart artery."),
    performance=performance.coronary,
    limits=_("It is not for screening, and its percentage depends on whom a hospital refers."),
    shipped_training=_("The model in use was afterwards trained on all those patients."),
    shipped_limits=_("Its data is from the 1980s, and mostly of men."),
    comparison_url=reverse_lazy("comparison_task", args=["uci_by_hospital"]),
)
TWELVE_LEAD = Description(
    name="ecg",
    title=_("12-lead ECG findings"),
    purpose=_(
        "Gives the chance that a cardiologist would report findings such as an irregular rhythm, a thick "
        "heart wall or signs of a heart attack."
    ),
    performance=performance.twelve_lead,
    limits=_(
        "No result rules out a heart attack, and it can miss one that is happening now. It is untested on "
        "children and on rhythms driven by a pacemaker."
    ),
    shipped_training=_("The model in use was trained on those ECGs too."),
)
ECG_WAVES = Description(
    name="ecg-waves",
    title=_("ECG intervals"),
    purpose=_("Times the parts of a heartbeat on a 12-lead ECG: the PR, QRS and QT intervals."),
    performance=performance.ecg_waves,
    limits=_("It is untested on children."),
    shipped_training=_("The model in use averages those versions, so it has learnt from all those ECGs."),
    shipped_limits=_("Its ECGs came from one hospital, and none had a QT over 500 ms."),
)
SINGLE_LEAD = Description(
    name="single_lead_ecg",
    title=_("Watch and hand-held ECG strips"),
    purpose=_("Gives the chance that a strip shows atrial fibrillation, a common irregular rhythm."),
    performance=performance.single_lead,
    limits=_(
        "It can’t show a heart attack. It is untested on children and on rhythms driven by a pacemaker."
    ),
    shipped_training=_(
        "One person’s strips may be in both training and test. The model in use averages those versions, so "
        "it has learnt from all the strips."
    ),
    shipped_limits=_("It has not been tested on real watch recordings."),
)
MRI_OUTLINES = Description(
    name="mri_segmenter",
    title=_("MRI outlines"),
    purpose=_(
        "Traces the heart’s two pumping chambers on an MRI, to measure their size and how well they pump."
    ),
    performance=performance.mri_outlines,
    limits=_(
        "A scan that lacks its top slice can give volumes that are too low. It is untested on children and "
        "on heart defects present from birth."
    ),
    shipped_training=FINISHED_ON_THEM,
    shipped_limits=_("The figure comes from one hospital’s scanners."),
)
MRI_PATTERNS = Description(
    name="mri_patterns",
    title=_("MRI pattern"),
    purpose=_(
        "Says which of five patterns an MRI’s measurements most resemble: normal, or one of four diseases."
    ),
    performance=performance.mri_patterns,
    limits=_(
        "Its scores are not chances of disease. “Normal” rules out neither a past heart attack nor narrowed "
        "arteries."
    ),
    shipped_training=FINISHED_ON_THEM,
    shipped_limits=_("It learnt from one hospital. In its test, a refused scan counts as wrong."),
    comparison_url=reverse_lazy("image_cnn_comparison"),
    why_comparison_differs=_(
        "Its figure differs there, because that page tested an earlier version and left out refused scans."
    ),
)
MRI_PICTURES = Description(
    name="mri_image_cnn",
    title=_("MRI second opinion"),
    purpose=_("Tells a clinician which of the same five patterns the MRI’s pictures alone most resemble."),
    performance=performance.mri_pictures,
    limits=_("It changes no finding, and its heat map does not show where disease is."),
    shipped_training=_("Scans that the site refused are left out."),
    shipped_limits=_("It learnt from one hospital."),
    comparison_url=reverse_lazy("image_cnn_comparison"),
)
ECHO_OUTLINES = Description(
    name="echo_segmenter",
    title=_("Echo outlines"),
    purpose=_("Traces the left side of the heart on an ultrasound, as a draft for a clinician to correct."),
    performance=performance.echo_outlines,
    limits=_(
        "You see none of its numbers until a clinician signs them. It was tested on frames that an expert "
        "chose, and not on children or with contrast."
    ),
    shipped_training=FINISHED_ON_THEM,
    shipped_limits=_("It learnt from one scanner and two views."),
)

GROUPS = (
    Group("checks", _("Heart checks"), (HEART_DEATH, SECOND_OPINIONS, CORONARY)),
    Group("ecgs", _("ECGs"), (TWELVE_LEAD, ECG_WAVES, SINGLE_LEAD)),
    Group("scans", _("Scans"), (MRI_OUTLINES, MRI_PATTERNS, MRI_PICTURES, ECHO_OUTLINES)),
)
