"""The manual's links lead somewhere, and it names every setting, model and column."""

import re
from pathlib import Path

import pytest

from cardioweb import environment
from ml import model_folder
from predictions.spreadsheets.choices import TASKS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
SOURCE_FOLDERS = ("accounts", "benchmarks", "cardioweb", "imaging", "ml", "predictions", "tests")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    for target in re.findall(r"\]\(([^):]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def names_in(page):
    return set(re.findall(r"`([\w-]+)`", prose(ROOT / "docs" / page)))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_paths_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{target.name}#{anchor}"
    paths = re.findall(rf"`((?:{'|'.join(SOURCE_FOLDERS)}|static|templates)/[a-z_/.]+)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[1:]) <= {target for target, _ in links(PAGES[0])}


def test_the_code_names_only_pages_that_exist():
    missing = [
        (source.name, page)
        for folder in SOURCE_FOLDERS
        for source in (ROOT / folder).rglob("*.py")
        for page in re.findall(r"docs/[\w/-]+\.md", source.read_text(encoding="utf-8"))
        if not (ROOT / page).exists()
    ]
    assert missing == []


def test_the_settings_page_names_every_setting_and_no_other():
    documented = {name for name in names_in("deploying.md") if name.startswith("CARDIOWEB_")}
    read = {name for name in environment.known if name.startswith("CARDIOWEB_")}
    assert documented == read | {"CARDIOWEB_DISABLED_MODELS"}  # which ml/ reads for itself


def test_the_models_page_names_every_model():
    assert set(model_folder.installed()) <= names_in("models.md")


@pytest.mark.parametrize(("task", "page"), [("risk", "people-files.md"), ("cad", "work-up.md")])
def test_every_column_of_predict_is_named(task, page):
    task = TASKS[task]()
    assert {*task.inputs, *task.results, *task.after_problem} <= names_in(f"reference/{page}")
