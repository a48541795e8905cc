"""Generates DICOM cine stacks from any pixel array, in the forms that scanners and archives write them.

images = stack(pixels)                  # pydicom datasets, slice by slice, free to alter
write_zip(tmp_path / "study.zip", images)
"""

import io
import zipfile
from copy import copy
from functools import partial

import imagecodecs
import numpy as np
from pydicom import Dataset, FileMetaDataset, dcmwrite, uid
from pydicom.encaps import encapsulate
from pydicom.pixels.encoders import RLELosslessEncoder

SHORT_AXIS = (0.6, 0.8, 0.0, -0.48, 0.36, -0.8)
AXIAL = (1, 0, 0, 0, 1, 0)
SAGITTAL = (0, 1, 0, 0, 0, -1)
CORONAL = (1, 0, 0, 0, 0, -1)
FOUR_CHAMBER = (0.6, 0.8, 0.0, 0.64, -0.48, -0.6)
TWO_CHAMBER = (0.64, -0.48, -0.6, -0.48, 0.36, -0.8)

ENCODERS = {
    uid.JPEGBaseline8Bit: partial(imagecodecs.jpeg8_encode, level=98),
    uid.JPEGExtended12Bit: partial(imagecodecs.jpeg8_encode, level=98, bitspersample=12),
    uid.JPEGLossless: partial(imagecodecs.jpeg8_encode, lossless=True, predictor=6, bitspersample=16),
    uid.JPEGLosslessSV1: partial(imagecodecs.jpeg8_encode, lossless=True, predictor=1, bitspersample=16),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEGLSNearLossless: partial(imagecodecs.jpegls_encode, level=2),
    uid.JPEG2000Lossless: partial(imagecodecs.jpeg2k_encode, codecformat="j2k", reversible=True),
    uid.JPEG2000: partial(imagecodecs.jpeg2k_encode, codecformat="j2k", reversible=False, level=90),
    uid.HTJ2KLossless: partial(imagecodecs.htj2k_encode, reversible=True),
}


def noise(slices=6, phases=10, rows=24, columns=20, seed=0):
    """12-bit frames that all differ, each with a black border as a scan has."""
    inside = np.random.default_rng(seed).integers(1, 1000, (slices, phases, rows - 6, columns - 6), np.uint16)
    return np.pad(inside, ((0, 0), (0, 0), (3, 3), (3, 3)))


def stack(
    pixels,
    *,
    spacing_mm=(1.5, 1.25),
    pitch_mm=10.0,
    first_mm=0.0,
    orientation=SHORT_AXIS,
    beat_ms=800,
    series=5,
    minute=10,
    **tags,
):
    """One dataset for each frame of `pixels` (slices, phases, rows, columns; 8- or 16-bit integers).

    `minute` says when in the exam the series began. Other keywords set DICOM attributes; None removes one.
    """
    slices, phases, rows, columns = pixels.shape
    along, down = np.array(orientation, float).reshape(2, 3)
    corner = -along * spacing_mm[1] * (columns - 1) / 2 - down * spacing_mm[0] * (rows - 1) / 2
    common = Dataset()
    attributes = {
        "SOPClassUID": uid.MRImageStorage,
        "Modality": "MR",
        "ImageType": ["ORIGINAL", "PRIMARY", "M"],
        "PatientName": "Example^Erika",
        "PatientID": "H4711",
        "StudyDate": "20240315",
        "StudyInstanceUID": "2.25.1001",
        "FrameOfReferenceUID": "2.25.1002",
        "SeriesInstanceUID": f"2.25.2{series:03}",
        "SeriesNumber": series,
        "ScanningSequence": "GR",
        "FlipAngle": 55,
        "SliceThickness": round(0.8 * pitch_mm, 2),
        "ImageOrientationPatient": [round(float(value), 6) for value in orientation],
        "PixelSpacing": [round(float(value), 6) for value in spacing_mm],
        "SamplesPerPixel": 1,
        "PhotometricInterpretation": "MONOCHROME2",
        "Rows": rows,
        "Columns": columns,
        "BitsAllocated": 8 * pixels.itemsize,
        "BitsStored": 8 * pixels.itemsize,
        "HighBit": 8 * pixels.itemsize - 1,
        "PixelRepresentation": int(pixels.dtype.kind == "i"),
    }
    common.update(attributes)
    images = []
    for index in range(slices):
        position = corner + np.cross(along, down) * (first_mm + index * pitch_mm)
        seconds = 60 * minute + 4 * index
        for phase in range(phases):
            image = Dataset({element.tag: copy(element) for element in common})
            image.InstanceNumber = len(images) + 1
            image.SOPInstanceUID = uid.generate_uid(None, [f"{series} {minute} {first_mm} {len(images)}"])
            image.ImagePositionPatient = [round(float(value), 6) for value in position]
            image.AcquisitionTime = f"09{seconds // 60:02}{seconds % 60:02}"
            image.TriggerTime = round(phase * beat_ms / phases, 3)
            image.add_new("PixelData", "OW" if pixels.itemsize > 1 else "OB", pixels[index, phase].tobytes())
            images.append(image)
    return altered(images, **tags)


def altered(images, **tags):
    """The same datasets, with DICOM attributes set, or removed where None."""
    for image in images:
        for keyword, value in tags.items():
            if value is not None:
                setattr(image, keyword, value)
            elif keyword in image:
                delattr(image, keyword)
    return images


def enhanced(images):
    """One Enhanced MR dataset holding `images` as its frames."""
    first = images[0]
    result = Dataset({element.tag: copy(element) for element in first})
    result.SOPClassUID = uid.EnhancedMRImageStorage
    result.NumberOfFrames = len(images)
    result.PixelData = b"".join(image.PixelData for image in images)
    result.SharedFunctionalGroupsSequence = _item(
        PlaneOrientationSequence=_item(ImageOrientationPatient=first.ImageOrientationPatient),
        PixelMeasuresSequence=_item(PixelSpacing=first.PixelSpacing, SliceThickness=first.SliceThickness),
    )
    result.PerFrameFunctionalGroupsSequence = [
        _item(
            PlanePositionSequence=_item(ImagePositionPatient=image.ImagePositionPatient),
            CardiacSynchronizationSequence=_item(NominalCardiacTriggerDelayTime=float(image.TriggerTime)),
            FrameContentSequence=_item(FrameAcquisitionDateTime=image.StudyDate + image.AcquisitionTime),
            MRImageFrameTypeSequence=_item(FrameType=image.ImageType),
            PixelValueTransformationSequence=_item(
                RescaleSlope=image.get("RescaleSlope", 1), RescaleIntercept=image.get("RescaleIntercept", 0)
            ),
        )[0]
        for image in images
    ]
    moved = (
        "ImagePositionPatient ImageOrientationPatient PixelSpacing SliceThickness TriggerTime AcquisitionTime"
    )
    return altered([result], **dict.fromkeys(moved.split()))[0]


def _item(**tags):
    return altered([Dataset()], **tags)


def encode(image, syntax=uid.ExplicitVRLittleEndian, *, damage=bytes, fragments=1, bare=False):
    """The dataset as a file. `damage` alters each compressed stream; `bare` omits preamble and file meta."""
    image = Dataset({element.tag: copy(element) for element in image})
    image.file_meta = FileMetaDataset()
    image.file_meta.TransferSyntaxUID = syntax
    image.file_meta.MediaStorageSOPClassUID = image.get("SOPClassUID", uid.MRImageStorage)
    if syntax.is_compressed:
        values = np.frombuffer(image.PixelData, f"<u{image.BitsAllocated // 8}")
        frames = values.reshape(-1, image.Rows, image.Columns)
        streams = [damage(compress(frame, syntax)) for frame in frames]
        image.add_new("PixelData", "OB", encapsulate(streams, fragments, has_bot=False))
    elif not syntax.is_little_endian:
        image.PixelData = np.frombuffer(image.PixelData, "<u2").byteswap().tobytes()
    if bare:
        del image.file_meta
    else:
        image.preamble = bytes(128)
    file = io.BytesIO()
    dcmwrite(file, image, implicit_vr=syntax.is_implicit_VR, little_endian=syntax.is_little_endian)
    return file.getvalue()


def compress(frame, syntax):
    """The frame's stream. For a syntax that nothing here can write, its bytes stand in."""
    if syntax != uid.RLELossless:
        return ENCODERS.get(syntax, np.ndarray.tobytes)(frame)
    rows, columns = frame.shape
    bits = 8 * frame.itemsize
    layout = {"rows": rows, "columns": columns, "bits_allocated": bits, "bits_stored": bits}
    grey = {"samples_per_pixel": 1, "pixel_representation": 0, "photometric_interpretation": "MONOCHROME2"}
    return RLELosslessEncoder.encode(frame, encoding_plugin="pydicom", number_of_frames=1, **layout, **grey)


def as_files(content):
    """{name: bytes} from such a mapping, or from a list of datasets and bytes."""
    if not isinstance(content, dict):
        content = {f"IM{index:05}": item for index, item in enumerate(content)}
    return {name: encode(item) if isinstance(item, Dataset) else item for name, item in content.items()}


def write_folder(folder, content):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in as_files(content).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def zipped(content, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, data in as_files(content).items():
            archive.writestr(name, data)
    return file.getvalue()


def write_zip(path, content):
    path.write_bytes(zipped(content))
    return path
