import re
from pathlib import Path

import pytest

from ml.tabular import opinions
from ml.tabular.training.comparison import tables
from ml.tabular.workup import model as coronary
from predictions.comparison import plots, results
from predictions.comparison.columns import LABELS
from predictions.templatetags.figures import interval, score, share
from tests.pages import text_of

pytestmark = pytest.mark.django_db
TASKS = results.load()["tasks"]
DOCS = Path(__file__).parents[2] / "docs" / "reference" / "comparison.md"


def test_the_shipped_results_are_a_whole_default_run_and_the_docs_show_them():
    assert (results.load()["budget"]["name"], len(TASKS), results.load()["grid"]["folds"]) == (
        "default",
        9,
        297,
    )
    page = DOCS.read_text(encoding="utf-8")
    assert page == tables.with_results(page, results.load())


def test_the_shipped_controls_are_at_chance_except_where_the_leak_is_shown():
    for task in TASKS.values():
        for method in task["methods"].values():
            above_chance = method["shuffled"]["auc"][0] - 0.5
            assert above_chance > 0.08 if task["leaks"] else abs(above_chance) < 0.1, method["label"]


def test_the_served_models_are_the_ones_that_were_compared():
    risk, cards = TASKS["nhanes_risk"]["methods"], opinions.load().folder.card["validation"]
    for name in cards.keys() - {"stages"}:
        assert cards[name]["auc"] == pytest.approx(risk[name]["auc"], abs=0.001)
    on_card = coronary.load().folder.card["validation"]["mean_auc"]["as_recorded"]
    assert on_card == pytest.approx(TASKS["uci_by_hospital"]["methods"]["coronary"]["auc"], abs=0.001)


def test_anyone_sees_each_papers_figure_beside_ours(client):
    page = text_of(client.get("/models/comparison/"))
    ours = TASKS["cleveland"]["methods"]["cnn_svm"]["accuracy"][0]
    assert re.search(
        rf"Parallel CNN \+ SVM.*?74.8 per cent\. Ours is measured on: .*?97.0% ?{ours:.0%} \(", page
    )
    assert "How random numbers can look like skill" in page


@pytest.mark.parametrize("name", TASKS)
def test_a_task_shows_every_method_and_the_plots_of_the_one_chosen(client, name):
    methods = TASKS[name]["methods"]
    chosen = list(methods)[-1]
    response = client.get(f"/models/{name}/?method={chosen}")
    assert all(method["label"] in text_of(response) for method in methods.values())
    assert f"ROC curve, with an AUC of {score(methods[chosen]['auc'][0])}" in response.content.decode()


def test_weighted_tables_say_so_and_the_heart_death_model_gets_no_second_training_size(client):
    pages = {name: text_of(client.get(f"/models/{name}/")) for name in TASKS}
    assert [name for name, page in pages.items() if "counts are weighted" in page] == ["nhanes_risk"]
    assert "fit learnt from" not in text_of(client.get("/models/nhanes_risk/?method=heart_death"))
    assert "fit learnt from" in pages["cleveland"]
    overview = text_of(client.get("/models/comparison/"))
    assert "Lead in weighted AUC" in overview
    assert "blend" not in overview


@pytest.mark.parametrize("url", ["/models/nothing/", "/models/cleveland/?method=anfis"])
def test_an_unknown_task_or_method_is_not_found(client, url):
    assert client.get(url).status_code == 404


def test_a_perfect_roc_curve_runs_up_the_left_side_and_along_the_top():
    assert 'class="own" points="56.0,240.0 56.0,10.0 286.0,10.0"' in plots.roc([(0, 1), (1, 1)], [])


def section(response, anchor):
    markup = response.text.partition(f'id="{anchor}">')[2].partition("</section>")[0]
    return " ".join(re.sub(r"<[^>]+>", " ", markup).split())


@pytest.mark.parametrize("name", TASKS)
def test_only_methods_that_scored_everyone_are_ranked(name):
    assert {own["tested"] for own in results.task(name, None)["methods"]} == {TASKS[name]["tested"]}


def test_prevent_stands_apart_beside_our_figure_on_the_same_people(client):
    response = client.get("/models/nhanes_risk/?method=prevent")
    assert "PREVENT" not in section(response, "methods")
    apart = section(response, "apart-prevent")
    for words in ("2,872 of the 5,197", "applies 0.78 (", "heart-death model 0.79 (", "Age alone 0.72 ("):
        assert words in apart
    assert "The dashed line" not in response.text  # which would be of other people


def test_a_surprising_figure_is_explained(client):
    assert "scores 0.88 here and 0.91 in its own test" in text_of(client.get("/models/nhanes_risk/"))
    for name, task in TASKS.items():
        is_explained = "meant for people with chest pain" in text_of(client.get(f"/models/{name}/"))
        assert is_explained == ("diamond_forrester" in task["methods"])


def test_a_stored_figure_that_lies_halfway_is_not_rounded_again():
    assert (share(0.895), share(0.8947), share(0.0195, 1), score(0.855)) == ("89.5%", "89%", "1.95%", "0.855")
    assert interval([0.035, -0.075, 0.177], "+.2f") == "+0.035 (-0.075 to +0.18)"


def test_every_column_has_a_label():
    assert {column["name"] for task in TASKS.values() for column in task["data"]["columns"]} == LABELS.keys()


def test_the_results_own_words_are_in_spanish(client):
    def spanish(address):
        return text_of(client.get(address, headers={"Accept-Language": "es"}))

    assert "La tabla 5 del artículo" in spanish("/models/comparison/")
    synthetic = spanish("/models/synthetic/")
    assert "Horas de sueño al día" in synthetic and "Sleep" not in synthetic
    assert "thalach" not in spanish("/models/selectors/")
