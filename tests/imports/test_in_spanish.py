import pytest
from django.utils import translation

from ml.inputs.catalogue import QUANTITIES
from tests.imports import steps
from tests.imports.steps import CUFF, WOMAN, bundle, preview, result, waiting
from tests.languages.test_choice import speaks
from tests.pages import text_of


def test_one_preview_is_worded_for_whoever_reads_it(own, patient):
    portal = bundle(
        WOMAN,
        result("2026-08-03", "2160-0", 0.92, "mg/dL"),
        steps.condition("22298006", "2018-02"),
        steps.medicine(" ", "2024-05-09"),
    )
    jobs = [waiting(own, content) for content in (portal, CUFF)]
    for language, expected in {
        "en": ("3 August 2026. 0.92 mg/dL", "February 2018. Yes", "When imported", "70 beats a minute"),
        "es": (
            *("3 de agosto de 2026. 0,92 mg/dL", "febrero de 2018. Sí", "70 latidos por minuto"),
            *("del 5 de enero de 2025 al 5 de enero de 2025", "un medicamento sin"),
        ),
    }.items():
        speaks(patient, language)
        pages = " ".join(text_of(own.get(job.get_absolute_url())) for job in jobs)
        assert [each for each in expected if each not in pages] == []


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Fecha;Peso (kg);Peso (lb)\n20/12/2026;70;154",
            "«Peso (kg)» y «Peso (lb)» significan «Peso»",
        ),
        ("Fecha;Peso\n20/12/2026;170", "después del nombre: kg, lb, st."),
        ('Fecha;Peso (kg)\n20/12/2026;"70\n', "La línea 2 no se puede leer"),
    ],
)
def test_a_spreadsheets_refusal_is_said_in_spanish(own, patient, content, expected):
    speaks(patient, "es")
    assert expected in text_of(preview(own, content.encode()))


def test_each_unit_is_read_as_the_site_writes_it_in_spanish():
    with translation.override("es"):
        for quantity in QUANTITIES.values():
            for unit in quantity.units:
                assert quantity.unit_named(translation.gettext(unit.label)) is unit
