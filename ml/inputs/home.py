"""What a diary of home readings states about a person. No form or file asks for these."""

from ml.inputs import units
from ml.inputs.fields import Choice, Quantity, yes_no
from ml.wording import gettext_noop as _

HOME_AVERAGE = "home_average"  # yes where the blood pressure that stands is one
HOME_PRESSURE = ("home_systolic", "home_diastolic")  # the latest single reading
HOME_PULSE = "home_pulse"

USES_HOME_AVERAGE = _(
    "It uses a home average in place of a clinic blood pressure. That is often lower, so this may run low."
)

DECLARED: tuple[Quantity | Choice, ...] = (
    yes_no(HOME_AVERAGE, _("Blood pressure is an average of home readings"), ""),
    Quantity(name="home_systolic", label=_("Latest systolic at home"), units=(units.MMHG,), low=50, high=300),
    Quantity(
        name="home_diastolic", label=_("Latest diastolic at home"), units=(units.MMHG,), low=20, high=200
    ),
    Quantity(name=HOME_PULSE, label=_("Latest pulse at home"), units=(units.PER_MINUTE,), low=25, high=250),
)
