"""An upload's record until a worker has seen what it holds. It stays of this kind if nothing can be read."""

from django.utils.translation import gettext_lazy as _

from imaging.ct.kind import CalciumCt
from imaging.ecg.kind import TwelveLeadEcg
from imaging.intake import erasure
from imaging.mri.kind import CineMri
from imaging.reading.kind import Uploaded
from ml.readers.exams import Cine, Ct, Ecg
from predictions.models import Record
from predictions.records import kinds
from predictions.records.kinds import Outcome

KIND_NAMES = {Cine: CineMri.name, Ct: CalciumCt.name, Ecg: TwelveLeadEcg.name}


class Unsorted(Uploaded):
    name = "upload"
    label = _("Scan or ECG")
    scripts = ("imaging/sorted.js",)

    def compute(self, record: Record) -> Outcome:
        from imaging.intake import sorting  # the web process reads no DICOM

        with sorting.holding(record, lambda done: record.report_progress(0.4 * done)) as exam:
            return kinds.registered[KIND_NAMES[type(exam)]].compute(record)

    def summary(self, record: Record) -> str:
        return ""

    def tidy(self) -> None:
        erasure.tidy()
