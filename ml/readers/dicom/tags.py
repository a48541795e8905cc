"""The DICOM attributes that intake reads, and their values as Python types.

An enhanced file's attribute shares the name of its classic twin, so that later code sees one kind.
"""

import math
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import Any

Tags = dict[str, Any]  # text as it is in the file; binary values as numbers

TEXT = {
    0x00020002: "sop_class",
    0x00020010: "syntax",
    0x00080008: "image_type",
    0x00080016: "sop_class",
    0x00080018: "sop_uid",
    0x00080020: "study_date",
    0x00080021: "series_date",
    0x00080022: "acquisition_date",
    0x0008002A: "acquisition_datetime",
    0x00080031: "series_time",
    0x00080032: "acquisition_time",
    0x00080033: "content_time",
    0x00080060: "modality",
    0x00080100: "code",
    0x00080104: "meaning",
    0x0008103E: "description",
    0x00089007: "image_type",
    0x00089208: "component",
    0x00089209: "contrast",
    0x00100010: "name",
    0x00100020: "patient_id",
    0x00100030: "birth_date",
    0x00100040: "sex",
    0x00101010: "age",
    0x00101020: "height",
    0x00101030: "weight",
    0x00180010: "contrast_agent",
    0x00180015: "body_part",
    0x00180020: "scanning_sequence",
    0x00180024: "sequence_name",
    0x00180050: "thickness",
    0x00180060: "kilovolts",
    0x00180081: "echo_time",
    0x00180082: "inversion_time",
    0x00181060: "trigger_time",
    0x00181062: "beat_ms",
    0x00181090: "phase_count",
    0x00181314: "flip_angle",
    0x00189005: "sequence_name",
    0x00189009: "inversion_recovery",
    0x00189014: "phase_contrast",
    0x00189024: "saturation_recovery",
    0x00189028: "tagging",
    0x00189074: "acquisition_datetime",
    0x00189342: "contrast_given",
    0x0020000D: "study_uid",
    0x0020000E: "series_uid",
    0x00200011: "series_number",
    0x00200012: "acquisition_number",
    0x00200013: "instance_number",
    0x00200032: "position",
    0x00200037: "orientation",
    0x00200052: "frame_of_reference",
    0x00200100: "temporal_position",
    0x00120063: "deidentification",
    0x00280004: "photometric",
    0x00280008: "frame_count",
    0x00280030: "spacing",
    0x00280301: "burned_in",
    0x00281052: "intercept",
    0x00281053: "slope",
    0x003A001A: "hertz",
    0x003A0020: "group_label",
    0x003A0203: "channel_label",
    0x003A0210: "sensitivity",
    0x003A0212: "correction",
    0x003A0213: "baseline",
    0x54001006: "sample_type",
}
BINARY = {  # name, struct code
    0x00189030: ("tag_spacing", "d"),
    0x00189082: ("echo_time", "d"),
    0x00209128: ("temporal_position", "I"),
    0x00209153: ("trigger_delay", "d"),
    0x00209156: ("acquisition_number", "H"),
    0x00209251: ("beat_ms", "d"),
    0x00280002: ("samples", "H"),
    0x00280010: ("rows", "H"),
    0x00280011: ("columns", "H"),
    0x00280100: ("bits_allocated", "H"),
    0x00280101: ("bits_stored", "H"),
    0x00280103: ("signed", "H"),
    0x003A0005: ("channel_count", "H"),
    0x003A0010: ("sample_count", "I"),
}
PLACES = {0x5400100A: "padding", 0x54001010: "waveform_data"}  # kept as (offset, length)
LISTS = {  # sequences kept as lists of their items
    0x003A0200: "channels",
    0x003A0208: "source",
    0x003A0211: "unit",
    0x54000100: "waveforms",
}
SHARED_GROUPS = 0x52009229
FRAME_GROUPS = 0x52009230
FUNCTIONAL_GROUPS = {
    0x00189006,  # MR imaging modifier
    0x00189112,  # MR timing
    0x00189114,  # MR echo
    0x00189115,  # MR modifier
    0x00189118,  # cardiac synchronization
    0x00189226,  # MR image frame type
    0x00189325,  # CT X-ray details
    0x00189329,  # CT image frame type
    0x00189341,  # contrast usage
    0x00209111,  # frame content
    0x00209113,  # plane position
    0x00209116,  # plane orientation
    0x00209170,  # shared attributes of a converted classic series
    0x00209171,  # its attributes per frame
    0x00289110,  # pixel measures
    0x00289145,  # pixel value transformation
}
PIXEL_DATA = 0x7FE00010


@lru_cache(maxsize=4096)
def numbers(text: str) -> tuple[float, ...]:
    """The values of a decimal string; none if any is not a number. Some exporters write decimal commas."""
    with suppress(ValueError):
        values = tuple(float(part) for part in text.replace(",", ".").split("\\"))
        if all(abs(value) < 1e15 for value in values):
            return values
    return ()


def number(value: str | float | None) -> float | None:
    if isinstance(value, str):
        return next(iter(numbers(value)), None)
    return value if value is not None and math.isfinite(value) else None


def day(text: str) -> date | None:
    """A real date. Anonymisers leave zeros or 1 January 1900 in its place."""
    with suppress(ValueError):
        value = date.fromisoformat(text.replace(".", "").replace("-", "")[:8])
        if value > date(1901, 1, 1):
            return value
    return None


@lru_cache(maxsize=4096)
def moment(date_text: str, time_text: str) -> float | None:
    """Seconds on a clock that runs on past midnight, where the date is known."""
    digits = time_text.replace(":", "").partition("+")[0].partition("-")[0].ljust(6, "0")
    parts = numbers(f"{digits[:2]}\\{digits[2:4]}\\{digits[4:]}")
    if not time_text or len(parts) != 3:
        return None
    return (day(date_text) or date.min).toordinal() * 86400 + parts[0] * 3600 + parts[1] * 60 + parts[2]
