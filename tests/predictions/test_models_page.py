import html
import json
import shutil

import pytest
from django.utils.html import strip_tags

from ml import model_folder
from predictions.comparison.descriptions import GROUPS

pytestmark = pytest.mark.django_db
SHIPPED = sorted(card.parent.name for card in model_folder.SHIPPED.glob(f"*/{model_folder.CARD}"))


def entry(client, name):
    page = client.get("/models/").text
    article = page.partition(f'id="{name}">')[2].partition("</article>")[0]
    return " ".join(html.unescape(strip_tags(article)).split())


def card_of(name):
    return json.loads((model_folder.SHIPPED / name / model_folder.CARD).read_bytes())


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDIOWEB_DATA_DIR", str(tmp_path))
    return shutil.copytree(model_folder.SHIPPED / "heart_death", tmp_path / "models" / "heart_death")


def test_every_shipped_model_has_one_entry():
    assert sorted(model.name for group in GROUPS for model in group.models) == SHIPPED


@pytest.mark.parametrize(
    ("name", "figure", "measured_on"),
    [
        ("heart_death", "0.91 AUC over time", "from 28,593 adults and was tested on 9,406 others"),
        ("second_opinions", "0.84 to 0.88 AUC", "5,197 adults kept out of training, weighted"),
        ("coronary", "0.82 average AUC", "918 patients, with each of 4 hospitals"),
        ("ecg", "0.92 average AUC", "1,058 ECGs"),
        ("ecg-waves", "10 ms typical error", "150 ECGs"),
        ("single_lead_ecg", "0.98 AUC", "4,814 strips"),
        ("mri_segmenter", "2.1 points", "19 of 20 patients kept out of training"),
        ("mri_patterns", "17 of 20 patients", "afterwards finished its training on those patients"),
        ("mri_image_cnn", "14 of 19 patients", "from 51% to 88%"),
        ("echo_segmenter", "4.8 points", "64 of 64 patients kept out of training"),
    ],
)
def test_anyone_sees_a_models_figure_whom_it_was_measured_on_and_its_terms(client, name, figure, measured_on):
    shown = entry(client, name)
    assert figure in shown
    assert measured_on in shown
    assert card_of(name)["terms"] in shown


def test_a_sites_own_model_shows_its_own_figures_and_nothing_of_the_shipped_ones_data(client, own_folder):
    assert "0.91" in entry(client, "heart_death")
    card = card_of("heart_death") | {"terms": "Our clinic only."}
    card["validation"]["all_adults"] |= {"c_index": 0.734, "people": 1200}
    model_folder.write_card(own_folder, card)
    shown = entry(client, "heart_death")
    assert all(part in shown for part in ("its own version", "0.73", "1,200 others", "Our clinic only."))
    assert not any(part in shown for part in ("0.91", "NHANES", "US", "other methods"))


@pytest.mark.parametrize("validation", [None, {}, {"all_adults": {"people": None}}])
def test_a_card_without_the_figures_says_so(client, own_folder, validation):
    model_folder.write_card(own_folder, card_of("heart_death") | {"validation": validation})
    shown = entry(client, "heart_death")
    assert "can’t say how good it is" in shown
    assert "AUC" not in shown


def test_a_model_that_is_not_in_use_says_why_and_has_no_figure(client, own_folder, monkeypatch):
    assert "AUC" in entry(client, "ecg")
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "ecg")
    (own_folder / "parameters.json").write_text("{}")
    for name, reason in (("ecg", "switched this model off"), ("heart_death", "damaged")):
        assert reason in entry(client, name)
        assert "AUC" not in entry(client, name)


def test_it_says_where_the_band_comes_from(client):
    assert "as with the first six answers alone, it comes from our heart-death" in client.get("/models/").text
    assert "sets your risk band" in entry(client, "heart_death")


@pytest.mark.parametrize(
    ("name", "why"), [("heart_death", "died of something else"), ("mri_patterns", "an earlier version")]
)
def test_it_says_why_the_comparison_gives_another_figure(client, name, why):
    assert why in entry(client, name)
