"""A DICOM waveform's rhythm strip (DICOM PS3.3, C.10.9)."""

import re
from dataclasses import replace

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, HEAD_BYTES, Source, read_to_checksum
from ml.readers.dicom.annotations import machine_reading
from ml.readers.dicom.attributes import Attributes
from ml.readers.dicom.details import identity, with_details
from ml.readers.dicom.header import DamagedHeader, Header, parsing, read_header
from ml.readers.exams import LEADS, Recording
from ml.readers.leads import ASK, UNKNOWN_FORMAT, UNNAMED, Channel, lead_named, recording
from ml.readers.people import Identity
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import sentences

# The SCP-ECG and MDC schemes number the leads alike.
LEAD_CODES = dict(zip((1, 2, 61, 62, 63, 64, 3, 4, 5, 6, 7, 8, 65), (*LEADS, "-aVR"), strict=True))
LEAD_CODE = re.compile(r"(?:5\.6\.3-9-|2:)(\d{1,3})")
# pydicom's `waveform_array` knows neither big endian nor the padding value.
SAMPLE_TYPES = {"SB": "i1", "UB": "u1", "SS": "i2", "US": "u2", "SL": "i4", "UL": "u4"}
ONE_BEAT = re.compile("MEDIAN|AVERAGE|REPRESENTATIVE|TEMPLATE", re.IGNORECASE)
DAMAGED = sentences(_("The ECG is damaged or cut short."), AGAIN)


def read_waveform(header: Header, budget: limits.Budget) -> tuple[Recording, Identity]:
    try:
        with parsing(header.attributes.meter, budget):
            group = _rhythm_strip(header)
            channels = _channels(header, group, budget)
    except DamagedHeader as error:
        raise Refusal(DAMAGED) from error
    ecg = replace(recording(channels, _hertz(group)), machine=machine_reading(header.attributes, budget))
    return with_details(ecg, header.attributes), identity(header.attributes)


def read_again(source: Source, budget: limits.Budget) -> Header:
    """An ECG's file is read a second time, so that an upload's samples and PDFs are never all in memory."""
    try:
        with source.open(whole=True) as stream:
            header = read_header(stream, stream.read(HEAD_BYTES), budget)
            read_to_checksum(stream)
    except DamagedHeader as error:
        raise Refusal(DAMAGED) from error
    if header is None:
        raise Refusal(DAMAGED)
    return header


def _rhythm_strip(header: Header) -> Attributes:
    strips = [group for group in header.waveforms if not ONE_BEAT.search(group.text("MultiplexGroupLabel"))]
    if not strips:
        raise Refusal(_("The ECG holds only an averaged beat, and no rhythm strip."), ASK)
    return max(strips, key=_worth)


def _hertz(group: Attributes) -> float:
    return group.number("SamplingFrequency") or 0


def _definitions(group: Attributes) -> list[Attributes]:
    return group.items("ChannelDefinitionSequence")[: limits.MAX_CHANNELS]


def _worth(group: Attributes) -> tuple[bool, int, float]:
    """An averaged beat need not be labelled as one, but it is short."""
    seconds = group.integer("NumberOfWaveformSamples") / (_hertz(group) or 1)
    return seconds > 2, len(set(map(_lead, _definitions(group))) - {None, UNNAMED}), seconds


def _coded(channel: Attributes, sequence: str, keyword: str) -> str:
    return next((code.text(keyword) for code in channel.items(sequence)), "")


def _lead(channel: Attributes) -> str | None:
    code = LEAD_CODE.fullmatch(_coded(channel, "ChannelSourceSequence", "CodeValue"))
    if code and int(code[1]):  # 0 is "unspecified"
        return LEAD_CODES.get(int(code[1]))
    meaning = _coded(channel, "ChannelSourceSequence", "CodeMeaning")
    return lead_named(meaning) or lead_named(channel.text("ChannelLabel"))


def _channels(header: Header, group: Attributes, budget: limits.Budget) -> list[Channel]:
    definitions, count = _definitions(group), group.integer("NumberOfWaveformSamples")
    data = group.binary("WaveformData")
    if not definitions or len(definitions) != group.integer("NumberOfWaveformChannels") or not data:
        raise Refusal(DAMAGED)
    sample_type = SAMPLE_TYPES.get(group.text("WaveformSampleInterpretation"))
    if not sample_type:
        raise Refusal(UNKNOWN_FORMAT)
    dtype = np.dtype(("<" if header.is_little_endian else ">") + sample_type)
    if len(data) > limits.MAX_WAVEFORM_BYTES:
        raise Refusal(limits.long_recording(limits.MAX_WAVEFORM_BYTES))
    budget.waveforms.spend(len(data))
    if not 0 <= len(data) - count * len(definitions) * dtype.itemsize <= 1:
        raise Refusal(DAMAGED)
    stored = np.frombuffer(data, dtype, count * len(definitions)).reshape(count, len(definitions)).T
    padding = group.binary("WaveformPaddingValue")[: dtype.itemsize]
    # A padding value of zero can't be told from the baseline.
    missing = np.frombuffer(padding, dtype)[0] if len(padding) == dtype.itemsize and any(padding) else None
    return [_channel(definition, row, missing) for definition, row in zip(definitions, stored, strict=True)]


def _channel(definition: Attributes, stored: np.ndarray, missing: np.integer | None) -> Channel:
    sensitivity = definition.number("ChannelSensitivity")
    values = stored * (
        (sensitivity or 1.0) * (definition.number("ChannelSensitivityCorrectionFactor") or 1.0)
    )
    values += definition.number("ChannelBaseline") or 0
    if missing is not None:
        values[stored == missing] = np.nan
    unit = _coded(definition, "ChannelSensitivityUnitsSequence", "CodeValue") if sensitivity else ""
    return Channel(_lead(definition), unit, values)
