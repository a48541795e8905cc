"""The pages of one recording, gathered and then checked as a whole."""

from dataclasses import replace

import numpy as np

from ml.readers.ecg_pdf import signals, timeline
from ml.readers.ecg_pdf.details import Details, read_details
from ml.readers.ecg_pdf.labels import strip_lead
from ml.readers.ecg_pdf.machine import machine_reading
from ml.readers.ecg_pdf.pages import Page
from ml.readers.ecg_pdf.refusals import ASK, UNKNOWN_LEADS, UNKNOWN_SPEED, unreadable
from ml.readers.ecg_pdf.text import Phrase
from ml.readers.exams import LEADS, MachineReading, Recording
from ml.readers.leads import LIMB, Channel, recording, twelve_leads
from ml.readers.notes import Note
from ml.readers.people import OnePerson
from ml.refusal import Refusal
from ml.wording import gettext_noop

MIN_STRIP_S = 20  # of a hand-held recorder's six limb leads, whose lead I is read as a strip
MIN_LEAD_S = 1.21  # an averaged beat is no longer, and four columns at 50 mm/s just are
# A heart is seldom both this slow and this blunt, or this fast and this sharp, unless the speed is misread.
SLOW_BPM, BLUNT_HERTZ = 55, 11.5
FAST_BPM, SHARP_HERTZ = 95, 25
SAME_RATE = (0.65, 1.5)  # ours over the printed one, which a wrong speed halves or doubles


class PrintedRecording:
    def __init__(self, first: Page, cover: list[Phrase]) -> None:
        self.first, self.cover = first, cover
        self.hertz = signals.drawn_hertz(first.curves)
        self.leads = first.leads(self.hertz)

    def take(self, page: Page) -> bool:
        """Adds the page, if it goes on with this recording."""
        if page.shows_several_leads != self.first.shows_several_leads or page.details.differs_from(
            self.first.details
        ):
            return False
        leads = timeline.with_page(self.leads, page.leads(self.hertz), self.hertz)
        self.leads = self.leads if leads is None else leads
        return leads is not None

    @property
    def details(self) -> Details:
        """A strip's cover page adds what its first page lacks, and must be of the same person."""
        own = self.first.details
        if not (self._is_strip and self.cover):
            return own
        cover, person = read_details(self.cover), OnePerson()
        person.check(cover.identity)
        person.check(own.identity)
        return own.completed_by(cover)

    def exam(self) -> Recording:
        machine = machine_reading(self.first.phrases)
        if self._is_strip and machine == MachineReading():
            machine = machine_reading(self.cover)
        if self.first.paper.has_doubtful_speed():
            self._check_speed(machine.heart_rate_bpm)
        exam = self._strip() if self._is_strip else self._twelve_leads()
        notes = () if self.first.paper.printed.is_whole else (Note.SCALE_FROM_PULSE.value,)
        _, subject, day, moment = self.details
        return replace(
            exam,
            machine=machine,
            subject=subject,
            exam_date=day,
            exam_time=moment,
            warnings=notes + exam.warnings,
        )

    @property
    def _is_strip(self) -> bool:
        has = timeline.printed(self.leads)
        is_long = self.leads.shape[1] > MIN_STRIP_S * self.hertz
        return len(has) == 1 or bool(is_long and has[0] and not has[len(LIMB) :].any())

    def _strip(self) -> Recording:
        lead = "I" if self.first.shows_several_leads else strip_lead(self.first.phrases)
        return recording([Channel(lead, "mV", self.leads[0])], self.hertz)

    def _twelve_leads(self) -> Recording:
        if signals.limb_misfit(self.leads, self.hertz) > signals.MAX_LIMB_MISFIT:
            raise unreadable(
                gettext_noop("Its arm and leg leads don't add up as their labels say they must.")
            )
        shown = np.flatnonzero(timeline.printed(self.leads))
        # Some machines print only I and II of the limb leads. Any other gap is a label that we missed.
        if [index for index in shown if index < len(LIMB)] not in ([0, 1], list(range(len(LIMB)))):
            raise unreadable(UNKNOWN_LEADS)
        ecg = twelve_leads([Channel(LEADS[index], "mV", self.leads[index]) for index in shown], self.hertz)
        if np.isfinite(ecg.leads).sum(axis=1).min() < MIN_LEAD_S * self.hertz:
            raise Refusal(gettext_noop("The PDF shows only one beat of some leads, or none."), ASK)
        return ecg

    def _check_speed(self, printed_rate: float | None) -> None:
        rate = signals.beats_per_minute(self.leads, self.hertz)
        sharpness = signals.sharpness(self.leads, self.hertz)
        if self.first.paper.printed.speeds:
            is_odd = rate > FAST_BPM and sharpness > SHARP_HERTZ
        else:
            is_odd = rate < SLOW_BPM and sharpness < BLUNT_HERTZ
        is_right = SAME_RATE[0] < rate / printed_rate < SAME_RATE[1] if printed_rate else not is_odd
        if not is_right:
            raise unreadable(UNKNOWN_SPEED)
