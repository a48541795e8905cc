import json
import shutil
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from django.core.management import CommandError, call_command
from pydicom import uid

from ml.image_cnn import COMPARISON, NAME
from ml.image_cnn.network import KNOWN_ANSWER_TOLERANCE, Network
from ml.image_cnn.pictures import SIDE
from ml.image_cnn.training import acdc, backbones, build, controls, figures, folders
from ml.image_cnn.training.cohort import Case, Cohort
from ml.image_cnn.training.fit import Recipe, fit
from ml.model_folder import open_folder
from ml.mri.analysis import warm_up
from ml.mri.patterns import INPUTS, PATTERNS
from ml.mri.training.datasets import Patient, Split, Stack
from ml.refusal import Refusal
from tests.ml.mri.phantom import beating_heart
from tests.ml.readers.synthetic import stack, write_folder, write_zip

CT = {"Modality": "CT", "SOPClassUID": uid.CTImageStorage, "orientation": (1, 0, 0, 0, 1, 0)}
RECIPE = Recipe("tiny", classes=2, epochs=2, seed=0, first_is_normal=True)


def scan(number, *, mass, **tags):
    pixels = np.random.default_rng(number).integers(0, 100, (2, 1, 24, 24), np.uint16)
    pixels[..., 0, 0] = 700
    pixels[..., 4:20, 4:20] += np.uint16(600 * mass)
    return stack(pixels, **{"PatientID": f"H{number}"} | tags)


def lay_out(root, labels=("Mass", "Normal"), people=7, **tags):
    for number in range(people * len(labels)):
        label = labels[number % len(labels)]
        write_folder(root / label / f"p{number}", scan(number, mass=label == "Mass", **tags))
    return root


def everyone(cohort):
    return cohort.fitting + cohort.validation + cohort.held_out


def drawn(count, first=0):
    """Cases whose pictures show their label, and whose whole slices' brightness has nothing to do with it."""
    grey = np.ones((1, 3, SIDE, SIDE), np.float32)
    return [
        Case(f"p{number}", number % 2, grey * (number % 2 - 0.5), grey * (number // 2 % 2 - 0.5))
        for number in range(first, first + count)
    ]


def test_a_site_trains_its_own_model_on_labelled_ct(tiny, tmp_path):
    data = lay_out(tmp_path / "data", **CT)
    options = ["--data", data, "--out", tmp_path, "--checkpoints", tmp_path / "saved", "--epochs", "12"]
    call_command("train", "image-cnn", *options, "--backbones", "tiny")
    folder = open_folder(tmp_path / "slice_cnn")
    folder.check_known_answer(Network(folder).known_answer(), tolerance=KNOWN_ANSWER_TOLERANCE)
    assert folder.card["classes"] == ["Normal", "Mass"]
    assert folder.card["validation"]["affected"]["accuracy"][0] == 1
    comparison = json.loads((folder.path / COMPARISON).read_bytes())
    assert len(comparison["networks"]["tiny"]["curves"]) == 12
    assert sum(comparison["people"].values()) == 14
    assert not (tmp_path / NAME).exists()


def test_one_person_is_never_on_both_sides_of_a_split(tmp_path):
    lay_out(tmp_path)
    write_folder(tmp_path / "Mass" / "p1", scan(100, mass=True))
    write_zip(tmp_path / "Mass" / "same id.zip", scan(101, mass=True, PatientID="H2"))
    write_folder(tmp_path / "Mass" / "same images", scan(4, mass=True, PatientID="renamed"))
    (tmp_path / "Mass" / ".DS_Store").write_bytes(b"clutter")
    for seed in range(3):
        cohort = folders.read(tmp_path, seed=seed)
        parts = [
            {case.person for case in part} for part in (cohort.fitting, cohort.validation, cohort.held_out)
        ]
        assert len(everyone(cohort)) == 17
        assert sum(map(len, parts)) == len(set.union(*parts)) == 14
        assert (
            {case.label for case in cohort.validation} == {case.label for case in cohort.held_out} == {0, 1}
        )


def test_an_anonymisers_patient_id_does_not_make_everyone_one_person(tmp_path):
    cohort = folders.read(lay_out(tmp_path, PatientID="ANON"), seed=0)
    assert len({case.person for case in everyone(cohort)}) == 14


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda root: shutil.rmtree(root / "Mass"), "at least two labels"),
        (lambda root: shutil.rmtree(root / "Mass" / "p0"), "Mass has 6 people"),
        (lambda root: (root / "Mass" / "IM1.dcm").touch(), "IM1.dcm is not in a person's folder"),
        (lambda root: (root / "Mass" / "nobody").mkdir(), "nobody: .* empty"),
        (lambda root: write_folder(root / "Mass" / "p0" / "ct", scan(0, mass=True, **CT)), "not both"),
    ],
)
def test_a_wrong_layout_is_named(tmp_path, spoil, cause):
    spoil(lay_out(tmp_path))
    with pytest.raises(Refusal, match=cause):
        folders.read(tmp_path, seed=0)


def test_the_five_patterns_need_cines(tmp_path):
    with pytest.raises(Refusal, match="need short-axis cines"):
        folders.read(lay_out(tmp_path, PATTERNS), seed=0)


def test_acdc_is_tested_as_it_is_served_and_fitted_on_other_people(monkeypatch):
    heart = beating_heart(phases=2, shape=(112, 112), pixel_mm=2)
    geometry = heart.cine.pixel_spacing_mm, heart.cine.slice_positions_mm

    def patient(number, masks=heart.masks):
        stacks = tuple(Stack(heart.cine.pixels[:, at] + number, masks[:, at], *geometry) for at in (0, 1))
        return Patient(
            f"p{number}",
            stacks,
            PATTERNS[number % 2],
            replace(heart.cine.subject, height_cm=170, weight_kg=70),
        )

    unmarked = patient(20, np.zeros_like(heart.masks))
    blank = replace(unmarked, stacks=tuple(replace(each, images=0 * each.images) for each in unmarked.stacks))
    split = Split([patient(number) for number in range(10)], [unmarked, blank])
    monkeypatch.setattr(acdc, "read_acdc", lambda folder, seed: split)
    monkeypatch.setattr(acdc, "_Refitted", lambda served, patients, seed: refitted.append(patients) or served)
    refitted = []
    cohort = acdc.read(None, seed=0)
    assert [case.person for case in cohort.held_out] == ["p20"]
    assert cohort.left_out == 1
    for_validation, for_held_out = refitted
    assert [each.name for each in for_validation] == [case.person for case in cohort.fitting]
    assert for_held_out is split.training
    assert len({case.person for case in everyone(cohort)}) == len(everyone(cohort)) == 11
    assert cohort.held_out[0].by_measurements.sum() == pytest.approx(1)


def test_the_measurement_classifier_is_refitted_on_the_given_patients(monkeypatch):
    def values(number):
        return dict.fromkeys(INPUTS["indexed"], number % 5) | {"lv_ef_percent": (number % 5 - 2) ** 2}

    monkeypatch.setattr(acdc, "measure", lambda heart, subject: {})
    monkeypatch.setattr(acdc, "features", lambda heart, measurements: values(heart.ed.item()))
    stacks = [Stack(np.array(number), np.array(number), (1, 1), (0,)) for number in range(25)]
    patients = [Patient(f"p{at}", (each, each), PATTERNS[at % 5]) for at, each in enumerate(stacks)]
    scores, _ = acdc._Refitted(warm_up().classifier, patients, 0).classify(values(4))
    assert max(scores, key=scores.get) == PATTERNS[4]


def test_training_resumes_exactly_and_leaves_early_stages_alone(tiny, tmp_path_factory):
    fitting, validation, folder = drawn(8), drawn(4, 8), tmp_path_factory.mktemp("resumed")
    fit(replace(RECIPE, epochs=1), fitting, validation, folder)
    resumed = fit(RECIPE, fitting, validation, folder)
    assert len(list(folder.iterdir())) == 1
    assert resumed.curves == fit(RECIPE, fitting, validation, tmp_path_factory.mktemp("whole")).curves
    torch.manual_seed(RECIPE.seed)
    fresh, trained = backbones.classifier("tiny", 2, pretrained=True).backbone, resumed.network.backbone
    assert torch.equal(fresh.early[1].weight, trained.early[1].weight)
    assert not torch.equal(fresh.late[0].weight, trained.late[0].weight)
    fit(RECIPE, drawn(8, 20), validation, folder)
    assert len(list(folder.iterdir())) == 2


def test_the_epoch_that_validates_best_is_kept(tiny, tmp_path):
    contrary = [replace(case, label=1 - case.label) for case in drawn(4, 8)]
    fitted = fit(replace(RECIPE, epochs=5), drawn(8), contrary, tmp_path)
    losses = [epoch["validation_loss"] for epoch in fitted.curves]
    scores = figures.scored(fitted.network.maps, contrary)
    assert fitted.epoch < 5
    assert -np.log(scores[range(4), [case.label for case in contrary]]).mean() == pytest.approx(
        min(losses), abs=1e-3
    )


def test_brightness_is_learnt_and_says_nothing_of_the_diagnosis(tiny, tmp_path):
    cohort = Cohort(("normal", "ill"), drawn(8), drawn(4, 8), drawn(8, 12), 0, "unused", {})
    found = controls.brightness(replace(RECIPE, epochs=8), cohort, tmp_path)
    assert found["accuracy"][0] == 1
    assert found["against_diagnosis"][0] == found["label_auc"][0] == 0.5


def test_fusion_is_judged_on_the_validation_patients_alone():
    validation, held_out = (
        [replace(case, by_measurements=np.array([0.5, 0.5])) for case in drawn(6, first)] for first in (0, 6)
    )
    cohort = Cohort(("normal", "ill"), [], validation, held_out, 0, "unused", {})
    right = np.eye(2)[[case.label for case in validation]]
    assert build._with_measurements(cohort, right, 1 - right)["fusion"]["lead"] == [0.375] * 3
    assert build._with_measurements(cohort, 1 - right, right)["fusion"]["lead"] == [-0.625] * 3


def test_a_few_right_answers_are_not_reported_as_certainty():
    assert figures.share(np.ones(4, bool), np.arange(4)) == [1, 0.510109, 1]


def test_the_command_says_what_is_missing(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "timm", None)
    options = ["--data", lay_out(tmp_path / "data"), "--out", tmp_path, "--checkpoints", tmp_path]
    with pytest.raises(CommandError, match="needs timm"):
        call_command("train", "image-cnn", *options)
    with pytest.raises(CommandError, match="only for image-cnn"):
        call_command("train", "mri", *options, "--epochs", "3")
