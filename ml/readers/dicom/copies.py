"""Writes de-identified copies of the frames and waveforms that were used.

Each copy is built from nothing, out of parsed numbers and decoded pixels. No text, UID, private element
or compressed stream of the original can reach it.
"""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

import numpy as np
from pydicom.datadict import dictionary_VR
from pydicom.dataelem import DataElement
from pydicom.dataset import Dataset
from pydicom.filebase import DicomBytesIO
from pydicom.filewriter import write_data_element
from pydicom.tag import Tag
from pydicom.uid import (
    PYDICOM_IMPLEMENTATION_UID,
    CTImageStorage,
    ExplicitVRLittleEndian,
    MRImageStorage,
    generate_uid,
)
from pydicom.valuerep import format_number_as_ds

from ml.readers.dicom.beats import Beat
from ml.readers.dicom.frames import Frame
from ml.readers.dicom.stack import Stack
from ml.readers.dicom.waveforms import LEAD_CODES
from ml.readers.exams import LEADS, Ct, Ecg, Subject
from ml.readers.notes import COPY_MARK, Note, sentences

ECG_32_BIT = "1.2.840.10008.5.1.4.1.1.9.1.4"
MISSING_SAMPLE = -(2**31)

Elements = dict[int, bytes]  # encoded, so that those which files share are encoded only once


def write_copies(
    folder: Path, stack: Stack, stored: Mapping[Frame, np.ndarray], subject: Subject, when: date | None
) -> None:
    """One uncompressed MR image for each frame of the stack, as a single series."""
    series = _series(MRImageStorage, "MR", "Short-axis cine", sentences(stack.notes)) | _exam(subject, when)
    series |= _grey("M")
    scales = {
        (frame.slope, frame.intercept, frame.inverted, values.dtype.kind) for frame, values in stored.items()
    }
    encoded_scales = {scale: _scale(*scale) for scale in scales}
    first_number = 1
    for beat in stack.beats:
        shared = series | _slice(beat)
        for slot, frame in zip(beat.slots, beat.frames, strict=True):
            kind, number = stored[frame].dtype.kind, first_number + slot
            own = _instance(
                InstanceNumber=number,
                TriggerTime=_decimal(frame.trigger_ms) if beat.step_ms else None,
                PixelData=stored[frame].astype(f"<{kind}2", copy=False).tobytes(),
            )
            scale = encoded_scales[frame.slope, frame.intercept, frame.inverted, kind]
            (folder / f"cine-{number:05}.dcm").write_bytes(_file(shared | scale | own))
        first_number += beat.length


def write_ct_copies(folder: Path, ct: Ct) -> None:
    """One uncompressed CT image for each slice, in Hounsfield units."""
    rows, columns = ct.hounsfield.shape[1:]
    shared = _series(CTImageStorage, "CT", "Calcium score", ct.warnings) | _exam(ct.subject, ct.exam_date)
    shared |= _grey("AXIAL") | _scale(1, 0, False, "i")
    shared |= _encoded(
        ImageOrientationPatient=[1, 0, 0, 0, 1, 0],
        PixelSpacing=[_decimal(value) for value in ct.pixel_spacing_mm],
        Rows=rows,
        Columns=columns,
        SliceThickness=_decimal(ct.thickness_mm),
        KVP=_decimal(ct.kilovolts),
    )
    for number, (values, position) in enumerate(zip(ct.hounsfield, ct.slice_positions_mm, strict=True), 1):
        own = _instance(
            InstanceNumber=number,
            ImagePositionPatient=[0, 0, _decimal(-position)],
            PixelData=values.astype("<i2", copy=False).tobytes(),
        )
        (folder / f"ct-{number:05}.dcm").write_bytes(_file(shared | own))


def write_ecg_copy(folder: Path, ecg: Ecg) -> None:
    """The twelve leads as one DICOM waveform of 32-bit samples."""
    known = np.isfinite(ecg.leads)
    step = float(abs(ecg.leads[known]).max(initial=0)) / 2**30 or 1
    samples = np.where(known, (ecg.leads.astype(float) / step).round(), MISSING_SAMPLE).astype("<i4")
    scale = {
        "ChannelSensitivity": _decimal(step),
        "ChannelSensitivityUnitsSequence": _code("mV", "UCUM", "millivolt"),
        "ChannelSensitivityCorrectionFactor": 1,
        "ChannelBaseline": 0,
    }
    channels = [
        _item(
            ChannelSourceSequence=_code(f"2:{code}", "MDC", f"Lead {lead}"),
            WaveformBitsStored=32,
            **(scale if ecg.in_millivolts else {}),
        )
        for code, lead in LEAD_CODES.items()
        if lead in LEADS
    ]
    group = _item(
        WaveformOriginality="ORIGINAL",
        NumberOfWaveformChannels=len(channels),
        NumberOfWaveformSamples=samples.shape[1],
        SamplingFrequency=_decimal(ecg.hertz),
        MultiplexGroupLabel="RHYTHM",
        ChannelDefinitionSequence=channels,
        WaveformBitsAllocated=32,
        WaveformSampleInterpretation="SL",
    )
    group.add_new("WaveformPaddingValue", "OW", np.array(MISSING_SAMPLE, "<i4").tobytes())
    group.add_new("WaveformData", "OW", samples.T.tobytes())
    shared = _series(ECG_32_BIT, "ECG", "12-lead ECG", ecg.warnings) | _exam(ecg.subject, ecg.exam_date)
    (folder / "ecg.dcm").write_bytes(_file(shared | _instance(WaveformSequence=[group])))


def _item(**attributes: object) -> Dataset:
    item = Dataset()
    item.update(attributes)  # type: ignore[arg-type]
    return item


def _code(value: str, scheme: str, meaning: str) -> list[Dataset]:
    return [_item(CodeValue=value, CodingSchemeDesignator=scheme, CodeMeaning=meaning)]


def _instance(**attributes: object) -> Elements:
    uid = generate_uid(None)
    return _encoded(MediaStorageSOPInstanceUID=uid, SOPInstanceUID=uid, **attributes)


def _series(sop_class: str, modality: str, description: str, warnings: tuple[str, ...]) -> Elements:
    return _encoded(
        FileMetaInformationVersion=b"\0\1",
        MediaStorageSOPClassUID=sop_class,
        TransferSyntaxUID=ExplicitVRLittleEndian,
        ImplementationClassUID=PYDICOM_IMPLEMENTATION_UID,
        SOPClassUID=sop_class,
        StudyInstanceUID=generate_uid(None),
        SeriesInstanceUID=generate_uid(None),
        Modality=modality,
        SeriesDescription=description,
        PatientIdentityRemoved="YES",
        DeidentificationMethod=[COPY_MARK, *(note.name for note in Note if note.value in warnings)],
    )


def _grey(image_type: str) -> Elements:
    return _encoded(
        FrameOfReferenceUID=generate_uid(None),
        ImageType=["DERIVED", "PRIMARY", image_type],
        SamplesPerPixel=1,
        BitsAllocated=16,
        BitsStored=16,
        HighBit=15,
    )


def _exam(subject: Subject, when: date | None) -> Elements:
    years = subject.age_years
    return _encoded(
        StudyDate=when.strftime("%Y%m%d") if when else None,
        PatientName=None,
        PatientID=None,
        PatientBirthDate=None,
        PatientSex=subject.sex[0].upper() if subject.sex else None,
        # 000Y reads as unknown, so every infant is given one month.
        PatientAge=None if years is None else f"{years:03.0f}Y" if years else "001M",
        PatientSize=_decimal(subject.height_cm and subject.height_cm / 100),
        PatientWeight=_decimal(subject.weight_kg),
    )


def _slice(beat: Beat) -> Elements:
    plane = beat.plane
    return _encoded(
        ImagePositionPatient=[_decimal(value) for value in plane.position],
        ImageOrientationPatient=[_decimal(value) for value in plane.orientation],
        PixelSpacing=[_decimal(value) for value in plane.spacing],
        Rows=plane.shape[0],
        Columns=plane.shape[1],
        SliceThickness=_decimal(beat.first.thickness),
        CardiacNumberOfImages=_integer(beat.first.phase_count),
        NominalInterval=_integer(beat.first.beat_ms),
    )


def _scale(slope: float, intercept: float, inverted: bool, kind: str) -> Elements:
    return _encoded(
        RescaleSlope=_decimal(slope),
        RescaleIntercept=_decimal(intercept),
        PhotometricInterpretation="MONOCHROME1" if inverted else "MONOCHROME2",
        PixelRepresentation=int(kind == "i"),
    )


def _integer(value: float | None) -> int | None:
    return round(value) if value and 0 < value < 2**31 - 1 else None


def _decimal(value: float | None) -> str | None:
    return None if value is None else format_number_as_ds(float(value))


def _encoded(**attributes: object) -> Elements:
    elements = {}
    for keyword, value in attributes.items():
        tag = Tag(keyword)
        buffer = DicomBytesIO()
        buffer.is_little_endian, buffer.is_implicit_VR = True, False
        write_data_element(
            buffer, DataElement(tag, "OW" if keyword == "PixelData" else dictionary_VR(tag), value)
        )
        elements[int(tag)] = buffer.getvalue()
    return elements


def _file(elements: Elements) -> bytes:
    meta_length = sum(len(data) for tag, data in elements.items() if tag >> 16 == 2)
    elements = elements | _encoded(FileMetaInformationGroupLength=meta_length)
    return b"".join([bytes(128), b"DICM", *(elements[tag] for tag in sorted(elements))])
