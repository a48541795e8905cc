"""What a document's record stores."""

from datetime import date

from pydantic import AwareDatetime

from ml.inputs.catalogue import LABS, QUANTITIES
from ml.readers.documents.lab_values import LabReport
from ml.stored import Stored
from ml.wording import Message
from predictions.check.answers import FormAnswers

EARLIEST_DAY = date(1900, 1, 1)


class LabResults(FormAnswers):
    """As a person saved them, having checked them against the page."""

    catalogue = {name: QUANTITIES[name] for name in LABS}

    tested_on: date
    saved_at: AwareDatetime


class DocumentInputs(Stored):
    title: str = ""
    day: date | None = None
    extension: str
    page_count: int
    offered: LabReport = LabReport()  # by its text, to fill in the form; it states nothing
    results: LabResults | None = None
    why_not_measured: Message | None = None  # of a PDF that draws an ECG
