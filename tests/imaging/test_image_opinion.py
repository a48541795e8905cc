"""The image-level CNN's opinion on an MRI's page, and the page that compares it."""

import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from imaging.image_cnn.curves import charts
from imaging.image_cnn.shares import from_counts
from ml.image_cnn import COMPARISON, NAME
from ml.model_folder import SHIPPED
from predictions.models import Record, State
from tests.imaging.scans import analysed, study_zip
from tests.pages import text_of
from tests.svg import Drawing

HEADING = "Second opinion, from the images alone"


@pytest.fixture
def record(client, quick):
    return analysed(client, study_zip())


@pytest.fixture
def results():
    return json.loads((SHIPPED / NAME / COMPARISON).read_bytes())


def test_only_a_clinician_sees_it_with_its_accuracy_and_map(record, client, client_of, clinician, results):
    accuracy, low, high = results["networks"][results["chosen"]]["held_out"]["accuracy"]
    response = client_of(clinician).get(record.get_absolute_url())
    assert HEADING in text_of(response)
    assert f"never seen was {accuracy:.0%} ({low:.0%} to {high:.0%})" in text_of(response)
    assert response.text.count('href="data:image/jpeg;base64,/9j/') == 3
    assert '<path class="most" d="M' in response.text
    assert HEADING not in text_of(client.get(record.get_absolute_url()))


def test_switching_it_off_changes_nothing_else(record, client, client_of, clinician, monkeypatch):
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", NAME)
    without = analysed(client, study_zip(StudyDate="20240316"))
    assert without.state == State.DONE
    assert without.result | {"image_opinion": None} == record.result | {"image_opinion": None}
    assert f"switched the {NAME} model off" in text_of(client_of(clinician).get(without.get_absolute_url()))


def test_it_says_when_it_disagrees_or_misses_an_abnormal_measurement(record, client_of, clinician):
    def page(top, abnormal):
        result = record.result | {"pattern": "dilated_cardiomyopathy"}
        result["image_opinion"]["scores"] = dict.fromkeys(result["findings"], 0) | {top: 1}
        result["grades"]["lv_ef_percent"]["clearly_abnormal"] = abnormal
        Record.objects.update(result=result)
        return text_of(client_of(clinician).get(record.get_absolute_url()))

    agreeing, missing = page("dilated_cardiomyopathy", True), page("normal", True)
    assert "point to the same one" in agreeing
    assert "do not read this as a normal heart" not in agreeing
    assert "Normal heart. The measurements point to another: Dilated cardiomyopathy." in missing
    assert "do not read this as a normal heart" in missing
    assert "Normal heart 99" in missing


def test_anyone_can_read_the_comparison(db, results):
    address = reverse("image_cnn_comparison")
    response = Client().get(address)
    page = text_of(response)
    # 15 and 17 of 19, which the file holds as 0.789 (0.567 to 0.915) and 0.895
    assert re.search(r"findings ?79% \(57% to 91%\) ?89% \(69% to 97%\)", page)
    assert "90% (" not in page
    assert all(name in page for name in ("ResNet50", "EfficientNet-B0", "DenseNet121"))
    assert response.text.count('class="confusion"') == 5
    assert "{:.2f} ({:.2f} to {:.2f})".format(*results["controls"]["brightness"]["label_auc"]) in page


def test_shares_from_counts_are_those_that_training_stored(results):
    for method in (results["measurements"], *results["networks"].values(), results["fusion"]):
        for part in ("validation", "held_out"):
            stored, exact = method[part], from_counts(method[part], results["people"][part])
            assert exact["accuracy"] == pytest.approx(stored["accuracy"], abs=0.0005)
            for name, figure in stored["affected"].items():
                assert exact["affected"][name] == pytest.approx(figure, abs=0.0005)


def test_each_curve_reads_off_its_axes_as_the_figures_of_training_with_the_kept_epoch_marked():
    names = ("training_loss", "validation_loss", "training_accuracy", "validation_accuracy")
    epochs = [(2.6, 2.1, 0.2, 0.3), (1.2, 0.9, 0.55, 0.7), (0.5, 1.4, 0.8, 0.6), (0.1, 1.8, 0.95, 0.5)]
    drawn = charts([dict(zip(names, epoch, strict=True)) for epoch in epochs], 2)
    loss, accuracy = (Drawing(chart.drawing()) for chart in drawn)
    assert loss.line("rival") == [(1, 2.6), (2, 1.2), (3, 0.5), (4, 0.1)]
    assert loss.line("own") == [(1, 2.1), (2, 0.9), (3, 1.4), (4, 1.8)]
    assert loss.dots() == [(2, 0.9)]
    assert accuracy.line("rival") == [(1, 20), (2, 55), (3, 80), (4, 95)]
    assert accuracy.line("own") == [(1, 30), (2, 70), (3, 60), (4, 50)]
    assert accuracy.dots() == [(2, 70)]
