import json
import re

import pytest
from fhir.resources.R4B.bundle import Bundle

from tests.imaging import scans

pytestmark = pytest.mark.usefixtures("own_store")


def resources(bundle, kind):
    return [entry["resource"] for entry in bundle["entry"] if entry["resource"]["resourceType"] == kind]


def test_a_history_is_a_valid_bundle_whose_numbers_are_the_stored_ones(
    client_of, patient, add_check, settings, tmp_path
):
    settings.MEDIA_ROOT, client = tmp_path, client_of(patient)
    scan = scans.analysed(client, scans.study_zip())
    first = add_check(patient)
    add_check(patient, earlier=first.pk, age=19)
    bundle = client.get("/history/fhir/").json()

    Bundle.model_validate(bundle)
    urls = [entry["fullUrl"] for entry in bundle["entry"]]
    assert set(re.findall(r'"reference": "([^"]+)"', json.dumps(bundle))) <= set(urls)
    values = [
        (each["code"].get("coding", [{}])[0].get("code"), each.get("valueQuantity"))
        for each in resources(bundle, "Observation")
    ]
    ((total,), (ejection,)) = (
        [quantity for code, quantity in values if code == wanted] for wanted in ("2093-3", "10230-1")
    )
    assert (total["value"], total["code"]) == (200, "mg/dL")
    assert ejection["value"] == pytest.approx(scan.result["measurements"]["lv_ef_percent"], abs=0.001)
    too_young, scored = resources(bundle, "RiskAssessment")
    assert "prediction" not in too_young
    assert scored["prediction"][0]["probabilityDecimal"] == pytest.approx(
        100 * first.result["heart_death"]["value"], abs=0.0001
    )
    assert [report["status"] for report in resources(bundle, "DiagnosticReport")] == ["preliminary"]
