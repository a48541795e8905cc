"""The terms in which an ECG is reported. Importing them loads no model."""

from typing import Literal

from ml.stored import Stored

Finding = Literal[  # in the order of the network's outputs
    "normal",
    "myocardial_infarction",
    "st_t_change",
    "conduction_disturbance",
    "hypertrophy",
    "atrial_fibrillation",
]
Concern = Literal[  # anything that calls for attention
    Finding,
    "not_normal",
    "st_elevation",
    "st_shift",
    "slow",
    "fast",
    "pause",
    "uneven",
    "swap",  # of wires
    "no_beats",  # in part of a long recording, as are the next two
    "unread",
    "elsewhere",
]
Rate = Literal["slow", "usual", "fast"]
BeatPart = Literal["p", "qrs", "st_t"]


class Measurements(Stored):
    heart_rate_bpm: float
    rr_variation_percent: float
    longest_rr_ms: int

    @property
    def bpm(self) -> int:
        """The rate is graded as it is shown."""
        return round(self.heart_rate_bpm)


class Rhythm(Stored):
    rate: Rate
    regular: bool


class Attended(Stored):
    """A part of the beat that a finding rests on. Its times are from the QRS's middle."""

    lead: str
    part: BeatPart
    start_s: float
    end_s: float
