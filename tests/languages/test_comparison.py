import pytest
from django.urls import reverse

from tests.languages.test_choice import speaks
from tests.pages import text_of


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("/models/comparison/", "La tabla 5 del artículo da un 74,8"),
        (reverse("comparison_task", args=["uci_by_hospital"]), "Zúrich y Basilea"),
    ],
)
def test_the_comparisons_stored_words_are_translated(client_of, patient, address, expected):
    speaks(patient, "es")
    assert expected in text_of(client_of(patient).get(address))
