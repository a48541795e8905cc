"""Gives a stored copy every attribute that the standard requires of its class (DICOM PS3.3, annex A)."""

from pydicom import Dataset

from ml.readers.dicom.copies import DESCRIPTIONS, INFANT_AGE, update
from ml.readers.notes import Note, as_warnings, copy_marks, notes_in_copy

MAKER = "CardioWeb"
UNKNOWN_DATE, UNKNOWN_TIME = "19000101", "000000"  # where a value is required, as anonymisers write it
# These must be present, and may be empty.
EMPTY = ("AccessionNumber", "StudyID", "StudyTime", "ReferringPhysicianName", "Manufacturer")
EMPTY_IN_IMAGES = ("PatientPosition", "PositionReferenceIndicator")
EMPTY_BY_MODALITY = {
    "MR": (*EMPTY_IN_IMAGES, "MRAcquisitionType", "RepetitionTime", "EchoTime", "EchoTrainLength"),
    "CT": (*EMPTY_IN_IMAGES, "AcquisitionNumber"),
    "ECG": ("AcquisitionContextSequence",),
    "US": ("PatientOrientation",),
    "SR": ("ReferencedPerformedProcedureStepSequence", "PerformedProcedureCodeSequence"),
}
BODY_PARTS = {"MR": "HEART", "CT": "CHEST", "ECG": "HEART"}
KEPT = "Date, time, sex, age, height and weight are kept"
PIXELS = {  # by Burned In Annotation, which only an echo's copies state
    None: "Pixels are not searched for text",
    "NO": "Cropped to the declared image regions; no text was found",
    "YES": "NOT DE-IDENTIFIED: the picture may show a name",
}


def complete(copy: Dataset, patient_id: str) -> None:
    for keyword in (*EMPTY, *EMPTY_BY_MODALITY[copy.Modality]):
        if keyword not in copy:
            setattr(copy, keyword, None)
    copy.PatientID = patient_id
    if "SeriesNumber" not in copy:  # only a cine's other views and an echo's findings have one
        # Older copies call any CT a calcium scan.
        update(copy, SeriesNumber=1, SeriesDescription=DESCRIPTIONS[copy.Modality])
    if copy.Modality in BODY_PARTS:
        copy.BodyPartExamined = BODY_PARTS[copy.Modality]
    _state_what_was_done(copy)
    if copy.Modality == "MR":
        _complete_mr(copy)
    elif copy.Modality == "ECG":
        _complete_ecg(copy)
    elif copy.Modality == "SR":
        _number_and_date(copy)
    elif copy.Modality == "US" and not copy.BodyPartExamined:
        copy.Laterality = None  # required of a part that may be paired


def _stand_ins(copy: Dataset) -> list[str]:
    """Names each value of the export that is not the source's own."""
    needs_date = copy.Modality in ("ECG", "SR")
    applies = {
        "Date not known: 1 January 1900 stands in": needs_date and not copy.StudyDate,
        "Time not known: midnight stands in": needs_date and not copy.StudyTime,
        "Sequence not known: gradient echo stands in": copy.Modality == "MR"
        and not copy.get("ScanningSequence"),
        "Speed not known: a frame time of 0 stands in": copy.get("FrameTime") == 0,
        "One month stands for any age under a year": copy.PatientAge == INFANT_AGE,
    }
    return [statement for statement, is_so in applies.items() if is_so]


def _state_what_was_done(copy: Dataset) -> None:
    """No profile of PS3.15 is claimed, nor that the identity is removed, which would cover the pixels too."""
    method = copy["DeidentificationMethod"]
    notes = notes_in_copy(method.value if method.VM > 1 else [method.value])
    burned_in = copy.get("BurnedInAnnotation")
    method.value = [*copy_marks(as_warnings(notes)), KEPT, PIXELS[burned_in], *_stand_ins(copy)]
    copy.pop("PatientIdentityRemoved", None)
    if burned_in == "YES":
        copy.PatientIdentityRemoved = "NO"
    if copy.StudyDate:
        copy.LongitudinalTemporalInformationModified = "UNMODIFIED"
    if Note.LOSSY in notes:
        copy.LossyImageCompression = "01"


def _complete_mr(image: Dataset) -> None:
    """The sequence and its variant may not be empty, and only the variant may have a term of our own."""
    # Spin echo, inversion recovery and echo planar are never taken for a cine, which leaves gradient echo.
    image.ScanningSequence = image.get("ScanningSequence") or "GR"
    image.SequenceVariant = image.get("SequenceVariant") or "UNKNOWN"
    image.ImageType = ["DERIVED", "PRIMARY", "OTHER"]
    if image.TriggerTime is None:  # it and cardiac gating each require the other
        del image.TriggerTime
        image.ScanOptions = None
    else:
        image.ScanOptions = image.get("ScanOptions") or "CG"


def _number_and_date(copy: Dataset) -> None:
    update(
        copy,
        InstanceNumber=1,
        ContentDate=copy.StudyDate or UNKNOWN_DATE,
        ContentTime=copy.StudyTime or UNKNOWN_TIME,
    )


def _complete_ecg(recording: Dataset) -> None:
    _number_and_date(recording)
    update(
        recording,
        AcquisitionDateTime=recording.ContentDate + (recording.StudyTime or ""),
        Manufacturer=MAKER,
        ManufacturerModelName=MAKER,
        DeviceSerialNumber="0",
        SoftwareVersions=MAKER,
    )
    strip = recording.WaveformSequence[0]
    strip.WaveformOriginality = "DERIVED"  # it is rescaled, and some limb leads may be sums of the others
    for channel in strip.ChannelDefinitionSequence:
        channel.ChannelSampleSkew = 0
