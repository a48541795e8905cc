"""Sorts the files of an upload into exams, by their headers alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, Source, Upload
from ml.readers.dicom.ct import CtImage, ct_images
from ml.readers.dicom.frames import Frame, frame_count, frames_of
from ml.readers.dicom.header import DamagedHeader, Header, read_header
from ml.readers.dicom.people import OnePerson
from ml.readers.dicom.tags import Tags
from ml.readers.dicom.waveforms import Waveform
from ml.readers.notes import COPY_MARK, Note
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

DICOMDIR = "1.2.840.10008.1.3.10"
MR_CLASSES = {"1.2.840.10008.5.1.4.1.1.4", "1.2.840.10008.5.1.4.1.1.4.1", "1.2.840.10008.5.1.4.1.1.4.4"}
CT_CLASSES = {"1.2.840.10008.5.1.4.1.1.2", "1.2.840.10008.5.1.4.1.1.2.1", "1.2.840.10008.5.1.4.1.1.2.2"}
IMAGE_MODALITIES = dict.fromkeys(MR_CLASSES, "MR") | dict.fromkeys(CT_CLASSES, "CT")
PAPERWORK = {"SR", "PR", "KO", "DOC", "OT", "SEG", "REG", ""}  # modalities that come along with an exam


@dataclass
class Study:
    """A DICOM study. It can hold an MRI, a CT and several ECGs, each an exam of its own."""

    tags: Tags = field(default_factory=dict)  # the first value seen of each, for the person and the date
    modalities: set[str] = field(default_factory=set)
    mr_frames: list[Frame] = field(default_factory=list)
    ct_images: list[CtImage] = field(default_factory=list)
    waveforms: list[Waveform] = field(default_factory=list)
    notes: set[Note] = field(default_factory=set)

    def absorb(self, other: "Study") -> None:
        self.tags = other.tags | self.tags
        self.modalities |= other.modalities
        self.mr_frames += other.mr_frames
        self.ct_images += other.ct_images
        self.waveforms += other.waveforms
        self.notes |= other.notes


def find_exams(
    upload: Upload, paths: Iterable[Path], progress: Callable[[float], None]
) -> list[Study | wfdb.Uploaded | Source]:
    """Each DICOM study, then each WFDB record, then each NIfTI file, in the order found."""
    studies: dict[tuple[str, str], Study] = {}
    niftis: list[Source] = []
    records: list[wfdb.Uploaded] = []
    unknown: list[Source] = []  # a WFDB signal file has no mark of its own
    person = OnePerson()
    has_index = has_damage = has_content = False
    for source, stream, head in upload.files(paths):
        progress(upload.seen / upload.found)
        has_content |= bool(head)
        if head[128:132] != b"DICM" and (head[344:348] == b"n+1\0" or head[4:8] == b"n+2\0"):
            niftis.append(source)
            continue
        try:
            with source.refusing_damage():
                header = read_header(stream, head, upload.budget)
        except DamagedHeader:
            has_damage = True
            continue
        if header is None:
            if wfdb.is_header(head):
                records.append(wfdb.Uploaded(source, unknown))
            else:
                unknown.append(source)
            continue
        tags = header.tags
        if tags.get("sop_class") == DICOMDIR:
            has_index = True
            continue
        if tags.get("sop_class") in IMAGE_MODALITIES and header.pixel_data is None:
            has_damage = True
            continue
        person.check(tags)
        key = (tags["study_uid"], "") if "study_uid" in tags else ("", tags.get("study_date", ""))
        studies.setdefault(key, Study()).absorb(_as_study(source, header, upload))

    found = _merge_unlabelled(studies)
    if has_damage:
        for study in found:
            study.notes.add(Note.DAMAGED)
    scans = [study for study in found if study.modalities - PAPERWORK]
    if sum(len(study.waveforms) or 1 for study in scans) + len(records) + len(niftis) > limits.MAX_EXAMS:
        raise Refusal(f"The upload holds more than {limits.MAX_EXAMS} exams. {limits.ONE_EXAM}")
    if scans or records or niftis:
        return [*scans, *records, *niftis]
    raise Refusal(upload.skipped or _why_nothing(has_damage, has_index, bool(found), has_content))


def _as_study(source: Source, header: Header, upload: Upload) -> Study:
    tags = header.tags
    modality = (
        "ECG"
        if "waveforms" in tags
        else tags.get("modality") or IMAGE_MODALITIES.get(tags.get("sop_class", ""), "")
    )
    study = Study(tags, {modality})
    if modality == "MR" and header.pixel_data:
        upload.budget.frames.spend(frame_count(header))
        study.mr_frames = frames_of(source, header, header.pixel_data)
    if modality == "CT" and header.pixel_data:
        upload.budget.frames.spend(frame_count(header))
        study.ct_images = ct_images(header, frames_of(source, header, header.pixel_data))
    if "waveforms" in tags:
        study.waveforms = [Waveform(source, header)]
    mark, *names = tags.get("deidentification", "").split("\\")
    if mark == COPY_MARK:
        study.notes = {note for note in Note if note.name in names}
    return study


def _merge_unlabelled(studies: dict[tuple[str, str], Study]) -> list[Study]:
    """Files without a study UID belong to the study of their day, if there is just one."""
    by_day: dict[str, list[Study]] = {}
    for (uid, _), study in studies.items():
        if uid:
            by_day.setdefault(study.tags.get("study_date", ""), []).append(study)
    merged = []
    for (uid, day), study in studies.items():
        if not uid and len(by_day.get(day, ())) == 1:
            by_day[day][0].absorb(study)
        else:
            merged.append(study)
    return merged


def _why_nothing(has_damage: bool, has_index: bool, has_paperwork: bool, has_content: bool) -> str:
    whole = "Upload the whole folder or zip that the hospital gave you."
    if has_damage:
        return f"The scan is damaged or cut short. {AGAIN}"
    if has_index:
        return "DICOMDIR is only the disc's table of contents. Upload the whole folder that it is in."
    if has_paperwork:
        return f"The upload holds only reports or screen captures, and no scan. {whole}"
    if has_content:
        return f"The upload holds no DICOM or NIfTI scan and no WFDB header (.hea), only text, pictures or other files. {whole}"
    return f"The upload is empty. {whole}"
