"""A site's own labelled DICOM, laid out as LABEL/PERSON/any files, folders or zips."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from tqdm import tqdm

from ml.image_cnn import NAME
from ml.image_cnn.pictures import LEVELS, whole_picture
from ml.image_cnn.training import cards
from ml.image_cnn.training.cohort import NORMAL, TRAINING_LEVELS, Case, Cohort, served_case, set_aside
from ml.mri.analysis import warm_up
from ml.mri.patterns import PATTERNS
from ml.readers.archives.sources import FileWalk
from ml.readers.dicom.frames import Frame
from ml.readers.dicom.pixels import read_pixels
from ml.readers.dicom.purpose import Purpose
from ml.readers.exams import Cine
from ml.readers.finding import sort_files
from ml.readers.intake import read_upload
from ml.readers.limits import Budget
from ml.refusal import Refusal

OWN_NAME = "slice_cnn"
FEWEST_PEOPLE = 7  # of each label, so that both splits find one
MOST_SLICES = 9
CT_WINDOW_HU = (-200, 800)
LAYOUT = "Lay the data out as LABEL/PERSON/files, with at least two labels: see docs/reference/training.md."

Exams = list[tuple[Path, Case]]


def read(root: Path, *, seed: int) -> Cohort:
    """Cines labelled with the five patterns train the served model. Anything else is learnt as whole slices."""
    labels = [folder.name for folder in _entries(root) if folder.is_dir()]
    if len(labels) < 2:
        raise Refusal(LAYOUT)
    has_patterns = set(labels) == set(PATTERNS)
    classes = PATTERNS if has_patterns else tuple(sorted(labels, key=lambda name: name.casefold() != NORMAL))
    exams = _exams(root, classes)
    for label, name in enumerate(classes):
        if (count := len({case.person for _, case in exams if case.label == label})) < FEWEST_PEOPLE:
            raise Refusal(
                f"The label {name} has {count} people, and each label needs {FEWEST_PEOPLE}. Folders count as "
                f"one person if they share a name, a patient ID or their images. {LAYOUT}"
            )
    rest, held_out = _split(exams, seed)
    fitting, validation = _split(rest, seed)
    if has_patterns:
        parts = [_hearts(fitting, TRAINING_LEVELS), _hearts(validation, LEVELS), _hearts(held_out, LEVELS)]
    else:
        parts = [[case for _, case in part] for part in (fitting, validation, held_out)]
    return Cohort(
        classes=classes,
        fitting=parts[0],
        validation=parts[1],
        held_out=parts[2],
        left_out=len(exams) - sum(map(len, parts)),
        model_name=NAME if has_patterns else OWN_NAME,
        card=cards.OWN_CINES if has_patterns else cards.OWN_SLICES,
    )


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))


def _exams(root: Path, classes: tuple[str, ...]) -> Exams:
    folders = [(path, label) for label, name in enumerate(classes) for path in _entries(root / name)]
    exams, patient_ids = [], []
    for path, label in tqdm(folders, "reading"):
        if path.is_file() and path.name.casefold() in ("thumbs.db", "desktop.ini"):
            continue
        if path.is_file() and path.suffix.casefold() != ".zip":
            raise Refusal(f"{path} is not in a person's folder, so it can't be split by person. {LAYOUT}")
        try:
            pictures, patient_id = _whole_slices(path)
        except Refusal as refusal:
            raise Refusal(f"{path}: {refusal}") from refusal
        exams.append((path, Case(path.stem if path.is_file() else path.name, label, pictures, pictures)))
        patient_ids.append(patient_id)
    return _joined(exams, patient_ids)


def _joined(exams: Exams, patient_ids: list[str]) -> Exams:
    """Gives one name to the folders of one person. An ID that everybody has is an anonymiser's."""
    people = DisjointSet(case.person for _, case in exams)
    owners: dict[str, str] = {}
    ids_differ = len(set(patient_ids) - {""}) > 1
    for (_, case), patient_id in zip(exams, patient_ids, strict=True):
        marks = [hashlib.sha256(case.pictures.tobytes()).hexdigest(), patient_id if ids_differ else ""]
        for mark in filter(None, marks):
            people.merge(owners.setdefault(mark, case.person), case.person)
    return [(path, replace(case, person=people[case.person])) for path, case in exams]


def _whole_slices(path: Path) -> tuple[np.ndarray, str]:
    """Slices spread evenly through the folder's images, and its patient ID."""
    budget = Budget()
    with TemporaryFile() as spool:
        studies = sort_files(FileWalk(budget, spool), [path], lambda _: None).studies
        mr = [f for study in studies for f in study.mr_frames if f.purpose != Purpose.SCREEN_CAPTURE]
        ct = [image.frame for study in studies for image in study.ct_images]
        if bool(mr) == bool(ct):
            raise Refusal("It must hold either MRI or axial CT images in DICOM, and not both.")
        frames = sorted(mr or ct, key=_order)
        places = np.unique(((np.arange(MOST_SLICES) + 0.5) * len(frames) / MOST_SLICES).astype(int))
        chosen = [frames[place] for place in places]
        stored = read_pixels(chosen, budget, lambda _: None)
    pictures = []
    for frame in chosen:
        values = stored[frame] * np.float32(frame.slope) + np.float32(frame.intercept)
        pictures.append(
            whole_picture(values, CT_WINDOW_HU)
            if ct
            else whole_picture(-values if frame.inverted else values)
        )
    return np.array(pictures), studies[0].details.text("PatientID")


def _order(frame: Frame) -> tuple[float, ...]:
    return (
        frame.series[1],
        frame.instance_number or 0,
        frame.index,
        *(frame.plane.position if frame.plane else ()),
    )


def _split(exams: Exams, seed: int) -> tuple[Exams, Exams]:
    aside = set_aside([case.label for _, case in exams], [case.person for _, case in exams], seed)
    return [exams[at] for at in np.flatnonzero(~aside)], [exams[at] for at in np.flatnonzero(aside)]


def _hearts(exams: Exams, levels: tuple[float, ...]) -> list[Case]:
    models, cases = warm_up(), []
    for path, case in tqdm(exams, "segmenting"):
        with suppress(Refusal):
            if cine := next((exam for exam in read_upload([path]) if isinstance(exam, Cine)), None):
                cases.append(served_case(case.person, case.label, cine, models, levels))
    if not cases:
        raise Refusal(
            "Labels named for the five patterns need short-axis cines that the site can measure, and too few "
            "were found. Give the labels other names to train on whole slices."
        )
    return cases
