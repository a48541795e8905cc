"""Where medicines were started and stopped, so that a chart shows what each one did."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from predictions.medicines.kind import noon_of
from predictions.medicines.presenter import MedicinePresenter
from predictions.plan.chart import Marker


def starts_and_stops(medicines: Iterable[MedicinePresenter]) -> Iterator[Marker]:
    for medicine in (listed.medicine for listed in medicines):
        for day, label in (
            (medicine.started_on, _("Started %(name)s")),
            (medicine.stopped_on, _("Stopped %(name)s")),
        ):
            if day:
                yield Marker(noon_of(day), label % {"name": medicine.in_full})
