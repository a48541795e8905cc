from datetime import date, time

import numpy as np
import pytest
from babel.units import format_unit
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.readers import limits
from ml.readers.ecg_files import apple_watch
from ml.readers.exams import SingleLeadEcg
from ml.readers.intake import read_upload
from ml.readers.notes import Note
from ml.refusal import Refusal
from tests.ml.readers.ecg_files import ENGLISH, watch_csv
from tests.ml.readers.recordings import dicom, group, heartbeats, wfdb
from tests.ml.readers.synthetic import zipped

STRIP = 2 * heartbeats(hertz=512, seconds=3)[0]  # its peaks are over 1,000 µV


def translated(keys, born, verdict, rate, lead, unit="µV"):
    values = [
        "Erika Example",
        born,
        ENGLISH["Recorded Date"],
        verdict,
        "",
        "2",
        '"Watch6,2"',
        rate,
        lead,
        unit,
    ]
    return dict(zip((f"{keys}{'.' * number}" for number in range(10)), values, strict=True))


def with_commas(value):
    return f"{value:.3f}".replace(".", ",")


@pytest.mark.parametrize(
    ("header", "write"),
    [
        (ENGLISH, "{:.3f}".format),
        (ENGLISH, '"{:,.3f}"'.format),
        (ENGLISH, "{:.2f},\r".format),
        (translated("Gerät", '"25.03.1959"', "Sinusrhythmus", "512 Hertz", "Ableitung I"), with_commas),
        (translated("Unité", "4 mars 1960", "Rythme sinusal", "512,0\xa0hertz", "Dérivation I"), with_commas),
        (
            translated("Enhet", "1960-03-04", "Sinusrytm", "512 hertz", "Avledning I"),
            lambda value: f"{value:,.3f}".translate(str.maketrans(",.-", "\xa0,−")),
        ),
        (translated("Имя", "25.03.1959", "Синусовый", "512 герц", "Отведение I", "мкВ"), with_commas),
        (translated("名前", "1960年3月4日", "洞調律", "512ヘルツ", "第I誘導", "μV"), "{:.3f}".format),
    ],
)
def test_a_watchs_csv_reads_the_same_in_any_language(read, header, write):
    strip = read([watch_csv(STRIP, header, write=write)])
    np.testing.assert_allclose(strip.millivolts, STRIP, atol=1e-5)
    assert (strip.hertz, strip.exam_date, strip.exam_time) == (512, date(2024, 3, 16), time(7, 30, 12))
    assert (strip.subject.age_years, strip.warnings) == (64, ())
    assert strip.machine.statements == (list(header.values())[3],)


def test_hertz_is_known_in_the_phones_languages():
    for language in (
        "cs",
        "el",
        "es",
        "fi",
        "he",
        "hi",
        "ja",
        "ko",
        "pl",
        "ro",
        "ru",
        "th",
        "uk",
        "zh",
        "zh_Hant",
    ):
        header = ENGLISH | {"Sample Rate": format_unit(512.5, "frequency-hertz", locale=language)}
        assert apple_watch.read_strip(watch_csv(STRIP[:9], header))[0].hertz == 512.5


@pytest.mark.parametrize(("born", "age"), [("03/04/1960", None), ("03.04.1960", 63), ("13/04/1960", 63)])
def test_only_a_birthday_that_could_be_two_days_gives_no_age(read, born, age):
    assert read([watch_csv(STRIP, ENGLISH | {"Date of Birth": born})]).subject.age_years == age


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([watch_csv(STRIP, ENGLISH | {"Sample Rate": None})], "how fast it was recorded"),
        ([watch_csv(STRIP, ENGLISH | {"Unit": ""})], "how large its waves are"),
        ([watch_csv(STRIP, ENGLISH | {"Lead": "Lead V2"})], "missing from the ECG"),
        ([watch_csv(STRIP[:0])], "no trace"),
        ([watch_csv(STRIP[:5]) + b"oops\n1.5\n"], "Line 19 "),
        ([watch_csv(STRIP) + b"inf\n"], "damaged"),
        ([watch_csv(STRIP, write="{:,.0f}".format)], "decimals or thousands"),
        (wfdb(STRIP[None], unit="NU"), "how large its waves are"),
        (wfdb(np.ones((1, 30_001)), hertz=100), "over 5 minutes"),
    ],
)
def test_no_rate_scale_or_lead_is_guessed(exam_refusal, files, cause):
    assert cause in exam_refusal(files)


@pytest.mark.parametrize(("label", "warnings"), [(b" I", ()), (b" ECG", (Note.UNNAMED_LEAD.value,))])
def test_one_channel_of_wfdb_is_a_strip_and_so_is_its_copy(read, tmp_path, label, warnings):
    gapped = np.where(np.arange(len(STRIP)) == 7, np.nan, STRIP)
    files = wfdb(gapped[None], hertz=512)
    strip = read(files | {"r1.hea": files["r1.hea"].replace(b" I", label)}, copies=tmp_path / "kept")
    for each in (strip, *read_upload([tmp_path / "kept"])):
        np.testing.assert_allclose(each.millivolts, gapped, atol=1e-3)
        assert (each.hertz, each.warnings) == (512, warnings)


def test_a_scanners_own_trace_is_no_strip(upload):
    trace = dicom(group(STRIP[None], ["I"]))
    assert isinstance(read_upload([upload([trace])])[0], SingleLeadEcg)
    image = dicom(SOPClassUID="1.2.3", Modality="MR", WaveformSequence=[])
    assert [type(each) for each in read_upload([upload([trace, image])])] == [Refusal]


def test_an_export_gives_each_strip_once_though_one_is_bad(upload, upload_refusal, monkeypatch):
    strips = [watch_csv(STRIP[:50] + number) for number in range(limits.MAX_EXAMS + 5)]
    export = zipped([b"<HealthData/>", strips[0] + b"oops", *strips, strips[0]])
    assert [type(each) for each in read_upload([upload([export])])] == [
        Refusal,
        *[SingleLeadEcg] * len(strips),
    ]
    monkeypatch.setattr(limits, "MAX_STRIPS", 3)
    assert "more than 3 ECGs" in upload_refusal([export])


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(st.sampled_from(list(ENGLISH)), st.none() | st.text(max_size=12), max_size=3),
    st.text('0123456789.,-+e\n";−\xa0٣', max_size=20) | st.text(max_size=5),
)
def test_any_text_gives_a_strip_or_a_refusal(changes, ending):
    content = watch_csv(STRIP[:5], ENGLISH | changes) + ending.encode()
    try:
        strip, _ = apple_watch.read_strip(content)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
    else:
        assert apple_watch.is_strip(content) and not np.isinf(strip.millivolts).any()
