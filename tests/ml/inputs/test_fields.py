import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.inputs.catalogue import CHOICES, QUANTITIES
from ml.inputs.fields import Invalid

EVERY_UNIT = [
    (quantity, unit) for quantity in QUANTITIES.values() for unit in quantity.units if not unit.part
]


def read(name, text, unit=None, part=""):
    quantity = QUANTITIES[name]
    return quantity.read(text, quantity.unit_named(unit) if unit else quantity.units[0], part)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (("weight_kg", " 80,5 "), 80.5),
        (("weight_kg", "176", "lb"), 79.832),
        (("weight_kg", "176 lbs"), 79.832),
        (("weight_kg", "12", "st", "8"), 79.832),
        (("height_cm", "5", "ft", "10"), 177.8),
        (("height_cm", "6", "ft"), 182.88),
        (("height_cm", "5'10\""), 177.8),
        (("height_cm", "178", "cm", "10"), 178),
        (("total_cholesterol", "5,2", "mmol/L"), 201.083),
        (("hba1c", "48", "mmol/mol"), 6.543),
        (("creatinine", "1,200"), 1.2),
        (("creatinine", "1,200", "umol/l"), 13.575),
        (("uacr", "1,200.5"), 1200.5),
        (("uacr", "1 250"), 1250),
        (("uacr", "12\u00a0250,500 mg/g"), 12250.5),
    ],
)
def test_people_type_the_units_they_know(typed, expected):
    assert read(*typed) == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        (("total_cholesterol", "5.2"), "Total cholesterol must be between 50 and 1000 mg/dL."),
        (("total_cholesterol", "200", "mmol/L"), "Total cholesterol must be between 1.3 and 25.8 mmol/L."),
        (("height_cm", "17.8"), "Height must be between 90 and 250 cm."),
        (("height_cm", "1.62"), "Height seems to be in metres. Write it in cm, as 162."),
        (("height_cm", "1,62 m"), "as 162."),
        (("waist_cm", "0,955"), "as 95.5."),
        (("uacr", "12 50"), "must be a number"),
        (("height_cm", "5.10", "ft"), "Height must be whole ft, and then under 12 in."),
        (("height_cm", "5", "ft", "14"), "under 12 in"),
        (("uacr", "1,200"), "two ways"),
        (("egfr", ">90"), "must be a number"),
        (("age", "nan"), "must be a number"),
        (("sdi_decile", "3.5"), "whole number"),
    ],
)
def test_an_impossible_or_ambiguous_value_names_the_cause(typed, problem):
    with pytest.raises(Invalid, match=re.escape(problem)):
        read(*typed)


@pytest.mark.parametrize(
    ("typed", "thousands", "decimal"),
    [
        ("1.250", "1250", "1.25"),
        ("1,250 mg/g", "1250", "1.25"),
        ("10.000", "10000", "10"),
        ("2,345", "2345", "2.3450"),
    ],
)
def test_both_readings_of_ones_own_number_are_quoted_and_accepted(typed, thousands, decimal):
    uacr = QUANTITIES["uacr"]
    with pytest.raises(Invalid, match=re.escape(f"Write it as {thousands} or as {decimal}.")):
        uacr.read_typed(typed, uacr.units[0])
    for quoted in (thousands, decimal, decimal.replace(".", ",")):
        assert uacr.read_typed(quoted, uacr.units[0]) == float(quoted.replace(",", "."))


@pytest.mark.parametrize("name", ["systolic_bp", "diastolic_bp"])
@pytest.mark.parametrize("typed", ["135/85", "135 / 85 mmHg"])
def test_both_pressures_in_one_box_are_sent_to_their_own(name, typed):
    with pytest.raises(Invalid, match="each number in its own box"):
        QUANTITIES[name].read_typed(typed, QUANTITIES[name].units[0])


@pytest.mark.parametrize(("quantity", "unit"), EVERY_UNIT)
def test_the_limits_that_a_message_quotes_are_accepted(quantity, unit):
    quoted = quantity.out_of_range(unit)
    assert quantity.read(quoted.low, unit) < quantity.read(quoted.high, unit)


@given(
    st.sampled_from(list(QUANTITIES.values())),
    st.text("0123456789.,-+e'\" kgftin²٣", max_size=8),
    st.text("0123.,e", max_size=4),
    st.data(),
)
def test_any_text_gives_a_possible_value_or_a_message(quantity, text, part, data):
    try:
        value = quantity.read(text, data.draw(st.sampled_from(quantity.units)), part)
    except Invalid as invalid:
        assert quantity.label in str(invalid)
    else:
        assert quantity.low <= value <= quantity.high


@pytest.mark.parametrize(
    ("name", "text"), [("sex", "1"), ("smoking", "yes"), ("smoking", "no"), ("diabetes", "2")]
)
def test_a_code_that_could_mean_two_things_is_refused(name, text):
    with pytest.raises(Invalid):
        CHOICES[name].read(text)
