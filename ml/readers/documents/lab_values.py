"""What a lab report offers. These types are stored, so they stand apart from the libraries that read a PDF."""

from datetime import date

from ml.readers.dates import DateQuestion
from ml.stored import Stored


class LabValue(Stored):
    name: str  # in the catalogue
    value: float  # in the standard unit
    number: str  # as printed, without a mark between thousands
    unit: str  # the label of the catalogue's unit that it is printed in


class LabReport(Stored):
    values: tuple[LabValue, ...] = ()
    collected: date | None = None  # never the day on which it was printed
    question: DateQuestion | None = None  # in place of that date, where it could be either of two
