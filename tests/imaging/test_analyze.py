import json
from io import StringIO

import nibabel
import numpy as np
import pytest
from django.core.management import CommandError, call_command

from tests.files import stored
from tests.imaging.scans import heart, images, study_zip
from tests.ml.readers.synthetic import encode, write_folder


def analyze(*arguments):
    """The printed lines and the exit status. No test here may use the database, so nothing is stored."""
    printed, status = StringIO(), 0
    try:
        call_command("analyze", *map(str, arguments), stdout=printed)
    except CommandError as error:
        status = error.returncode
    assert stored() == []
    return [json.loads(line) for line in printed.getvalue().splitlines()], status


def write(path, data):
    path.write_bytes(data)
    return path


def write_nifti(path):
    path.parent.mkdir(exist_ok=True)
    nibabel.Nifti1Image(heart().cine.pixels.transpose(3, 2, 0, 1), np.diag([1.6, 1.6, 10, 1])).to_filename(
        path
    )
    return path


def test_it_prints_the_line_that_scripts_rely_on(tmp_path, analysis):
    path = write(tmp_path / "study.zip", study_zip())
    (line,), status = analyze(path)
    assert (status, line["source"], line["kind"], line["model"]) == (0, str(path), "cine_mri", analysis.model)
    assert line["measurements"] == pytest.approx(analysis.measurements, rel=1e-3)
    volumes = {f"{side}_{name}" for side in ("lv", "rv") for name in ("edv_ml", "esv_ml", "ef_percent")}
    assert line["measurements"].keys() >= volumes | {"lv_mass_g", "max_wall_mm"}
    assert len(line["findings"]) == 5 and sum(line["findings"].values()) == pytest.approx(1)
    assert isinstance(line["warnings"], list)


def test_options_take_the_place_of_the_scans_own(tmp_path):
    path = write(tmp_path / "study.zip", study_zip(PatientWeight=90))
    (line,), _ = analyze(path, "--sex", "F", "--height-cm", 180, "--weight-kg", 80)
    assert line["measurements"]["bsa_m2"] == pytest.approx(2)


@pytest.mark.parametrize("option", ["--height-cm=1.8", "--weight-kg=nan", "--weight-kg=heavy", "--sex=x"])
def test_an_impossible_option_is_an_error(option):
    with pytest.raises(CommandError, match=option.partition("=")[0]):
        call_command("analyze", "study.zip", option)


def test_a_bad_path_does_not_stop_the_others(tmp_path, quick):
    note, study = write(tmp_path / "note.txt", b"Dear Sir"), write(tmp_path / "study.zip", study_zip())
    lines, status = analyze(tmp_path / "absent", note, write(tmp_path / "cut.gz", b"\x1f\x8b\x08"), study)
    assert status == 1 and [set(line) for line in lines[:3]] == [{"source", "refused"}] * 3
    assert "no such file" in lines[0]["refused"] and "measurements" in lines[3]


def test_loose_files_form_one_study_and_a_folder_gives_a_line_for_each_exam(tmp_path, quick):
    files = [encode(image, bare=index % 2) for index, image in enumerate(images()[:40])]
    loose = sorted(write_folder(tmp_path / "loose", files + images()[40:]).iterdir())
    disc = write_folder(
        tmp_path / "disc", [study_zip(), *images(Modality="CT", StudyInstanceUID="2.25.8")[:2]]
    )
    lines, status = analyze(*loose[:5], disc, *loose[5:])
    assert [(line["source"], "refused" in line) for line in lines] == [
        (str(loose[0]), False),
        (str(disc), False),
        (str(disc), True),
    ]
    assert status == 0


def test_a_model_that_is_off_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "mri_patterns")
    (line,), status = analyze(write(tmp_path / "study.zip", study_zip()))
    assert status == 1 and "mri_patterns" in line["refused"]


def test_masks_lie_on_the_inputs_grid(tmp_path):
    source = write_nifti(tmp_path / "cine.nii.gz")
    lines, status = analyze(source, write(tmp_path / "s.zip", study_zip()), "--masks", tmp_path / "new/masks")
    (written,) = (tmp_path / "new/masks").iterdir()
    masks = nibabel.load(written)
    assert (status, written.name) == (0, source.name) and "No masks" in lines[1]["warnings"][-1]
    assert np.array_equal(masks.affine, nibabel.load(source).affine)
    assert (np.asarray(masks.dataobj) == heart().masks.transpose(3, 2, 0, 1)).mean() > 0.97


@pytest.mark.parametrize(
    ("inputs", "folder"),
    [(["a/c.nii"], "a"), (["a/c.nii"], "link"), (["a/c.nii", "b/c.nii"], "b"), (["a/c.nii", "b"], "b")],
)
def test_masks_never_overwrite_an_input(tmp_path, quick, inputs, folder):
    scans = [write_nifti(tmp_path / name / "c.nii") for name in "ab"]
    (tmp_path / "link").symlink_to(tmp_path / "a")
    before = scans[0].read_bytes()
    lines, status = analyze(*(tmp_path / name for name in inputs), "--masks", tmp_path / folder)
    assert status == 1 and "overwrite an input" in lines[0]["refused"]
    assert [scan.read_bytes() for scan in scans] == [before, before]


def test_inputs_of_one_name_do_not_share_a_mask_file(tmp_path, quick):
    scans = [write_nifti(tmp_path / name / "c.nii") for name in "ab"]
    (first, second), status = analyze(*scans, "--masks", tmp_path / "masks")
    assert status == 1 and "measurements" in first and "same name" in second["refused"]
