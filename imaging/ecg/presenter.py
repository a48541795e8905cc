"""An ECG's result in words: for the patient, for the history, and for a clinician."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.ecg.result import EcgResult
from imaging.reading.advice import Advice
from ml.band import Band
from ml.ecg.findings import Concern
from predictions.records.kinds import Condition

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PLAIN_NAMES = {
    "normal": gettext_lazy("A normal ECG"),
    "myocardial_infarction": gettext_lazy("Signs of a heart attack, old or new"),
    "st_t_change": gettext_lazy("A change in how the heart resets after a beat"),
    "conduction_disturbance": gettext_lazy("A delay in the heart's electrical signal"),
    "hypertrophy": gettext_lazy("Signs of a thick or enlarged heart"),
    "atrial_fibrillation": gettext_lazy("An uneven rhythm called atrial fibrillation"),
}
CLINICAL_NAMES = {
    "normal": gettext_lazy("Normal ECG"),
    "myocardial_infarction": gettext_lazy("Myocardial infarction"),
    "st_t_change": gettext_lazy("ST/T change"),
    "conduction_disturbance": gettext_lazy("Conduction disturbance"),
    "hypertrophy": gettext_lazy("Hypertrophy"),
    "atrial_fibrillation": gettext_lazy("Atrial fibrillation"),
}
INFARCT_FINDINGS: tuple[Concern, ...] = ("myocardial_infarction", "st_t_change")
AFFECT_ANY_CONDITION: tuple[Concern, ...] = ("swap", "unread", "elsewhere")
MEANINGS = {
    "myocardial_infarction": gettext_lazy(
        "These signs are often from long ago, but we can't tell old from new."
    ),
    "atrial_fibrillation": gettext_lazy("It raises the risk of a stroke, and it can be treated."),
}
POINTS = {
    "slow": gettext_lazy(
        "The heart beats slowly, %(bpm)s times a minute. Fitness, some medicines or a heart problem can cause that."
    ),
    "fast": gettext_lazy(
        "The heart beats fast, %(bpm)s times a minute. Worry, illness or a heart problem can cause that."
    ),
    "pause": gettext_lazy("We found no heartbeat for three seconds or more."),
    "uneven": gettext_lazy("The beats are not evenly spaced. Breathing or an early beat can cause that."),
    "st_elevation": gettext_lazy(
        "The line after each spike is raised (ST elevation) in leads %(leads)s. This can mean a heart attack "
        "in progress. It has other causes too, and only a doctor can tell them apart."
    ),
    "st_shift": gettext_lazy(
        "The line after each spike (the ST segment) is out of place. Swapped wires alone don't explain that, "
        "and it can mean a heart attack in progress."
    ),
    "swap": gettext_lazy(
        "Some wires may have been swapped, so we checked only the rate and rhythm. Ask the clinic to check "
        "the wires and record the ECG again."
    ),
    "no_beats": gettext_lazy(
        "Part of the recording has no clear heartbeats. Movement can cause that, but so can a dangerous rhythm."
    ),
    "unread": gettext_lazy("Part of the recording could not be read, so something there could be missed."),
    "elsewhere": gettext_lazy("Another part of the recording, not shown here, needs a doctor's look too."),
    "not_normal": gettext_lazy("No one finding stands out, but the ECG does not look clearly normal."),
}
# These take the place of the points above, whose harmless causes would mislead.
GRAVE_POINTS = {
    "slow": gettext_lazy("The heart beats dangerously slowly, %(bpm)s times a minute."),
    "fast": gettext_lazy(
        "The heart beats very fast, %(bpm)s times a minute. That can be a dangerous rhythm."
    ),
    "pause": gettext_lazy("We found no heartbeat for at least %(seconds)s seconds. That can be dangerous."),
    "uneven": gettext_lazy(
        "The beats are not evenly spaced. That can be a rhythm problem, such as atrial fibrillation."
    ),
}
BRIEFLY = {  # for the history and for a clinician
    "st_elevation": gettext_lazy("ST elevation in %(leads)s: possible acute infarct."),
    "st_shift": gettext_lazy("ST deviation in contiguous leads: possible acute infarct."),
    "swap": gettext_lazy("Wires may be swapped, so findings about the waves are withheld. Record it again."),
    "pause": gettext_lazy("No beat for at least %(seconds)s seconds."),
    "no_beats": gettext_lazy("Part of it has no clear heartbeats."),
    "unread": gettext_lazy("Part of it could not be read."),
    "elsewhere": gettext_lazy("Another part of it has further findings."),
}
RATES = {
    "slow": gettext_lazy("Slow (bradycardia)"),
    "usual": gettext_lazy("In the usual range"),
    "fast": gettext_lazy("Fast (tachycardia)"),
}
ADVICE = {
    Band.HIGH: Advice(
        gettext_lazy("Contact a doctor today"),
        gettext_lazy("A doctor should look at this ECG today"),
        gettext_lazy("Contact your doctor or an urgent care service today, and show them this page."),
        gettext_lazy("Urgent finding"),
    ),
    Band.RAISED: Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("This ECG shows something to talk over with a doctor"),
        gettext_lazy("See your doctor within a week, and show them this page."),
        gettext_lazy("Abnormal"),
    ),
    Band.BORDERLINE: Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This ECG is worth a word with your doctor"),
        gettext_lazy("Show this page to your doctor at your next visit, or sooner if you have symptoms."),
        gettext_lazy("Borderline"),
    ),
    Band.LOW: Advice(
        gettext_lazy("Nothing stands out"),
        gettext_lazy("Nothing stands out in what we checked"),
        gettext_lazy("Still ask for the clinic's own report, and see a doctor about any symptoms."),
        gettext_lazy("No abnormality flagged"),
    ),
}
EMERGENCY = Advice(
    gettext_lazy("Emergency if recent"),
    gettext_lazy("This ECG may show an emergency"),
    gettext_lazy(
        "If it was recorded in the last day and no doctor has seen it, or if you feel unwell, call emergency "
        "services now. Don't drive yourself. If it is older and you feel well, contact a doctor today."
    ),
    gettext_lazy("Possible emergency"),
)
NO_LONGER_RECENT = Advice(
    gettext_lazy("See a doctor soon"),
    gettext_lazy("This older ECG shows something that a doctor should look at"),
    gettext_lazy("Show it to your doctor soon. Your plan says by when."),
    gettext_lazy("Serious finding, not recent"),
)
RECORD_AGAIN = Advice(
    gettext_lazy("Record it again"),
    gettext_lazy("This ECG may need to be recorded again"),
    gettext_lazy("Ask the clinic to check it, and to record it again within a week."),
    gettext_lazy("Suspected electrode reversal"),
)


def chance(probability: float) -> str:
    """Never 0 or 100, which would read as certainty. Rounded down, so that it agrees with the bands."""
    if probability < 0.01:
        return _("under 1 in 100")
    return _("%(chance)s in 100") % {"chance": min(99, int(100 * probability))}


@dataclass(frozen=True)
class FindingRow:
    name: str
    term: str
    chance: str
    percent: int
    band: Band | None  # if it calls for attention


class EcgPresenter:
    def __init__(self, result: EcgResult, *, is_old: bool) -> None:
        self.result, self.is_old = result, is_old
        self.concerns = dict(result.concerns)
        self.chances = _chances_to_show(result)

    def advice(self) -> Advice:
        if self.is_old and self.result.band == Band.HIGH:
            return NO_LONGER_RECENT
        if self.result.emergencies:
            return EMERGENCY
        pressing = [name for name, band in self.concerns.items() if band >= Band.RAISED]
        return RECORD_AGAIN if pressing == ["swap"] else ADVICE[self.result.band]

    def points(self) -> list[str]:
        """Why the headline says what it does."""
        concerns, found = self.concerns, []
        grave = {*self.result.emergencies, *(["uneven"] if concerns.keys() & {"fast", "pause"} else [])}
        wordings = POINTS | {name: GRAVE_POINTS[name] for name in grave & GRAVE_POINTS.keys()}
        for name in concerns:
            if name in self.chances:
                line = _("%(finding)s: a chance of %(chance)s.")
                line %= {"finding": PLAIN_NAMES[name], "chance": chance(self.chances[name])}
                found.append(f"{line} {MEANINGS.get(name, '')}".strip())
            elif name in wordings and not (name == "uneven" and "atrial_fibrillation" in concerns):
                found.append(self._filled(wordings[name]))
        return found or [
            self._filled(_("The heart beats evenly, %(bpm)s times a minute, and the waves look usual."))
        ]

    def rate(self) -> str:
        return str(RATES[self.result.rhythm.rate])

    def finding_rows(self) -> list[FindingRow]:
        return [
            FindingRow(
                name=str(PLAIN_NAMES[name]),
                term=str(CLINICAL_NAMES[name]),
                chance=chance(probability),
                percent=int(100 * probability),
                band=self.concerns.get(name),
            )
            for name, probability in self.chances.items()
        ]

    def summary(self) -> str:
        return " ".join([self._rhythm(), *self._briefly(self.concerns)])

    def evidence(self) -> dict[Condition, str]:
        rhythm = [
            f"{self._rhythm()} {self.rate()}.",
            *self._briefly(("pause", "no_beats", "atrial_fibrillation", "conduction_disturbance")),
            *self._briefly(AFFECT_ANY_CONDITION),
            _("Ten seconds can miss a rhythm that comes and goes."),
        ]
        found = {Condition.ARRHYTHMIA: " ".join(rhythm)}
        if infarct := list(
            self._briefly(("st_elevation", "st_shift", *INFARCT_FINDINGS, *AFFECT_ANY_CONDITION))
        ):
            if not {"st_elevation", "st_shift"} & set(self.result.emergencies):
                infarct.append(_("This does not exclude an acute infarct."))
            found[Condition.INFARCTION] = " ".join(infarct)
        return found

    def _rhythm(self) -> str:
        is_even = self.result.rhythm.regular
        return self._filled(
            _("%(bpm)s beats a minute, even.") if is_even else _("%(bpm)s beats a minute, uneven.")
        )

    def _briefly(self, names: Iterable[Concern]) -> Iterator[str]:
        for name in names:
            if name in self.chances:
                yield f"{CLINICAL_NAMES[name]}: {chance(self.chances[name])}."
            elif name in BRIEFLY and name in self.concerns:
                yield self._filled(BRIEFLY[name])

    def _filled(self, sentence: "StrOrPromise") -> str:
        return sentence % {
            "bpm": self.result.measurements.bpm,
            "seconds": self.result.measurements.longest_rr_ms // 1000,
            "leads": ", ".join(self.result.st_elevation_mm or ()),
        }


def _chances_to_show(result: EcgResult) -> dict[Concern, float]:
    """Without those that would falsely reassure.

    PTB-XL calls an ECG normal by its waves, whatever its rhythm, and the network misses ST elevation.
    """
    hidden = {"normal"} if result.band >= Band.RAISED else set()
    if result.st_elevation_mm:
        hidden |= set(INFARCT_FINDINGS)
    return {name: value for name, value in (result.findings or {}).items() if name not in hidden}
