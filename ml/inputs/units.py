from dataclasses import dataclass
from typing import Any

from ml.wording import gettext_noop

MMOL_PER_MG_CHOLESTEROL = 0.02586


@dataclass(frozen=True)
class Unit:
    """A value in this unit is `value * scale + offset` in the standard one."""

    label: str
    scale: float = 1
    offset: float = 0
    decimals: int = 0  # how finely people quote it
    spellings: tuple[str, ...] = ()
    part: "Unit | None" = None  # inches, to feet
    ucum: str = ""  # where that differs from the label

    @property
    def code(self) -> str:
        return self.ucum or self.label

    @property
    def step(self) -> float:
        """The smallest difference that people quote, in the standard unit."""
        return self.part.step if self.part else self.scale * 10.0**-self.decimals

    def to_standard(self, value: Any) -> Any:
        return value * self.scale + self.offset

    def from_standard(self, value: Any) -> Any:
        return (value - self.offset) / self.scale


YEARS = Unit(gettext_noop("years"), spellings=("y", "yr", "yrs", "year", "años"), ucum="a")
CM = Unit("cm")
INCHES = Unit(
    gettext_noop("in"), 2.54, spellings=("inch", "inches", "[in_us]", "pulg", "pulgadas"), ucum="[in_i]"
)
FEET = Unit(gettext_noop("ft"), 12 * INCHES.scale, decimals=1, spellings=("feet", "pies"), part=INCHES)
KG = Unit("kg", decimals=1, spellings=("kgs", "kilos", "kilogramos"))
POUNDS = Unit("lb", 0.45359237, spellings=("lbs", "pounds", "libras"), ucum="[lb_av]")
STONE = Unit("st", 14 * POUNDS.scale, decimals=1, spellings=("stone",), part=POUNDS)
KG_M2 = Unit("kg/m²", decimals=1, ucum="kg/m2")
MMHG = Unit("mmHg", ucum="mm[Hg]")
PER_MINUTE = Unit(
    gettext_noop("beats a minute"),
    spellings=("bpm", "beats/min", "count/min", "lpm", "ppm", "lat/min", "latidos/min", "latidos por minuto"),
    ucum="/min",
)
CHOLESTEROL_MG = Unit("mg/dL")
CHOLESTEROL_MMOL = Unit("mmol/L", 1 / MMOL_PER_MG_CHOLESTEROL, decimals=1)
HBA1C_PERCENT = Unit("%", decimals=1, spellings=("percent",))
HBA1C_MMOL = Unit("mmol/mol", 0.09148, 2.152)
CREATININE_MG = Unit("mg/dL", decimals=2)
CREATININE_UMOL = Unit("µmol/L", 1 / 88.4, ucum="umol/L")
FILTRATION = Unit(
    gettext_noop("mL/min/1.73 m²"), spellings=("mL/min", "mL/min/1.73"), ucum="mL/min/{1.73_m2}"
)
UACR_MG_G = Unit("mg/g", decimals=1, spellings=("mg/g creat", "ug/mg", "µg/mg", "mcg/mg"))
UACR_MG_MMOL = Unit("mg/mmol", 8.84, decimals=1)
DECILE = Unit(gettext_noop("out of 10"), spellings=("decile", "sobre 10"))
CHOLESTEROL = (CHOLESTEROL_MG, CHOLESTEROL_MMOL)
TRIGLYCERIDES_MG = Unit("mg/dL")
TRIGLYCERIDES_MMOL = Unit("mmol/L", 88.57, decimals=1)
APOB_MG = Unit("mg/dL")
APOB_G = Unit("g/L", 100, decimals=2)
LPA_NMOL = Unit("nmol/L")
# No one factor is right for everyone. This one pairs the thresholds of 125 nmol/L and 50 mg/dL, so show
# and export Lp(a) in the unit in which it was given.
LPA_MG = Unit("mg/dL", 2.5)
CRP_MG_L = Unit("mg/L", decimals=1)
CRP_MG_DL = Unit("mg/dL", 10, decimals=2)
AGATSTON = Unit("Agatston", spellings=("AU",), ucum="{score}")
PERCENT = Unit("%", spellings=("percent",))
MM = Unit("mm", decimals=1)
MS = Unit("ms")
PROBABILITY = Unit(gettext_noop("out of 1"), decimals=3, ucum="1")
