from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from predictions.medicines.result import Medicine
from predictions.models import Record


@dataclass(frozen=True)
class MedicinePresenter:
    record: Record
    medicine: Medicine

    @property
    def classes(self) -> list[str]:
        return [_(each.label) for each in self.medicine.classes]

    @property
    def period(self) -> str:
        started, stopped = (
            day and date_format(day) for day in (self.medicine.started_on, self.medicine.stopped_on)
        )
        if not self.medicine.is_stopped:
            return _("Taken since %(day)s.") % {"day": started} if started else _("Taken now.")
        ending = _("Stopped on %(day)s.") % {"day": stopped} if stopped else _("No longer taken.")
        return f"{_('Started on %(day)s.') % {'day': started}} {ending}" if started else ending
