from predictions.models.amendment import Amendment, Change
from predictions.models.diary import GuidedWeek, Reading
from predictions.models.documents import Document, DocumentPage
from predictions.models.fact import Fact
from predictions.models.files import FilePin, LooseFile
from predictions.models.imports import Import, ImportedValue
from predictions.models.installed import InstalledModel
from predictions.models.job import FailedJob, Heartbeat, Job, Queue, State
from predictions.models.opinions import SecondOpinions
from predictions.models.plan import ClosedStep, PlanSummary, StoredPlan
from predictions.models.record import Record
from predictions.models.reminders import Reminders
from predictions.models.review import Review, SeenVersion, Verdict
from predictions.models.spreadsheet import Spreadsheet
from predictions.models.tally import Tally

__all__ = [
    "Amendment",
    "Change",
    "ClosedStep",
    "Document",
    "DocumentPage",
    "Fact",
    "FailedJob",
    "FilePin",
    "GuidedWeek",
    "Heartbeat",
    "Import",
    "ImportedValue",
    "InstalledModel",
    "Job",
    "LooseFile",
    "PlanSummary",
    "Queue",
    "Reading",
    "Record",
    "Reminders",
    "Review",
    "SecondOpinions",
    "SeenVersion",
    "Spreadsheet",
    "State",
    "StoredPlan",
    "Tally",
    "Verdict",
]
