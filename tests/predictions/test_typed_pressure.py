import pytest

from tests.pages import text_of

ADDRESS = "/check/blood-pressure/"
MAN, WOMAN = {"sex": "male", "age": "55"}, {"sex": "female", "age": "31"}
PREGNANT = WOMAN | {"pregnant": "yes"}
IF_PREGNANT = "If you are pregnant"


def advice(client, person, reading):
    systolic, diastolic = reading.split("/")
    response = client.post(ADDRESS, person | {"systolic_bp": systolic, "diastolic_bp": diastolic})
    assert response.status_code == 200
    return text_of(response).strip()


@pytest.mark.parametrize(
    ("person", "reading", "start"),
    [
        (MAN, "200/125", "Measure your blood pressure again now. If it is still this high"),
        ({}, "200/125", "Measure your blood pressure again now. If it is still this high"),
        (MAN, "180/12", "Measure your blood pressure again now. If it is still this high"),
        (MAN, "125/140", "Measure your blood pressure again now. If it is still this high"),
        (MAN, "75/50", "Measure your blood pressure again now. If it is still this low"),
        (PREGNANT, "160/", "Go to hospital now, or call emergency services Call 112"),
        (PREGNANT, "150/110", "Go to hospital now"),
        (PREGNANT, "140/85", "Call your midwife or doctor now"),
        (WOMAN, "165/100", IF_PREGNANT),
    ],
)
def test_a_reading_that_cannot_wait_gets_the_plans_step(client, person, reading, start):
    assert advice(client, person, reading).startswith(start)


@pytest.mark.parametrize(
    ("person", "reading"),
    [
        *(
            (MAN, typed)
            for typed in ("/", "2/", "20/", "130/8", "130/12", "179/119", "80/120", "2000/", "nan/<b>")
        ),
        (PREGNANT, "139/89"),
        (WOMAN | {"age": "70"}, "165/100"),
        (MAN | {"pregnant": "yes"}, "165/100"),  # chosen before the question was hidden
    ],
)
def test_a_half_typed_reading_or_one_that_can_wait_gets_nothing(client, person, reading):
    assert advice(client, person, reading) == ""


def test_advice_touches_no_table(client, db, django_assert_num_queries):
    with django_assert_num_queries(0):
        said = advice(client, WOMAN, "200/125")
    assert "the top number is 180 or more" in said and IF_PREGNANT in said
