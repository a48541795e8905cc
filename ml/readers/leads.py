"""From a recorder's channels, named and scaled in any way, to the twelve standard leads or a single strip."""

import re
from dataclasses import dataclass

import numpy as np

from ml.readers.exams import LEADS, Ecg, Recording, SingleLeadEcg
from ml.readers.notes import Note
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message, sentences

ASK = _("Ask the clinic for the full 12-lead recording.")
AS_PDF = _("Ask the clinic for the ECG as a PDF, saved straight from its ECG machine.")
UNKNOWN_FORMAT = sentences(_("The ECG is saved in a way that we can't read."), AS_PDF)
MIN_HERTZ, MAX_HERTZ = 100, 10_000
MAX_SECONDS = 60  # the rest of a longer recording is not looked at
MAX_STRIP_SECONDS = 300  # the longest that a hand-held recorder takes
MAX_VALUE = 1e12  # in any unit; far past it, sums overflow
UNNAMED = "ECG"  # a channel that is called only that
MILLIVOLTS = {"v": 1000, "mv": 1, "uv": 1e-3, "nv": 1e-6, "volt": 1000, "millivolt": 1, "microvolt": 1e-3}
# Each limb lead as a sum of I and II. Many recorders store only those two.
LIMB = {"I": (1, 0), "II": (0, 1), "III": (-1, 1), "aVR": (-0.5, -0.5), "aVL": (1, -0.5), "aVF": (-0.5, 1)}
NAMES = (
    {lead.lower(): lead for lead in LEADS}
    | {f"c{number}": f"V{number}" for number in range(1, 7)}
    | {"di": "I", "dii": "II", "diii": "III", "d1": "I", "d2": "II", "d3": "III", "-avr": "-aVR"}
)


@dataclass(frozen=True)
class Channel:
    lead: str | None  # one of LEADS, -aVR as the Cabrera order has it, or UNNAMED
    unit: str
    values: np.ndarray


def lead_named(label: str) -> str | None:
    if label.strip().upper() in (UNNAMED, "EKG"):
        return UNNAMED
    words = re.findall(r"(?<![a-z])-avr|[a-z]+\d*r?", label.lower().replace("−", "-"))
    return NAMES.get(next((word for word in words if word not in ("lead", "ecg", "mdc")), ""))


def recording(channels: list[Channel], hertz: float) -> Recording:
    """Lead I by itself is a strip, as a watch takes it. Any other lead is what is left of a 12-lead ECG."""
    if any((abs(channel.values) > MAX_VALUE).any() for channel in channels if channel.lead):
        raise Refusal(
            _("The ECG holds voltages that no recorder gives, so it is damaged."), _("Upload a fresh copy.")
        )
    if len(channels) == 1 and channels[0].lead in ("I", UNNAMED):
        return _strip(channels[0], hertz)
    return twelve_leads(channels, hertz)


def check_rate(hertz: float) -> None:
    if not MIN_HERTZ <= hertz <= MAX_HERTZ:
        raise Refusal(
            message(
                _("The ECG states %(hertz)s samples a second, and we read from %(least)s to %(most)s."),
                hertz=f"{hertz:.0f}",
                least=MIN_HERTZ,
                most=MAX_HERTZ,
            ),
            ASK,
        )


def _millivolts_in(unit: str) -> float:
    """0 if it is no unit of voltage."""
    return MILLIVOLTS.get(re.sub("[µμ]", "u", unit.lower()).removesuffix("s"), 0)


def _strip(channel: Channel, hertz: float) -> SingleLeadEcg:
    check_rate(hertz)
    if not (scale := _millivolts_in(channel.unit)):
        raise Refusal(
            _("The strip doesn't say how large its waves are."), _("Export it again from the recorder's app.")
        )
    if len(channel.values) > MAX_STRIP_SECONDS * hertz:
        raise Refusal(
            message(_("The strip lasts over %(minutes)s minutes."), minutes=MAX_STRIP_SECONDS // 60),
            _("Upload one of about 30 seconds, as a watch or a hand-held recorder takes."),
        )
    warnings = (Note.UNNAMED_LEAD.value,) if channel.lead == UNNAMED else ()
    return SingleLeadEcg((channel.values * scale).astype(np.float32), hertz, warnings=warnings)


def twelve_leads(channels: list[Channel], hertz: float) -> Ecg:
    check_rate(hertz)
    named = [channel for channel in channels if channel.lead not in (None, UNNAMED)]
    scales = [_millivolts_in(channel.unit) for channel in named]
    in_millivolts = all(scales)
    found: dict[str, np.ndarray] = {}
    for channel, scale in zip(named, scales, strict=True):
        values = channel.values[: round(MAX_SECONDS * hertz)] * (scale if in_millivolts else 1)
        lead = str(channel.lead)
        found.setdefault(lead.lstrip("-"), -values if lead.startswith("-") else values)
    limbs = [lead for lead in LIMB if lead in found][:2]
    if in_millivolts and len(limbs) == 2:
        pair = np.linalg.inv([LIMB[lead] for lead in limbs]) @ [found[lead] for lead in limbs]
        found = {lead: np.dot(weights, pair) for lead, weights in LIMB.items()} | found
    if not found:
        raise Refusal(_("The recording has no trace that is named as one of the 12 ECG leads."), ASK)
    if missing := [lead for lead in LEADS if lead not in found]:
        raise Refusal(message(_("These leads are missing from the ECG: %(leads)s."), leads=missing), ASK)
    return Ecg(np.array([found[lead] for lead in LEADS], np.float32), hertz, in_millivolts)
