"""What a patient can be shown names no file format, and each refusal ends with what to do."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest
from django.utils import translation

from accounts.wording import say
from cardioweb.locale.catalogue import ROOT, forms, marked_text
from ml.stored_english import in_todays_words
from ml.wording import Message, render, sentences

JARGON = re.compile(
    r"\b(DICOM\w*|NIfTI|WFDB|bad token|transfer syntax|headers?|voxels?|XML|SCP|HL7|FHIR|C-CDA|JSON|endian"
    r"|Hounsfield|checksum|lossy|(?<!“)short-axis (cine|stack))\b",  # in quotes, it is what to ask a hospital for
    re.IGNORECASE,
)
FOR_CLINICIANS = "for clinicians"  # as a translation's context
ONLY_CLINICIANS_READ = ("templates/predictions/patient.html", "templates/predictions/spreadsheets/")
WHAT_TO_DO = re.compile(
    r"(If [^.]*, |Otherwise, )?(add|ask|call|check|choose|copy|cut|download|draw|export|include|look|open"
    r"|pick|print|record|redraw|reload|save|split|start|take|unpack|upload)\b",
    re.IGNORECASE,
)
READ_UPLOADS = (
    "ml/readers",
    "ml/spreadsheets",
    "ml/mri",
    "ml/ecg",
    "ml/echo",
    "ml/ct",
    "imaging",
    "predictions/documents",
)
ONLY_COMMANDS_SAY = re.compile(r"/training/|named_clips|nifti/clip|intake/paths|/management/")
ONLY_CLINICIANS_FILES = re.compile(r"spreadsheets/(table|scoring)")
REFUSALS = {"Refusal", "NoScan", "SeveralPeople", "NoHeartbeats", "Unmeasurable"}
# Made of sentences, like a refusal, but no refusal of an upload.
NOT_OF_AN_UPLOAD = ("Only the ejection fraction is given.", "The labels would overwrite the scan itself.")
RELEASED = Path(__file__).with_name("said_by_0.1.0.txt").read_text().splitlines()


@pytest.fixture(scope="module")
def marked():
    return [each for each in marked_text() if each.id]


def called(node):
    return getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""


def refusals():
    """Each place where one is worded, with its module."""
    for path in (each for folder in READ_UPLOADS for each in (ROOT / folder).rglob("*.py")):
        if not any(
            each.search(str(path.relative_to(ROOT))) for each in (ONLY_COMMANDS_SAY, ONLY_CLINICIANS_FILES)
        ):
            module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            for node in ast.walk(ast.parse(path.read_text())):
                is_wording = called(node) in {*REFUSALS, "sentences"}
                if is_wording and not any(each in ast.unparse(node) for each in NOT_OF_AN_UPLOAD):
                    yield module, node


def endings(module, node):
    """Nothing for a variable, which passes on a refusal that is worded elsewhere."""
    if isinstance(node, ast.IfExp):
        yield from (*endings(module, node.body), *endings(module, node.orelse))
    elif called(node) in ("_", "gettext_noop"):
        yield node.args[0].value
    elif called(node) in ("message", "sentences"):
        yield from endings(module, node.args[0 if called(node) == "message" else -1])
    elif re.fullmatch(r"(\w+\.)?[A-Z_]+", name := ast.unparse(node)):
        yield render(sentences(eval(name, vars(import_module(module)))))


def texts_in(said):
    if isinstance(said, Message) and hasattr(said, "sentences"):
        return [text for each in said.sentences for text in texts_in(each)]
    return [said.text if isinstance(said, Message) else said]


def test_no_text_for_a_patient_has_jargon(marked):
    found = [
        (text, each.locations)
        for each in marked
        if each.context != FOR_CLINICIANS
        and not all(path.startswith(ONLY_CLINICIANS_READ) for path, _ in each.locations)
        for text in forms(each.id)
        if JARGON.search(text)
    ]
    assert len(marked) > 1000 and found == []


def test_every_refusal_is_marked_and_ends_with_what_to_do():
    checked = 0
    for module, node in refusals():
        assert not any(isinstance(each, ast.Constant | ast.JoinedStr | ast.BinOp) for each in node.args), (
            f"{module}:{node.lineno} is not marked for translation"
        )
        for ending in endings(module, node.args[-1]):
            assert WHAT_TO_DO.match(re.split(r"(?<=\.) (?=[A-Z])", ending)[-1]), f"{module}: {ending}"
            checked += 1
    assert checked > 150


def test_all_that_the_first_release_stored_is_said_plainly_and_can_be_translated(marked):
    known = {each.id for each in marked}
    assert [say(each) for each in RELEASED if JARGON.search(say(each))] == []
    pieces = {text for each in RELEASED if each not in known for text in texts_in(in_todays_words(each))}
    assert pieces - known == set()


def test_an_old_refusal_keeps_its_values():
    stored = "The ECG is missing leads V5 and V6. Ask the clinic for the ECG as a DICOM file."
    assert say(stored) == (
        "These leads are missing from the ECG: V5, V6. "
        "Ask the clinic for the ECG as a PDF, saved straight from its ECG machine."
    )


def test_a_refusals_figures_are_written_as_its_reader_writes_them():
    with translation.override("es"):
        assert "2,5" in say(in_todays_words("The ECG is too short: it lasts 2.5 seconds, and we need 5."))
