import pytest

from ml.readers.exams import Cine, Subject
from ml.readers.intake import read_upload
from tests.ml.readers.clean import PIXELS
from tests.ml.readers.synthetic import AXIAL, stack

SMALL = PIXELS[:3, :2]


def two_series(first, second):
    keywords = "PatientName", "PatientID", "PatientBirthDate", "PatientSex"
    first, second = (dict(zip(keywords, person.split("|"), strict=True)) for person in (first, second))
    cine = stack(SMALL, SpecificCharacterSet="ISO_IR 192", **first)
    return cine + stack(
        SMALL[:1, :1], series=1, orientation=AXIAL, SpecificCharacterSet="ISO_IR 100", **second
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Müller^Jörg|7||", "MUELLER^JOERG|7||"),
        ("Müller^Jörg|||", "Müller^Jörg^^Dr|||"),
        ("Smith^John^Paul|7||M", "john smith|007||"),
        ("Smith^John|7||", "Smyth^J.|7||"),
        ("O'Neil^Mary-Ann|7||", "ONEIL^MARYANN|7||"),
        ("De Vries^Anna|7||", "DeVries^Anna|7||"),
        ("Smith^Anna|7|19700101|F", "Jones^Anna|7|19700101|F"),
        ("Smith^Anna|7|19700101|F", "SMITH^ANNA^MARIA|other-hospital|19700101|F"),
        ("Иванова^Анна|7|19700101|", "Ivanova^Anna|7|19700101|"),
        ("Иванова^Анна|||", "IVANOVA^ANNA|||"),
        ("Sørensen^Bjørn|7|19700101|", "Soerensen^Bjoern|8|19700101|"),
        ("山田^太郎|7||", "Yamada^Tarou|7||"),
        ("Yamada^Tarou=山田^太郎|||", "Yamada^Tarou|||"),
        ("Smith^Anna|7|19700101|F", "||19000101|O"),
    ],
)
def test_one_person_spelt_two_ways_is_accepted(read, first, second):
    assert isinstance(read(two_series(first, second)), Cine)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Smith^Anna|7||", "Jones^Peter|8||"),
        ("Smith^Anna|ANON||", "Jones^Peter|ANON||"),
        ("Smith^Anna|||", "Smith^Peter|||"),
        ("Иванов^Иван|||", "Smith^John|||"),
        ("山田^太郎|||", "Smith^John|||"),
        ("patient1|||", "patient2|||"),
        ("Anonymous|7||", "Anonymous|8||"),
        ("Smith^John|7|19400101|", "Smith^John|7|19700101|"),
        ("Smith^Jo|7||M", "Smith^Jo|7||F"),
        ("Smith^John|7|19700101|", "Smith^Joan|8|19700101|"),
    ],
)
def test_two_people_are_refused(upload_refusal, first, second):
    assert "more than one person" in upload_refusal(two_series(first, second))


def named(charset, name, **tags):
    return stack(SMALL, SpecificCharacterSet=charset, PatientName=name, **tags)


@pytest.mark.parametrize(
    ("charset", "one", "other"),
    [
        ("ISO_IR 144", "Иванов^Иван", "Петров^Сергей"),
        ("ISO_IR 192", "Иванов^Иван", "Петров^Сергей"),
        ("ISO_IR 126", "Παππάς^Νίκος", "Γεωργίου^Μαρία"),
        ("ISO_IR 127", "حداد^يوسف", "منصور^خالد"),
        ("GB18030", "王^小明", "王^小红"),
        (["", "ISO 2022 IR 87"], "山田^太郎", "鈴木^一郎"),
        (["", "ISO 2022 IR 149"], "홍^길동", "김^철수"),
    ],
)
def test_names_are_compared_in_their_character_sets(read, upload_refusal, charset, one, other):
    two_people = named(charset, one, PatientID=None) + named(charset, other, PatientID=None, series=6)
    assert "more than one person" in upload_refusal(two_people)
    born = {"PatientBirthDate": "19700101"}
    two_hospitals = named(charset, one, PatientID="7", **born) + named("ISO_IR 192", one, series=6, **born)
    assert isinstance(read(two_hospitals), Cine)


@pytest.mark.filterwarnings("ignore:Invalid value for VR", "ignore:The PN component length")
def test_a_faulty_name_reaches_no_log(upload, caplog, recwarn):
    folder = upload(stack(SMALL, PatientName="Lovelace" * 10, SeriesInstanceUID="Lovelace"))
    caplog.clear(), recwarn.clear()
    assert isinstance(read_upload([folder])[0], Cine)
    assert "Lovelace" not in caplog.text and not recwarn


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({}, Subject()),
        (
            {"PatientSex": "F", "PatientAge": "054Y", "PatientSize": 1.68, "PatientWeight": 61.5},
            Subject("female", 54, 168, 61.5),
        ),
        ({"PatientSex": "M", "PatientBirthDate": "19700316"}, Subject("male", 53)),
        ({"PatientAge": "000Y", "PatientBirthDate": "19700315"}, Subject(age_years=54)),
        ({"PatientAge": "007M", "PatientSize": 0.68, "PatientWeight": 8}, Subject(None, 0, 68, 8)),
        ({"PatientSize": 0.9, "PatientWeight": 20}, Subject(height_cm=90, weight_kg=20)),
        ({"PatientSize": 2.5, "PatientWeight": 400}, Subject(height_cm=250, weight_kg=400)),
        ({"PatientSize": 181}, Subject(height_cm=181)),
        ({"PatientSex": "O", "PatientAge": "999Y", "PatientSize": 0, "PatientWeight": 1}, Subject()),
        ({"PatientBirthDate": "19000101", "PatientSize": 17.5, "PatientWeight": 700}, Subject()),
        ({"PatientSize": 1.05, "PatientWeight": 180}, Subject()),
    ],
)
def test_the_subject_comes_from_plausible_tags(read, tags, expected):
    assert read(stack(SMALL, **tags)).subject == expected


@pytest.mark.filterwarnings("ignore:Invalid value for VR DA")
@pytest.mark.parametrize("stated", ["20120000", "19000101", "29990101", ""])
def test_an_impossible_study_date_gives_way_to_the_series_date(read, stated):
    assert read(stack(SMALL, StudyDate=stated)).exam_date is None
    assert str(read(stack(SMALL, StudyDate=stated, SeriesDate="20230704")).exam_date) == "2023-07-04"
