import numpy as np
import pytest
from pydicom import dcmread, uid

from ml.readers.intake import read_upload
from tests.ml.readers.clean import OTHER_PIXELS, PIXELS, assert_same, clean_files
from tests.ml.readers.synthetic import AXIAL, TWO_CHAMBER, encode, enhanced, stack

BODY = {"PatientSex": "F", "PatientBirthDate": "19690720", "PatientSize": 1.67, "PatientWeight": 61.3}
FORMS = {
    "enhanced and compressed": lambda: [encode(enhanced(stack(PIXELS, **BODY)), uid.JPEGLSNearLossless)],
    "inverted and rescaled": lambda: stack(
        PIXELS.astype(np.int16) - 9,
        PhotometricInterpretation="MONOCHROME1",
        RescaleSlope=1.37,
        PatientAge="003M",
    ),
    "8-bit, untimed, oddly angled": lambda: stack(
        PIXELS.astype(np.uint8), TriggerTime=None, orientation=TWO_CHAMBER, SeriesDescription="SAX"
    )[1:],
    "repeated, retimed, with gaps": lambda: [
        *clean_files()[1:14],
        *clean_files()[15:23],
        *clean_files()[30:],
        *stack(OTHER_PIXELS[:1, :7], series=8, minute=30, first_mm=60),
        *stack(OTHER_PIXELS[:1], series=9, minute=31, first_mm=41),
    ],
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_copies_read_back_to_the_same_cine(read, tmp_path, form):
    cine = read(form(), copies=tmp_path / "copies")
    [again] = read_upload([tmp_path / "copies" / "0"])
    assert_same(again, cine)


def test_copies_hold_only_the_frames_used_and_nothing_that_names_anyone(read, tmp_path):
    texts = "PatientName PatientID SeriesDescription ProtocolName ImageComments InstitutionName SequenceName"
    images = stack(PIXELS, **BODY, **dict.fromkeys(texts.split(), "Lovelace"))
    scout = stack(OTHER_PIXELS[:, :1], series=1, orientation=AXIAL, PatientName="Lovelace", PatientID=None)
    for image in images:
        image.private_block(0x0029, "Vendor", create=True).add_new(0x10, "LO", "Lovelace")

    def with_comment(stream):
        return stream[:2] + b"\xff\xfe\x00\x0aLovelace" + stream[2:]

    read(
        [*(encode(image, uid.JPEGLosslessSV1, damage=with_comment) for image in images), *scout],
        copies=tmp_path,
    )

    files = sorted((tmp_path / "0").iterdir())
    copies = [dcmread(file) for file in files]
    np.testing.assert_array_equal([copy.pixel_array for copy in copies], PIXELS.reshape(60, 24, 20))
    assert len({copy.SOPInstanceUID for copy in copies}) == 60
    old_uids = {element.value for image in images for element in image if "InstanceUID" in element.keyword}
    for file, copy in zip(files, copies, strict=True):
        assert b"Lovelace" not in file.read_bytes()
        assert b"19690720" not in file.read_bytes()
        assert not any(element.is_private or element.VR == "SQ" for element in copy)
        assert not (old_uids | {images[0].FrameOfReferenceUID}) & {e.value for e in copy if e.VR == "UI"}


def test_a_second_attempt_replaces_the_first_and_a_refusal_leaves_nothing(read, upload, tmp_path):
    copies = tmp_path / "copies"
    read(clean_files(), copies=copies)
    ct = stack(PIXELS[:1, :1], Modality="CT", StudyInstanceUID="2.25.8")
    cine, _ = read_upload([upload([*clean_files()[:40], *ct])], copies=copies)
    assert [folder.name for folder in copies.iterdir()] == ["0"]
    assert_same(read_upload([copies])[0], cine)
