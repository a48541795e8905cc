import io
import random
from contextlib import suppress
from dataclasses import replace
from datetime import date, time

import numpy as np
import pytest
from pydicom import examples
from scipy.signal import butter, lfilter

from ml.readers.ecg_pdf.reading import read_ecg_pdf
from ml.readers.exams import LEADS, MachineReading, SingleLeadEcg, Subject
from ml.readers.notes import Note
from ml.readers.people import Identity
from ml.refusal import Refusal
from tests.ml.readers.ecg_pdfs import CABRERA, Layout, Sheet, as_pdf, draw_ecg, draw_strip, ecg_sheets
from tests.ml.readers.recordings import heartbeats

HERTZ = 100
GAPS = (0.8, 0.93, 0.71, 0.86, 1.02, 0.77, 0.9)
SIGNAL = heartbeats(GAPS, hertz=HERTZ)
STRIP = heartbeats(GAPS, hertz=HERTZ, seconds=60)[0]
QUARTERS, HALVES, WHOLE = (2.5, 10, *[2.5] * 10), (5,) * 12, (10,) * 12
SIX = Layout(rows=6, columns=1, strips=(), pitch=22)


def read(content):
    (printed,) = read_ecg_pdf(content)
    return printed


def drawn(layout=None, **changes):
    return draw_ecg(SIGNAL, HERTZ, replace(layout or Layout(), **changes))


def assert_shows(leads, signal, seconds):
    """Sample by sample, apart from each lead's zero."""
    assert np.isfinite(leads).sum(axis=-1) / HERTZ == pytest.approx(seconds, abs=0.045)
    assert np.nanstd(leads - signal[..., : leads.shape[-1]], axis=-1).max() < 0.015


@pytest.mark.parametrize(
    ("layout", "seconds"),
    [
        (Layout(), QUARTERS),
        (Layout(strips=("V1", "II", "V5")), (2.5, 10, 2.5, 2.5, 2.5, 2.5, 10, 2.5, 2.5, 2.5, 10, 2.5)),
        (Layout(strips=(), pen="row", label_at=(25, -8)), (2.5,) * 12),
        (Layout(strips=(), simultaneous=True, pen="row"), (2.5,) * 12),
        (Layout(pen="segment", pulse="joined", gap=4), QUARTERS),
        (Layout(order=CABRERA, turns=1, in_form=True), QUARTERS),
        (Layout(outlines=True, pulse=None, turns=2), QUARTERS),
        (Layout(size=0.71, footer="", gain=20, turns=3), QUARTERS),
        (Layout(size=0.94, grid=()), QUARTERS),
        (Layout(grid=(), pulse=None), QUARTERS),
        (Layout(chest_gain=5, pulse=None), QUARTERS),
        (Layout(chest_gain=5, footer="", grid=(5,)), QUARTERS),
        (Layout(chest_gain=5, footer="25,0 mm/seg  10/5 mm/mV", labels={"II": "DII", "V1": "C1"}), QUARTERS),
        (Layout(columns=2, speed=50), QUARTERS),
        (replace(SIX, columns=2), HALVES),
        (replace(SIX, columns=2, simultaneous=True, gain=5), HALVES),
        (replace(SIX, speed=50, footer=""), HALVES),
        (replace(SIX, speed=50, simultaneous=True), HALVES),
        (replace(SIX, labels={lead: f"Ableitung {lead}" for lead in LEADS}, label_at=(-22, 13)), WHOLE),
        (replace(SIX, rows=12, pitch=12, gain=20, label_at=(1, 7)), WHOLE),
        (replace(SIX, rows=12, speed=50, pulse="page"), WHOLE),
    ],
)
def test_a_page_gives_each_sample_at_its_time(layout, seconds):
    ecg = read(drawn(layout)).exam
    assert ecg.hertz == HERTZ
    assert_shows(ecg.leads, SIGNAL, seconds)
    assert ecg.warnings == ((Note.SCALE_FROM_PULSE.value,) if layout.footer == "" else ())


def test_a_divider_is_not_an_outlined_lead_i():
    layout = Layout(outlines=True)
    (sheet,) = ecg_sheets(SIGNAL, HERTZ, layout)
    sheet.lines += [[(x - 1, y), (x - 1, y + 2.5)] for x, y, _ in sheet.texts[:12]]
    assert_shows(read(as_pdf([sheet], layout)).exam.leads, SIGNAL, QUARTERS)


def test_plots_that_clip_their_signal_and_have_scales_of_their_own():
    from matplotlib.figure import Figure

    figure, content = Figure((12, 8)), io.BytesIO()
    figure.text(0.1, 0.95, "25 mm/s, 10 mm/mV")
    for index, lead in enumerate((*LEADS, "II")):
        start, end, row = (
            (2.5 * (index // 3), 2.5 * (index // 3 + 1), index % 3) if index < 12 else (0, 10, 3)
        )
        plot = figure.add_axes((0.04 + start * 0.095, 0.72 - 0.23 * row, (end - start) * 0.095 - 0.03, 0.2))
        plot.set(xlim=(start, end), ylim=(-2, 2), xticks=[], yticks=[], ylabel=lead)
        plot.vlines(np.arange(0, 10, 0.2), -2, 2)
        plot.hlines(np.arange(-2, 2, 0.5), start, end)
        plot.plot(np.arange(1000) / HERTZ, SIGNAL[LEADS.index(lead)])
    figure.savefig(content, format="pdf")
    assert_shows(read(content.getvalue()).exam.leads, SIGNAL, QUARTERS)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"footer": "", "pulse": None}, "its paper speed"),
        ({"footer": "25 mm/s", "pulse": None}, "how tall a millivolt is"),
        ({"size": 0.9, "grid": (), "pulse": None}, "no grid or calibration pulse"),
        ({"footer": "25 mm/s  5 mm/mV"}, "doesn't fit its printed scale"),
        ({"footer": "25 mm/s  10 mm/mV", "chest_gain": 5}, "doesn't fit its printed scale"),
        ({"footer": "25 mm/s  10 mm/mV  5 mm/mV"}, "which of its printed scales"),
        ({"footer": "25 mm/s  50 mm/s  10 mm/mV"}, "which of its printed speeds"),
        ({"footer": "12.5 mm/s  10 mm/mV"}, "doesn't fit its printed speed"),
        ({"footer": "50 mm/s  10 mm/mV"}, "its paper speed"),
        ({"footer": "", "header": ("HR 140",)}, "its paper speed"),
        ({"labels": {"I": "II", "II": "I"}}, "don't add up"),
        ({"labels": {"aVL": "aVF", "aVF": "aVL"}}, "don't add up"),
        ({"labels": {"V2": "V3"}}, "Two different traces are labelled V3"),
        ({"labels": {"V4": "V4R"}}, "missing from the ECG: V4"),
        ({"labels": {"I": ""}, "rows": 6, "columns": 2, "pen": "row"}, "which trace is which lead"),
        ({"labels": {"V2": ""}}, "where one lead ends"),
        ({"labels": dict.fromkeys(LEADS, "")}, "which trace is which lead"),
        ({"labels": dict.fromkeys(LEADS, ""), "strips": (), "pen": "row"}, "which trace is which lead"),
        ({"rows": 6, "columns": 1, "strips": (), "order": LEADS[:6]}, "missing from the ECG: V1"),
    ],
)
def test_no_scale_or_lead_is_guessed(changes, reason):
    with pytest.raises(Refusal, match=reason):
        read(drawn(**changes))


@pytest.mark.parametrize("label", ["", "Rhythm strip: II (10 s)", "V5"])
def test_a_rhythm_strip_must_repeat_the_lead_that_it_fills(label):
    (sheet,) = ecg_sheets(SIGNAL, HERTZ, Layout())
    sheet.texts[12] = (*sheet.texts[12][:2], label)
    if label == "V5":
        with pytest.raises(Refusal, match="rhythm strip is not the lead V5"):
            read(as_pdf([sheet], Layout()))
    else:
        assert_shows(read(as_pdf([sheet], Layout())).exam.leads, SIGNAL, QUARTERS)


def pages(*headers, signals=(SIGNAL, SIGNAL[:, ::-1]), **changes):
    layouts = [Layout(header=header, **changes) for header in headers]
    return [ecg_sheets(signal, HERTZ, layout)[0] for signal, layout in zip(signals, layouts, strict=False)]


def test_a_pdf_can_hold_several_ecgs_but_only_one_person():
    both = read_ecg_pdf(as_pdf(pages(("2024-03-01 10:00",), ("2025-06-02 09:30",)), Layout()))
    assert [each.exam.exam_date for each in both] == [date(2024, 3, 1), date(2025, 6, 2)]
    with pytest.raises(Refusal, match="more than one person"):
        read_ecg_pdf(as_pdf(pages(("Name: Ann Lee",), ("Name: Bob Roe",)), Layout()))


def test_a_page_that_cannot_be_read_is_noted():
    ecg = read(as_pdf([*pages(()), *pages((), footer="25 mm/s  5 mm/mV")], Layout())).exam
    assert ecg.warnings == (Note.PAGES_LEFT_OUT.value,)


def test_a_watch_strip_runs_on_from_row_to_row():
    header = (
        "Ann Lee",
        "Date of Birth: Mar 4, 1961 (Age 63)",
        "Recorded on Jan 5, 2025 at 9:41 PM",
        "Sinus Rhythm — 70 BPM Average",
        "This ECG does not show signs of",
        "atrial fibrillation.",
    )
    layout = Layout(header=header, pulse="page", footer="25 mm/s, 10 mm/mV, Lead I, 512Hz, iOS 18.2")
    printed = read(draw_strip(STRIP[:3000], HERTZ, layout))
    strip = printed.exam
    assert isinstance(strip, SingleLeadEcg)
    assert_shows(strip.millivolts, STRIP, 30)
    assert printed.identity == Identity("Ann Lee", "", date(1961, 3, 4), None)
    assert (strip.exam_date, strip.exam_time, strip.warnings) == (date(2025, 1, 5), time(21, 41), ())
    statements = (header[3], "This ECG does not show signs of atrial fibrillation.")
    assert strip.machine == MachineReading(70, statements=statements)


def test_a_hand_held_strip_runs_on_over_its_pages_after_a_cover():
    cover = ("Patient: Ann Lee", "Heart Rate: 70 BPM", "Instant Analysis: Normal Sinus Rhythm")
    printed = read(draw_strip(STRIP[:5200], HERTZ, Layout(rows=4, pulse="page"), cover=cover))
    assert_shows(printed.exam.millivolts, STRIP, 52)
    assert printed.identity.name == "Ann Lee"
    assert printed.exam.machine == MachineReading(70, statements=("Normal Sinus Rhythm",))
    assert printed.exam.warnings == (Note.UNNAMED_LEAD.value,)


def test_a_strips_cover_adds_its_age_and_must_name_the_same_person():
    layout = Layout(header=("Patient: Ann Lee",))
    assert read(draw_strip(STRIP[:3000], HERTZ, layout, cover=("Age: 9 years",))).exam.subject.age_years == 9
    with pytest.raises(Refusal, match="more than one person"):
        read(draw_strip(STRIP[:3000], HERTZ, layout, cover=("Patient: Ngozi Okafor",)))


def test_six_limb_leads_of_a_hand_held_recorder_give_lead_i():
    signal = heartbeats(GAPS, hertz=HERTZ, seconds=30)
    strip = read(draw_ecg(signal, HERTZ, replace(SIX, order=LEADS[:6]))).exam
    assert_shows(strip.millivolts, signal[0], 30)


def test_a_strip_of_another_lead_is_refused():
    with pytest.raises(Refusal, match="missing from the ECG: I, III"):
        read(draw_strip(STRIP[:3000], HERTZ, Layout(header=("Lead II",))))


def test_the_header_gives_only_what_it_clearly_marks():
    header = (
        "Name: Lee, Ann    Patient ID: 00123    Sex: F",
        "DOB: 03/04/1961    Recorded: 01/25/2025 14:05    Printed: 02/01/2025 08:00",
        "HR 72 bpm    PR 160 ms    QRSD 88    QT/QTcF 400/420 ms    QRS axis -12°",
        "Indication: atrial fibrillation",
        "Sinus rhythm",
        "Normal ECG confirmed by Dr Roe",
    )
    printed = read(drawn(header=header))
    assert printed.identity == Identity("Lee, Ann", "00123", date(1961, 3, 4), "female")
    assert printed.exam.subject == Subject("female", 63)
    assert (printed.exam.exam_date, printed.exam.exam_time) == (date(2025, 1, 25), time(14, 5))
    assert printed.exam.machine == MachineReading(72, 160, 88, 400, None, -12, ("Sinus rhythm",))
    assert read(drawn(header=("Recorded: 01/02/2025",))).exam.exam_date is None


@pytest.mark.parametrize(
    ("header", "name", "number"),
    [
        (("Patient: Ann Lee ID: A12 Age 63",), "Ann Lee", "A12"),
        (("LEE, ANN ID: 12",), "LEE, ANN", "12"),
        (("O'Lee, Ann-Marie      ID:12",), "O'Lee, Ann-Marie", "12"),
        (("Name:      Sex: F", "Device ID: 7"), "", ""),
        (("Resting ECG", "MRN 0042"), "", "0042"),
        (("Name: Anonymous",), "", ""),
    ],
)
def test_names_and_numbers(header, name, number):
    identity = read(drawn(header=header, grid=())).identity
    assert (identity.name, identity.patient_id) == (name, number)


def test_a_report_with_a_chart_holds_no_ecg():
    chart = np.column_stack([np.linspace(20, 190, 288), 100 + 20 * np.sin(np.arange(288) / 9)])
    texts = [(20, 250 - 9 * index, text) for index, text in enumerate(("Glucose", "I", "II", "III"))]
    assert read_ecg_pdf(as_pdf([Sheet(210, 297, lines=[chart], texts=texts)], Layout())) == []


def test_a_jumbled_drawing_is_read_or_refused():
    chance, outcomes = random.Random(0), []
    for _ in range(15):
        layout = Layout(grid=(5,), pen=chance.choice(["lead", "row"]))
        (sheet,) = ecg_sheets(SIGNAL, HERTZ, layout)
        line, text = chance.randrange(len(sheet.lines)), chance.randrange(len(sheet.texts))
        sheet.lines[line] = sheet.lines[line][: chance.randrange(2, 400)] * chance.choice([1, 0, 1.3, 1e6])
        sheet.texts.append((chance.uniform(0, 280), chance.uniform(0, 200), sheet.texts[text][2]))
        with suppress(Refusal):
            outcomes += read_ecg_pdf(as_pdf([sheet], layout))
    assert outcomes
    assert all(np.isfinite(each.exam.leads).any(axis=1).all() for each in outcomes)


@pytest.mark.parametrize(
    ("name", "seconds", "figures", "patient_id"),
    [
        ("ge_muse_3x4", 10, (77, 166, 86, 454, 513, -13), "100"),
        ("ge_cardiosoft_50mm", 5, (55, 190, 100, 408, 390, 86), "1247165"),
        ("schiller_6x2", 10, (63, 170, 94, 362, 373, 48), "1282423"),
        ("plotted_3x4", 10, (61, 161, 75, 368, 370, 52), "642341"),
    ],
)
def test_real_pdfs(shared, name, seconds, figures, patient_id):
    printed = read((shared / "data" / "ecg_files" / f"{name}.pdf").read_bytes())
    ecg = printed.exam
    assert ecg.leads.shape[1] / ecg.hertz == pytest.approx(seconds, abs=0.01)
    assert replace(ecg.machine, statements=()) == MachineReading(*figures)
    assert printed.identity.patient_id == patient_id
    if name == "plotted_3x4":  # which its program drew smoothed
        signal = lfilter(*butter(1, 40, fs=1000), examples.waveform.waveform_array(0).T / 1000)[:, ::2]
        assert np.nanstd(ecg.leads[:, :5000] - signal, axis=1).max() < 0.04
