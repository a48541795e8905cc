"""A DICOM waveform's rhythm strip (DICOM PS3.3, C.10.9)."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, Source, read_to_checksum
from ml.readers.dicom import people
from ml.readers.dicom.header import Header, inflating
from ml.readers.dicom.tags import Tags, number
from ml.readers.exams import LEADS, Ecg
from ml.readers.leads import ASK, Channel, lead_named, twelve_leads
from ml.refusal import Refusal

# The SCP-ECG and MDC schemes number the leads alike.
LEAD_CODES = dict(zip((1, 2, 61, 62, 63, 64, 3, 4, 5, 6, 7, 8, 65), (*LEADS, "-aVR"), strict=True))
LEAD_CODE = re.compile(r"(?:5\.6\.3-9-|2:)(\d{1,3})")
SAMPLE_TYPES = {"SB": "i1", "UB": "u1", "SS": "i2", "US": "u2", "SL": "i4", "UL": "u4"}
ONE_BEAT = re.compile("MEDIAN|AVERAGE|REPRESENTATIVE|TEMPLATE", re.IGNORECASE)
DAMAGED = f"The ECG is damaged or cut short. {AGAIN}"


@dataclass(frozen=True)
class Waveform:
    source: Source
    header: Header


def read_waveform(waveform: Waveform, budget: limits.Budget) -> Ecg:
    tags = waveform.header.tags
    strips = [group for group in tags["waveforms"] if not ONE_BEAT.search(group.get("group_label", ""))]
    if not strips:
        raise Refusal(f"The ECG holds only an averaged beat, and no rhythm strip. {ASK}")
    group = max(strips, key=_worth)
    ecg = twelve_leads(_channels(waveform, group, budget), _hertz(group))
    return replace(ecg, subject=people.subject(tags), exam_date=people.exam_date(tags))


def _hertz(group: Tags) -> float:
    return number(group.get("hertz")) or 0


def _worth(group: Tags) -> tuple[bool, int, float]:
    """An averaged beat need not be labelled as one, but it is short."""
    seconds = group.get("sample_count", 0) / (_hertz(group) or 1)
    leads = {_lead(channel) for channel in group.get("channels", ())} - {None}
    return seconds > 2, len(leads), seconds


def _lead(channel: Tags) -> str | None:
    source = channel.get("source", [{}])[0]
    code = LEAD_CODE.fullmatch(source.get("code", ""))
    if code and int(code[1]):  # 0 is "unspecified"
        return LEAD_CODES.get(int(code[1]))
    return lead_named(source.get("meaning", "")) or lead_named(channel.get("channel_label", ""))


def _channels(waveform: Waveform, group: Tags, budget: limits.Budget) -> list[Channel]:
    definitions, count = group.get("channels", []), group.get("sample_count", 0)
    if not definitions or len(definitions) != group.get("channel_count") or "waveform_data" not in group:
        raise Refusal(DAMAGED)
    if group.get("sample_type") not in SAMPLE_TYPES:
        raise Refusal(f"The ECG's samples are stored in a form that we can't read. {ASK}")
    dtype = np.dtype(waveform.header.byte_order + SAMPLE_TYPES[group["sample_type"]])
    offset, length = group["waveform_data"]
    if length > limits.MAX_WAVEFORM_BYTES:
        raise Refusal(limits.LONG_RECORDING)
    budget.waveforms.spend(length)
    data = _contents(waveform, offset + length)
    if len(data) < offset + length or not 0 <= length - count * len(definitions) * dtype.itemsize <= 1:
        raise Refusal(DAMAGED)
    stored = np.frombuffer(data, dtype, count * len(definitions), offset).reshape(count, len(definitions)).T
    padding_at, padding_length = group.get("padding", (0, 0))
    padding = data[padding_at : padding_at + min(padding_length, dtype.itemsize)]
    # A padding value of zero can't be told from the baseline.
    missing = np.frombuffer(padding, dtype)[0] if len(padding) == dtype.itemsize and any(padding) else None
    channels = []
    for definition, row in zip(definitions, stored, strict=True):
        sensitivity = number(definition.get("sensitivity"))
        values = row * ((sensitivity or 1.0) * (number(definition.get("correction")) or 1.0))
        values += number(definition.get("baseline")) or 0
        if missing is not None:
            values[row == missing] = np.nan
        unit = definition.get("unit", [{}])[0].get("code", "") if sensitivity else ""
        channels.append(Channel(_lead(definition), unit, values))
    return channels


def _contents(waveform: Waveform, size: int) -> bytes:
    with waveform.source.open(whole=True) as file:
        stream = file
        if waveform.header.deflated_from is not None:
            file.read(waveform.header.deflated_from)
            stream = inflating(file)
        data = stream.read(size)
        read_to_checksum(file)
    return data
