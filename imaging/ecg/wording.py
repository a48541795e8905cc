"""A stored result in words: for the patient, for the history, and for a clinician."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.reading.advice import Advice
from predictions.records.kinds import Condition

Result = dict[str, Any]

FINDINGS = {  # the plain name, and the clinical one
    "normal": (gettext_lazy("A normal ECG"), gettext_lazy("Normal ECG")),
    "myocardial_infarction": (
        gettext_lazy("Signs of a heart attack, old or new"),
        gettext_lazy("Myocardial infarction"),
    ),
    "st_t_change": (
        gettext_lazy("A change in how the heart resets after a beat"),
        gettext_lazy("ST/T change"),
    ),
    "conduction_disturbance": (
        gettext_lazy("A delay in the heart's electrical signal"),
        gettext_lazy("Conduction disturbance"),
    ),
    "hypertrophy": (gettext_lazy("Signs of a thick or enlarged heart"), gettext_lazy("Hypertrophy")),
    "atrial_fibrillation": (
        gettext_lazy("An uneven rhythm called atrial fibrillation"),
        gettext_lazy("Atrial fibrillation"),
    ),
}
INFARCT_FINDINGS = ("myocardial_infarction", "st_t_change")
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
PARTS = {
    "p": gettext_lazy("the part before each spike (P wave)"),
    "qrs": gettext_lazy("the spike (QRS complex)"),
    "st_t": gettext_lazy("the part after each spike (ST segment and T wave)"),
}
ADVICE = {
    "high": Advice(
        gettext_lazy("Contact a doctor today"),
        gettext_lazy("A doctor should look at this ECG today"),
        gettext_lazy("Contact your doctor or an urgent care service today, and show them this page."),
    ),
    "raised": Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("This ECG shows something to talk over with a doctor"),
        gettext_lazy("See your doctor within a week, and show them this page."),
    ),
    "borderline": Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This ECG is worth a word with your doctor"),
        gettext_lazy("Show this page to your doctor at your next visit, or sooner if you have symptoms."),
    ),
    "low": Advice(
        gettext_lazy("Nothing stands out"),
        gettext_lazy("Nothing stands out in what we checked"),
        gettext_lazy("Still ask for the clinic's own report, and see a doctor about any symptoms."),
    ),
}
EMERGENCY = Advice(
    gettext_lazy("Emergency if recent"),
    gettext_lazy("This ECG may show an emergency"),
    gettext_lazy(
        "If it was recorded in the last day and no doctor has seen it, or if you feel unwell, call emergency "
        "services now. Don't drive yourself. If it is older and you feel well, contact a doctor today."
    ),
)
RECORD_AGAIN = Advice(
    gettext_lazy("Record it again"),
    gettext_lazy("This ECG may need to be recorded again"),
    gettext_lazy("Ask the clinic today to check it, and to record it again within a week."),
)


def advice(result: Result) -> Advice:
    if result["emergencies"]:
        return EMERGENCY
    pressing = [name for name, band in result["concerns"] if band in ("raised", "high")]
    return RECORD_AGAIN if pressing == ["swap"] else ADVICE[result["band"]]


def chance(probability: float) -> str:
    """Never 0 or 100, which would read as certainty. Rounded down, so that it agrees with the bands."""
    if probability < 0.01:
        return _("under 1 in 100")
    return _("%(chance)s in 100") % {"chance": min(99, int(100 * probability))}


def bpm(result: Result) -> int:
    return round(result["measurements"]["heart_rate_bpm"])


def _blanks(result: Result) -> dict[str, Any]:
    return {
        "bpm": bpm(result),
        "seconds": result["measurements"]["longest_rr_ms"] // 1000,
        "leads": ", ".join(result["st_elevation_mm"] or ()),
    }


def points(result: Result) -> list[str]:
    """Why the headline says what it does."""
    concerns, found = dict(result["concerns"]), []
    grave = {*result["emergencies"], *(["uneven"] if concerns.keys() & {"fast", "pause"} else [])}
    wordings = POINTS | {name: GRAVE_POINTS[name] for name in grave & GRAVE_POINTS.keys()}
    for name in concerns:
        if name in FINDINGS:
            if name not in _shown(result):
                continue
            line = _("%(finding)s: a chance of %(chance)s.")
            line %= {"finding": FINDINGS[name][0], "chance": chance(result["findings"][name])}
            found.append(f"{line} {MEANINGS.get(name, '')}".strip())
        elif not (name == "uneven" and "atrial_fibrillation" in concerns):
            found.append(wordings[name] % _blanks(result))
    return found or [
        _("The heart beats evenly, %(bpm)s times a minute, and the waves look usual.") % {"bpm": bpm(result)}
    ]


def rows(result: Result) -> list[dict[str, Any]]:
    concerns = dict(result["concerns"])
    return [
        {
            "name": FINDINGS[key][0],
            "term": FINDINGS[key][1],
            "chance": chance(probability),
            "percent": int(100 * probability),
            "band": concerns.get(key),
        }
        for key, probability in _shown(result).items()
    ]


def _shown(result: Result) -> dict[str, float]:
    """Without the chances that would falsely reassure.

    PTB-XL calls an ECG normal by its waves, whatever its rhythm, and the network misses ST elevation.
    """
    findings = result["findings"] or {}
    hidden = {"normal"} if result["band"] in ("raised", "high") else set()
    if result["st_elevation_mm"]:
        hidden |= set(INFARCT_FINDINGS)
    return {name: findings[name] for name in FINDINGS if name in findings and name not in hidden}


def _rhythm(result: Result) -> str:
    line = (
        _("%(bpm)s beats a minute, even.")
        if result["rhythm"]["regular"]
        else _("%(bpm)s beats a minute, uneven.")
    )
    return line % {"bpm": bpm(result)}


def _briefly(result: Result, names: Iterable[str]) -> Iterator[str]:
    findings, concerns = _shown(result), dict(result["concerns"])
    for name in names:
        if name in findings:
            yield f"{FINDINGS[name][1]}: {chance(findings[name])}."
        elif name in BRIEFLY and name in concerns:
            yield BRIEFLY[name] % _blanks(result)


def summary(result: Result) -> str:
    return " ".join([_rhythm(result), *_briefly(result, dict(result["concerns"]))])


def evidence(result: Result) -> dict[Condition, str]:
    either = ("swap", "unread", "elsewhere")
    rhythm = [
        f"{_rhythm(result)} {RATES[result['rhythm']['rate']]}.",
        *_briefly(result, ("pause", "no_beats", "atrial_fibrillation", "conduction_disturbance", *either)),
        _("Ten seconds can miss a rhythm that comes and goes."),
    ]
    found = {Condition.ARRHYTHMIA: " ".join(rhythm)}
    if infarct := list(_briefly(result, ("st_elevation", "st_shift", *INFARCT_FINDINGS, *either))):
        if not {"st_elevation", "st_shift"} & set(result["emergencies"]):
            infarct.append(_("This does not exclude an acute infarct."))
        found[Condition.INFARCTION] = " ".join(infarct)
    return found
