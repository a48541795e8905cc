"""A year in which an invented man learns that his pressure and cholesterol are high, and brings them down."""

import random
from collections.abc import Iterator

import numpy as np

from accounts.models import User
from cardioweb.demo import files
from cardioweb.demo.others import WELL
from cardioweb.demo.past import day_of, moment, on_day
from predictions.diary.result import NewReading

# Days ago, and his usual top number, bottom number and weight at home. They run straight between these.
COURSE = (
    (365, 149, 93, 97.0),
    (338, 148, 92, 96.8),
    (315, 140, 87, 96.2),
    (245, 138, 86, 94.6),
    (220, 131, 82, 94.0),
    (120, 128, 79, 91.8),
    (0, 124, 76, 90.2),
)
FIRST_CHECK: dict[str, float | str] = {
    "age": 57,
    "sex": "male",
    "height_cm": 178,
    "weight_kg": 97,
    "smoking": "former",
    "diabetes": "no",
    "country": "US",
}
TESTS = ("Total cholesterol", "HDL cholesterol", "LDL cholesterol", "Triglycerides", "Creatinine")


class Year:
    def __init__(self, patient: User, clinician: User) -> None:
        self.patient, self.clinician, self.chance = patient, clinician, random.Random(0)

    def live(self) -> None:
        self._finding_out()
        self._starting_treatment()
        self._keeping_it_up()

    def _finding_out(self) -> None:
        with on_day(self.patient, 364) as day:
            day.check(FIRST_CHECK)
        self._guided_week(358)
        self._blood_test(346, 252, 44, 172, 180, 0.9)
        with on_day(self.patient, 340, hour=10) as day:
            self.patient.shares.create(clinician=self.clinician)
            in_clinic: dict[str, float | str] = {
                "systolic_bp": 154,
                "diastolic_bp": 96,
                "told_high_bp": "yes",
                "family_history": "yes",
            }
            check = day.check(WELL | FIRST_CHECK | in_clinic)
        with on_day(self.patient, 340) as day:
            note = (
                "An invented note: your week at home confirms the high pressure, and your LDL is high too. "
                "Start the two tablets that we spoke of, and have another blood test in three months."
            )
            day.visit(self.clinician, check, note)

    def _starting_treatment(self) -> None:
        with on_day(self.patient, 338) as day:
            day.medicine("lisinopril", "10 mg daily")
            day.medicine("atorvastatin", "40 mg daily")
        self._blood_test(250, 183, 46, 107, 150, 1.0)
        with on_day(self.patient, 245) as day:
            day.medicine("amlodipine", "5 mg daily")
        with on_day(self.patient, 183) as day:
            day.import_file(files.cuff_export(self._reading(ago, 7, 20) for ago in range(336, 183, -4)))
        with on_day(self.patient, 180, hour=10) as day:
            check = day.check({"age": 57, "weight_kg": 93, "systolic_bp": 135, "diastolic_bp": 84})
        with on_day(self.patient, 180) as day:
            note = "An invented note: both are coming down. Keep up the walking, and see me in six months."
            day.visit(self.clinician, check, note)

    def _keeping_it_up(self) -> None:
        for ago in range(172, 14, -14):
            with on_day(self.patient, ago, hour=8) as day:
                day.readings([self._reading(ago, 7, 20, is_weighed=True)])
        with on_day(self.patient, 95) as day:
            day.upload(files.watch_strip(self.patient.name, moment(95, 14, 40), bpm=68))
        self._blood_test(18, 163, 48, 89, 130, 1.0)
        self._guided_week(12)
        with on_day(self.patient, 3, hour=10) as day:
            check = day.check({"age": 58, "weight_kg": 90, "systolic_bp": 127, "diastolic_bp": 78})
        with on_day(self.patient, 3) as day:
            note = (
                "An invented note: a good year. Your pressure and LDL are both on target. "
                "Keep taking all three tablets, and we will talk about your weight at your visit."
            )
            day.review(check, self.clinician, note)

    def _guided_week(self, from_days_ago: int) -> None:
        for ago in range(from_days_ago, from_days_ago - 7, -1):
            with on_day(self.patient, ago, hour=20) as day:
                if ago == from_days_ago:
                    day.guided_week()
                day.readings(self._sittings(ago))

    def _sittings(self, days_ago: int) -> Iterator[NewReading]:
        for hour in (7, 19):
            minute = self.chance.randrange(50)
            yield self._reading(days_ago, hour, minute)
            yield self._reading(days_ago, hour, minute + 2)

    def _reading(self, days_ago: int, hour: int, minute: int, *, is_weighed: bool = False) -> NewReading:
        days, *measures = zip(*reversed(COURSE), strict=True)
        top, bottom, weight = (float(np.interp(days_ago, days, each)) for each in measures)
        swing = self.chance.gauss(0, 3.5)
        return NewReading(
            taken_at=moment(days_ago, hour, minute),
            systolic_bp=round(top + swing),
            diastolic_bp=round(self.chance.gauss(bottom + swing / 2, 1.5)),
            pulse=round(self.chance.gauss(70, 3)),
            weight_kg=round(self.chance.gauss(weight, 0.25), 1) if is_weighed else None,
        )

    def _blood_test(self, days_ago: int, *milligrams_a_decilitre: float) -> None:
        """In the order of TESTS. The report comes the next day."""
        results = {test: f"{value} mg/dL" for test, value in zip(TESTS, milligrams_a_decilitre, strict=True)}
        with on_day(self.patient, days_ago - 1) as day:
            day.lab_report(
                files.lab_report(self.patient.name, day_of(days_ago), results), "Invented blood test"
            )
