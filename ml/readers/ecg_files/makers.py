"""GE MUSE XML, Philips XML, HL7 aECG and SCP-ECG, which ecgdatakit parses. This runs in the parsers' process."""

import re
from dataclasses import replace
from tempfile import TemporaryFile

import numpy as np
from ecgdatakit import ECGDataKitError, ECGRecord, FileParser, Lead, UnsupportedFormatError

from ml.readers import leads, limits, machine, people
from ml.readers.archives.sources import AGAIN
from ml.readers.exams import MachineReading, Recording, is_exam_date
from ml.readers.leads import AS_PDF, UNKNOWN_FORMAT
from ml.readers.notes import Note
from ml.refusal import Refusal
from ml.wording import gettext_noop

PHILIPS_SECONDS = 10  # what follows holds a calibration pulse
QTC_WITHOUT_FORMULA = ("QTCorrected", "qtc", "MDC_ECG_TIME_PD_QTc")  # among a record's annotations


def read_makers_file(content: bytes) -> tuple[Recording, people.Identity]:
    record = _parsed(content)
    patient, taken = record.patient, record.recording.date
    if taken and not is_exam_date(taken.date()):
        taken = None
    identity = people.Identity(
        f"{patient.last_name} {patient.first_name}",
        patient.patient_id,
        people.real_birthday(patient.birth_date.date()) if patient.birth_date else None,
        people.sex_named(patient.sex),
    )
    staff = (record.interpretation.interpreter, record.recording.referring_physician)
    ecg = _signal(record)
    is_changed = record.raw_metadata.get("checksum_valid") is False
    return replace(
        ecg,
        machine=machine.cleaned(_reading(record), staff),
        subject=people.plausible_subject(
            sex=patient.sex,
            age_years=patient.age or people.age_on(taken.date() if taken else None, identity.born),
            height_cm=patient.height or 0,
            weight_kg=patient.weight or 0,
        ),
        exam_date=taken.date() if taken else None,
        exam_time=taken.time().replace(microsecond=0) if taken else None,
        warnings=(*ecg.warnings, Note.CHECKSUM.value) if is_changed else ecg.warnings,
    ), identity


def _parsed(content: bytes) -> ECGRecord:
    """The library takes only a path, and a file without a name leaves nothing behind if this process is killed."""
    with TemporaryFile() as file:
        file.write(content)
        file.flush()
        try:
            return FileParser.parse(f"/dev/fd/{file.fileno()}")
        except UnsupportedFormatError as error:
            raise Refusal(UNKNOWN_FORMAT) from error
        except ECGDataKitError as error:
            raise Refusal(gettext_noop("The ECG is damaged or cut short."), AGAIN) from error


def _signal(record: ECGRecord) -> Recording:
    """Older recorders take a few leads at a time, so each is put at its place on one timeline."""
    if any(lead.is_raw for lead in record.leads):
        raise Refusal(gettext_noop("The ECG doesn't say how large its waves are."), AS_PDF)
    hertz = record.leads[0].sampling_rate
    leads.check_rate(hertz)
    seconds = PHILIPS_SECONDS if record.source_format == "sierra_xml" else leads.MAX_STRIP_SECONDS + 1
    starts = [_first_sample(lead) for lead in record.leads]
    end = max(start + len(lead.samples) for start, lead in zip(starts, record.leads, strict=True))
    channels = []
    for start, lead in zip(starts, record.leads[: limits.MAX_CHANNELS], strict=False):
        values = np.full(min(end, seconds * hertz), np.nan)
        place = values[start : start + len(lead.samples)]
        place[:] = lead.samples[: len(place)]
        channels.append(leads.Channel(leads.lead_named(lead.label), lead.units, values))
    return leads.recording(channels, hertz)


def _first_sample(lead: Lead) -> int:
    """SCP-ECG counts samples from 1, and MUSE counts milliseconds."""
    sample, milliseconds = (_number(lead.annotations.get(key)) for key in ("start_sample", "LeadTimeOffset"))
    return max(0, round(sample - 1 if sample else (milliseconds or 0) * lead.sampling_rate / 1000))


def _reading(record: ECGRecord) -> MachineReading:
    stated, notes, extras = record.measurements, record.annotations, record.raw_metadata

    def between(start: str, end: str) -> float | None:
        """SCP-ECG states where the waves begin and end, and no intervals."""
        first, last = (_number(notes.get(f"median_{mark}_ms")) for mark in (start, end))
        return last - first if first and last else None

    other_qtc = next(filter(None, (_number(notes.get(key)) for key in QTC_WITHOUT_FORMULA)), None)
    muse_spikes = _number(extras.get("pace_spikes", {}).get("PaceSpikeCount"))
    return MachineReading(
        heart_rate_bpm=stated.heart_rate or machine.rate_of(stated.rr_interval),
        pr_ms=stated.pr_interval or between("p_onset", "qrs_onset"),
        qrs_ms=stated.qrs_duration or between("qrs_onset", "qrs_offset"),
        qt_ms=stated.qt_interval or between("qrs_onset", "t_offset"),
        qtc_ms=stated.qtc_bazett or other_qtc or stated.qtc_fridericia,
        axis_deg=stated.qrs_axis,
        statements=_statements(record),
        notes_pacing=bool(record.patient.has_pacemaker or extras.get("pacemaker_spikes") or muse_spikes),
    )


def _statements(record: ECGRecord) -> tuple[str, ...]:
    """The recorder's own, and never what a doctor typed over them. Philips adds a reason after a bar."""
    if record.interpretation.source == "machine":
        return tuple(statement for statement, _ in record.interpretation.statements)
    lines = record.annotations.get("machine_interpretation") or record.annotations.get("rhythm", "")
    return tuple(line.partition(" | ")[0] for line in lines.splitlines())


def _number(text: str | None) -> float | None:
    """As in `418` or `443 ms`."""
    match = re.fullmatch(r"(-?\d{1,10}(\.\d+)?)( ms.*)?", text or "")
    return float(match[1]) if match else None
