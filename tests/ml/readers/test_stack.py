"""Choosing and ordering the short-axis cine."""

import random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydicom import uid
from scipy.spatial.transform import Rotation

from ml.readers.notes import Note
from tests.ml.readers.clean import OTHER_PIXELS, PIXELS, POSITIONS, assert_clean, clean_files
from tests.ml.readers.synthetic import (
    AXIAL,
    CORONAL,
    FOUR_CHAMBER,
    SAGITTAL,
    SHORT_AXIS,
    TWO_CHAMBER,
    altered,
    encode,
    enhanced,
    noise,
    stack,
)

ALONG, DOWN = np.reshape(SHORT_AXIS, (2, 3))


def one_slice(index, pixels=PIXELS, **options):
    return stack(pixels[index : index + 1], **{"first_mm": 10 * index, "series": 20 + index} | options)


def without_slice(index):
    return clean_files()[: 10 * index] + clean_files()[10 * index + 10 :]


def turned(degrees, axis=ALONG):
    return tuple(Rotation.from_rotvec(degrees * axis, degrees=True).apply([ALONG, DOWN]).flat)


@settings(max_examples=6, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(range(60)),
    tilt=st.floats(-30, 30),
    spin=st.floats(0, 360),
    pitch=st.integers(4, 18),
)
def test_order_comes_from_position_and_time(read, order, tilt, spin, pitch):
    axes = Rotation.from_rotvec(tilt * DOWN, degrees=True).apply(
        np.reshape(turned(spin, np.cross(ALONG, DOWN)), (2, 3))
    )
    images = stack(PIXELS, orientation=axes.ravel(), pitch_mm=pitch, SliceThickness=8, SpacingBetweenSlices=8)
    for image, number in zip(images, order, strict=True):
        image.InstanceNumber = number
    assert_clean(read([images[index] for index in order]), positions=pitch * np.arange(6))


@pytest.mark.parametrize("frames_a_file", [60, 10])
def test_enhanced_files(read, frames_a_file):
    images = stack(PIXELS)
    parts = [
        random.Random(0).sample(images[at : at + frames_a_file], frames_a_file)
        for at in range(0, 60, frames_a_file)
    ]
    cine = read([enhanced(part) for part in parts])
    assert_clean(cine)
    assert cine.phase_times_ms == tuple(range(0, 800, 80))


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian])
def test_an_enhanced_file_with_open_ended_sequences_and_phase_frames(read, syntax):
    image = enhanced(stack(PIXELS) + stack(OTHER_PIXELS, ImageType=["ORIGINAL", "PRIMARY", "P"], minute=20))
    image.PixelSpacing = [9, 9]  # the functional groups come first
    for element in image.iterall():
        if element.VR == "SQ":
            element.is_undefined_length = True
            for item in element.value:
                item.is_undefined_length_sequence_item = True
    assert_clean(read([encode(image, syntax)]))


def test_one_series_per_slice_among_other_views(read):
    images = [
        image for index in range(6) for image in one_slice(index, minute=20 + index, beat_ms=760 + 20 * index)
    ]
    for series, view in enumerate((FOUR_CHAMBER, TWO_CHAMBER)):
        images += stack(OTHER_PIXELS[:1], orientation=view, series=40 + series)
    for series, view in enumerate((AXIAL, SAGITTAL, CORONAL, SHORT_AXIS)):
        images += stack(OTHER_PIXELS[:, :1], orientation=view, series=series)
    assert_clean(read(images))


@pytest.mark.parametrize(
    ("keyword", "share"), [("SeriesInstanceUID", 1), ("FrameOfReferenceUID", 10)], ids=["series", "frame"]
)
def test_uids_that_an_anonymiser_made_differ(read, keyword, share):
    images = stack(PIXELS)
    for index, image in enumerate(images):
        setattr(image, keyword, f"2.25.{index // share + 1}")
    assert_clean(read(images))


@pytest.mark.parametrize("halves", [(slice(0, 3), slice(3, 6)), (slice(0, 6, 2), slice(1, 6, 2))])
def test_a_stack_taken_in_two_series(read, halves):
    images = [
        image
        for half, indices in enumerate(halves)
        for index in range(6)[indices]
        for image in one_slice(index, series=half + 1, minute=10 + half)
    ]
    assert_clean(read(images))


OTHER_STACKS = {
    "axial cine": {"orientation": AXIAL},
    "sagittal cine": {"orientation": SAGITTAL},
    "coronal cine": {"orientation": CORONAL},
    "four-chamber cine": {"orientation": FOUR_CHAMBER},
    "perfusion by its recovery pulse": {"InversionTime": 110},
    "perfusion by its length": {"beat_ms": 40_000},
    "perfusion by its fixed trigger": {"beat_ms": 10},
    "perfusion by name": {"SeriesDescription": "Rest_Perf_SA"},
    "flow magnitude": {"SequenceName": "*fl2d1_v150in"},
    "flow, enhanced": {"PhaseContrast": "YES"},
    "phase images": {"ImageType": ["ORIGINAL", "PRIMARY", "P", "ND"]},
    "tagging by attribute": {"Tagging": "GRID"},
    "tagging by name": {"SeriesDescription": "cine_tagging_sax"},
    "inversion recovery": {"ScanningSequence": ["GR", "IR"]},
    "T1 map": {"ImageType": ["DERIVED", "PRIMARY", "T1 MAP"]},
    "T2 map, enhanced": {"ImageType": ["DERIVED", "PRIMARY", "VOLUME", "T2"]},
    "several beats in real time": {"beat_ms": 2400, "NominalInterval": 800},
}


@pytest.mark.parametrize("options", OTHER_STACKS.values(), ids=OTHER_STACKS)
def test_a_later_and_longer_stack_of_another_kind_is_left_out(read, options):
    other = enhanced(stack(noise(slices=7, phases=8, seed=2), series=9, minute=30, **options))
    assert_clean(read([*clean_files(), other]))


@pytest.mark.parametrize(
    "options",
    [
        {"ImageType": ["ORIGINAL", "PRIMARY", "T2", "NONE"], "Tagging": "NONE", "InversionTime": 0},
        {"ImageType": ["DERIVED", "PRIMARY", "M_FFE", "M"], "SeriesDescription": "FIESTA after perfusion"},
    ],
)
def test_a_cine_is_not_mistaken_for_another_kind(read, options):
    assert_clean(read([enhanced(stack(PIXELS, **options))]))


def test_untimed_perfusion_is_left_out(read):
    other = stack(OTHER_PIXELS, series=9, TriggerTime=None)
    for index, image in enumerate(other):
        image.AcquisitionTime = f"0930{index % 10:02}"
    assert_clean(read([*clean_files(), *other]))


@pytest.mark.parametrize("options", [{"FlipAngle": 10}, {"SeriesDescription": "cine SA atria"}], ids=str)
def test_a_later_cine_that_suits_less_is_passed_over(read, options):
    other = enhanced(stack(OTHER_PIXELS, series=9, minute=30, **options))
    assert_clean(read([*clean_files(), other]), Note.OTHER_STACK)


def test_a_stack_at_an_odd_angle_is_used_only_if_named_short_axis(read, exam_refusal):
    assert_clean(read(stack(PIXELS, orientation=TWO_CHAMBER, SeriesDescription="cine_SAX")), Note.ANGLE)
    assert "none of the moving slices" in exam_refusal(stack(PIXELS, orientation=TWO_CHAMBER))


def test_missing_and_invalid_tags(read):
    absent = (
        "SOPInstanceUID SeriesInstanceUID StudyInstanceUID FrameOfReferenceUID SeriesNumber InstanceNumber"
    )
    absent += " AcquisitionTime StudyDate ImageType SliceThickness PatientName PatientID FlipAngle Modality"
    cine = read(stack(PIXELS, **dict.fromkeys(absent.split())))
    assert_clean(cine)
    assert cine.exam_date is None


def test_uids_missing_from_some_files_or_shared_by_all(read):
    images = stack(PIXELS, SOPInstanceUID="2.25.1")
    altered(images[:20], StudyInstanceUID=None, FrameOfReferenceUID=None)
    assert_clean(read(images))


@pytest.mark.parametrize("trigger", [None, 0])
def test_without_trigger_times_the_numbering_gives_the_order(read, trigger):
    cine = read(stack(PIXELS, TriggerTime=trigger)[::-1])
    assert_clean(cine, Note.UNTIMED)
    assert cine.phase_times_ms is None


def test_temporal_positions_come_before_instance_numbers(read):
    images = stack(PIXELS, TriggerTime=None)
    for index, image in enumerate(images):
        altered([image], TemporalPositionIdentifier=index % 10 + 1, InstanceNumber=index * 7 % 60)
    assert_clean(read(images), Note.UNTIMED)


REPEATS = {
    "own series": {},
    "same series": {"series": 5},
    "same series, another heart rate": {"series": 5, "beat_ms": 870},
    "lower series number": {"series": 1},
    "a little displaced": {"first_mm": 20.005},
}


@pytest.mark.parametrize("options", REPEATS.values(), ids=REPEATS)
def test_the_latest_scan_of_a_repeated_slice_is_used(read, options):
    expected = PIXELS.copy()
    expected[2] = OTHER_PIXELS[2]
    cine = read([*one_slice(2, OTHER_PIXELS, minute=30, **options), *clean_files()])
    assert_clean(cine, Note.REPEATED, pixels=expected)


@pytest.mark.parametrize("kept", [4, 9])
def test_an_aborted_repeat_is_not_used(read, kept):
    assert_clean(read([*clean_files(), *one_slice(2, OTHER_PIXELS, minute=30)[:kept]]), Note.REPEATED)


@pytest.mark.parametrize(
    ("earlier", "note"),
    [
        ({}, Note.REPEATED),
        ({"first_mm": 5}, Note.REPEATED),
        ({"first_mm": -3}, Note.REPEATED),
        ({"spacing_mm": (2, 2)}, Note.REPEATED),
        ({"orientation": turned(12)}, Note.OTHER_STACK),
        ({"FrameOfReferenceUID": "2.25.3", "first_mm": 60}, Note.OTHER_STACK),
    ],
    ids=["in place", "between", "shifted", "coarser", "tilted", "after leaving the scanner"],
)
def test_of_a_stack_scanned_twice_the_later_is_used(read, earlier, note):
    assert_clean(read([enhanced(stack(OTHER_PIXELS, series=3, minute=2, **earlier)), *clean_files()]), note)


def test_a_few_later_slices_between_the_stacks_own_are_not_mixed_in(read):
    extra = stack(OTHER_PIXELS[:3], series=9, minute=30, first_mm=5, pitch_mm=20, SliceThickness=8)
    assert_clean(read([*clean_files(), *extra]), Note.REPEATED)


def test_duplicates_change_nothing(read):
    exported_again = stack(PIXELS, SeriesInstanceUID="2.25.77", SOPInstanceUID="2.25.78")
    assert_clean(read([*clean_files(), *clean_files(), *exported_again]))


def test_missing_files_are_filled_from_the_nearest_phase(read):
    missing = {(0, 0): (0, 9), (2, 4): (2, 3), (4, 9): (4, 8)}
    expected = PIXELS.copy()
    for absent, nearest in missing.items():
        expected[absent] = PIXELS[nearest]
    files = [data for index, data in enumerate(clean_files()) if divmod(index, 10) not in missing]
    assert_clean(read(files), Note.FILLED, pixels=expected)


def test_a_slice_with_more_phases_is_matched_by_its_share_of_the_beat(read):
    finer = np.stack([PIXELS, OTHER_PIXELS], axis=2).reshape(6, 20, 24, 20)
    assert_clean(read([*without_slice(3), *one_slice(3, finer, beat_ms=850)]), Note.RETIMED)


def test_a_slice_with_fewer_phases_is_stretched_over_the_beat(read):
    expected = PIXELS.copy()
    expected[3] = PIXELS[3, ::2].repeat(2, axis=0)
    assert_clean(read([*without_slice(3), *one_slice(3, PIXELS[:, ::2])]), Note.RETIMED, pixels=expected)


def test_a_slice_that_ran_on_at_the_same_pace_is_cut_to_length(read):
    longer = np.concatenate([PIXELS, OTHER_PIXELS[:, :2]], axis=1)
    assert_clean(read([*without_slice(3), *one_slice(3, longer, beat_ms=960)]), Note.RETIMED)


@pytest.mark.parametrize(("kept", "notes"), [(0, [Note.GAP]), (5, [Note.GAP, Note.INCOMPLETE])])
def test_a_missing_middle_slice_leaves_the_others_in_place(read, kept, notes):
    cine = read([*without_slice(2), *clean_files()[20 : 20 + kept]])
    assert_clean(cine, *notes, pixels=np.delete(PIXELS, 2, axis=0), positions=np.delete(POSITIONS, 2))


@pytest.mark.parametrize("kept", [1, 6])
def test_an_end_slice_with_too_few_images_is_left_out_with_a_warning(read, kept):
    cine = read(clean_files()[: 50 + kept])
    assert_clean(cine, Note.INCOMPLETE, pixels=PIXELS[:5], positions=POSITIONS[:5])


def test_slices_shifted_in_their_plane_are_realigned(read):
    images = stack(PIXELS)
    for index, (down, along) in {0: (2, -1), 3: (-3, 2)}.items():
        moved = one_slice(index, np.roll(PIXELS, (-down, -along), axis=(2, 3)))
        position = moved[0].ImagePositionPatient + 1.5 * down * DOWN + 1.25 * along * ALONG
        images[10 * index : 10 * index + 10] = altered(moved, ImagePositionPatient=list(position.round(4)))
    assert_clean(read(images))


def test_slices_with_another_matrix_or_turned_in_their_plane_join_the_stack(read):
    wider = one_slice(0, np.pad(PIXELS, ((0, 0), (0, 0), (4, 4), (2, 2))))
    swapped = one_slice(
        5, PIXELS.swapaxes(2, 3), orientation=(*DOWN, *ALONG), spacing_mm=(1.25, 1.5), first_mm=-50
    )
    assert_clean(read([*wider, *clean_files()[10:50], *swapped]))


def test_few_phases_carry_a_warning(read):
    assert_clean(read(stack(PIXELS[:, :2])), Note.FEW_PHASES, pixels=PIXELS[:, :2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: stack(PIXELS[:, :1], Modality="CT"), "a CT scan"),
        (lambda: stack(PIXELS[:1, :1], Modality="XA"), "an angiogram"),
        (
            lambda: stack(PIXELS[:, :1], orientation=SAGITTAL, BodyPartExamined="KNEE"),
            "none of the moving slices",
        ),
        (
            lambda: stack(PIXELS[:, :1], ScanningSequence="SE", BodyPartExamined="KNEE"),
            "none of the moving slices",
        ),
        (lambda: stack(PIXELS[:3], orientation=AXIAL), "none of the moving slices"),
        (lambda: clean_files()[:1], "single slice"),
        (lambda: clean_files()[:10], "single slice"),
        (lambda: clean_files()[::10], "single moment"),
        (lambda: stack(PIXELS[:, :4], beat_ms=320, NominalInterval=800), "part of a beat"),
        (lambda: stack(PIXELS[:, :4], beat_ms=320, CardiacNumberOfImages=10), "part of a beat"),
        (
            lambda: [data for index, data in enumerate(clean_files()) if index % 10 not in (3, 4, 5)],
            "images are missing",
        ),
        (lambda: clean_files()[:20] + clean_files()[50:], "slices are missing"),
        (lambda: stack(PIXELS[:3, :2], PixelSpacing=None), "where they lie"),
        (lambda: stack(PIXELS[:3, :2], ImageOrientationPatient=[0] * 6), "where they lie"),
        (lambda: stack(PIXELS[:3, :2], spacing_mm=(0.0015, 0.0015)), "can't be right"),
        (lambda: stack(PIXELS[:3, :2], BurnedInAnnotation="YES"), "text burned"),
        (lambda: stack(PIXELS[:3, :2], SOPClassUID=uid.SecondaryCaptureImageStorage), "screen captures"),
    ],
)
def test_an_exam_without_a_usable_cine_is_refused_with_its_cause(exam_refusal, content, cause):
    assert cause in exam_refusal(content())
