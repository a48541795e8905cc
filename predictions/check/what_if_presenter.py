"""The what-if controls. Every outcome is worded here, so the browser only looks one up."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.wording import local_figures
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.risk.what_if import WhatIf
from predictions.check import numbers
from predictions.plan.scores import percent


@dataclass(frozen=True)
class Slider:
    name: str
    label: str
    values: list[str]

    @property
    def last(self) -> int:
        return len(self.values) - 1


@dataclass(frozen=True)
class WhatIfOutcome:
    people: int | None  # out of 100
    words: str


@dataclass(frozen=True)
class WhatIfControls:
    smokes: bool
    sliders: list[Slider]
    outcomes: list[WhatIfOutcome]

    @property
    def for_script(self) -> dict[str, object]:
        """What static/js/what-if.js reads."""
        return {
            "values": {slider.name: slider.values for slider in self.sliders},
            "outcomes": [vars(outcome) for outcome in self.outcomes],
        }


def controls(table: WhatIf | None, risk: float | None) -> WhatIfControls | None:
    if not table or len(table.relative_risks) == 1 or table.floor == 1:
        return None
    smoking, pressure, cholesterol = table.steps
    mmhg = [f"{amount:g} mmHg" for amount in pressure.amounts]
    mmol = [
        local_figures(f"{amount:g} mmol/L ({CHOLESTEROL_MMOL.to_standard(amount):.0f} mg/dL)")
        for amount in cholesterol.amounts
    ]
    return WhatIfControls(
        smokes=len(smoking.amounts) > 1,
        sliders=[
            Slider(pressure.factor, _("Lower the top blood pressure number by"), mmhg),
            Slider(cholesterol.factor, _("Lower LDL (“bad”) cholesterol by"), mmol),
        ],
        outcomes=[_outcome(relative, risk, relative == table.floor) for relative in table.relative_risks],
    )


def _outcome(relative: float, risk: float | None, at_floor: bool) -> WhatIfOutcome:
    people = numbers.out_of_100(risk * relative) if risk else None
    if relative == 1:
        return WhatIfOutcome(people, _("Try a change to see what it could do."))
    if risk is None:
        words = _("Your chance of a heart attack or stroke could fall by about %(share)s of what it is now.")
        return WhatIfOutcome(None, words % {"share": local_figures(f"{1 - relative:.0%}")})
    words = _("Your chance could fall from %(now)s to %(then)s: %(people)s.") % {
        "now": percent(risk),
        "then": percent(risk * relative),
        "people": numbers.people_in_words(risk * relative),
    }
    if people != numbers.out_of_100(risk):
        words += " " + _("The dashed figures are the people spared.")
    if at_floor:
        words += " " + _("That is about as low as it can go.")
    return WhatIfOutcome(people, words)
