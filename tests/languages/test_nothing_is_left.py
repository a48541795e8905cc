"""Opens every page and PDF that a patient can reach, in a pseudo-language, and looks for English."""

import re

import pytest
from babel import Locale
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from accounts.models import User
from cardioweb.locale.catalogue import PACKAGES, ROOT
from ml import model_folder
from ml.echo.reference import SOURCE
from tests.backup.conftest import empty_site  # noqa: F401
from tests.imaging import scans
from tests.languages.pseudo import DECIMAL_MARK, LETTER
from tests.languages.reading import Page, crawl, texts_of
from tests.releases.invented_site import AWKWARD, NOTE
from tests.releases.stored import RELEASES
from tests.test_every_route import RULES

NOT_READ_BY_PATIENTS = {
    *(name for name in RULES if name.startswith(("api:", "comparison", "image_cnn"))),
    *("export_fhir", "document_download", "time_zone"),  # a program's, their own file, and places' names
}
SHOW_WHAT_WAS_STORED = {
    "home",
    "history",
    "record",
    "check_detail",
    "scan_pdf",
    "upload_report",
    "access_log",
}
ALIKE_FOR_EVERY_RECORD = {
    "report",
    "record_delete",
    "correct",
    "document_describe",
    "change_medicine",
    "check_step",
}

TYPED = f"{AWKWARD} {NOTE} patient clinician admin. Is it yours? Coarse, but sound. No apical view. Outlined too wide. One view only. ramipril Atorvastatin"
NAMES = "Kawel Boehm et al Cardiovasc Magn Reson CardioWeb Español Asia Kathmandu UTC ESC ACC AHA Agatston agatston PR QRS QT QTc II III aVR aVL aVF"
UNITS = "mm ms min mL mV kV mg cm kg lb st mmHg dL mmol mol nmol µmol"
DATE_WORDS = "de"
WORD = re.compile(r"[A-Za-zÀ-ɏ_µ]{2,}")
ALLOWED = set(WORD.findall(f"{TYPED} {NAMES} {UNITS} {DATE_WORDS}")) | set(model_folder.installed())
COUNTRIES = sorted(Locale("es").territories.values(), key=len, reverse=True)
VERSIONS = "|".join(rf"{name} \d[\w.]*" for name in (*model_folder.installed(), "agatston"))
UNTRANSLATED = re.compile(
    rf"\S+@\S+|https?://\S+|U\+\w+|{re.escape(SOURCE)}|{VERSIONS}|\b(?:{'|'.join(map(re.escape, COUNTRIES))})(?!\w)"
)
ENGLISH_FIGURE = re.compile(r"\d\.\d|\d%|\d,\d{3}\b")


def left_in(text):
    text = UNTRANSLATED.sub("", text)
    return [word for word in WORD.findall(text) if word not in ALLOWED] + ENGLISH_FIGURE.findall(text)


def faults_of(response):
    yield from (f"{left_in(text)} in {text[:100]}" for text in texts_of(response) if left_in(text))
    for name, value in Page(response.text).attributes if "html" in response.get("Content-Type", "") else ():
        if DECIMAL_MARK in value and LETTER not in value:
            yield f"A program would misread {name}={value[:100]}"
        if " data-" in name and re.match(r"[A-Z][a-z]+ [a-z]+", value) and left_in(value):
            yield f"A script would show {name}={value[:100]}"


def pages_for(role):
    return [reverse(name) for name, (allowed, *targets) in RULES.items() if role in allowed and not targets]


def faults_from(client, first, skipping=NOT_READ_BY_PATIENTS):
    found, opened = {}, set()
    for address, response in crawl(client, *first, skipping=skipping, once=ALIKE_FOR_EVERY_RECORD):
        found |= dict.fromkeys(faults_of(response), address)
        if response.status_code == 200:
            opened.add(address)
    return [f"{address}: {fault}" for fault, address in found.items()], opened


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_history_that_a_release_stored(empty_site, pseudo_spanish, client_of, add_check, release):  # noqa: F811
    call_command("restore", release.backup)
    patient = User.objects.get(email=release.facts["patient"])
    skipping = RULES.keys() - SHOW_WHAT_WAS_STORED
    if release is RELEASES[-1]:  # with what today's code stores, and every other page
        add_check(patient, total_cholesterol=330, hba1c=7.5, diabetes="yes", weight_kg=95.5)
        scans.analysed(client_of(patient), b"Dear Sir")
        skipping = NOT_READ_BY_PATIENTS
    User.objects.update(language="es")

    records = {record.get_absolute_url() for record in patient.records.history_of(patient)}
    faults, opened = faults_from(client_of(patient), [*pages_for("owner"), *sorted(records)], skipping)
    assert not faults, "\n".join(faults)
    assert {"/", *records} <= opened


def test_a_visitors_pages(db, pseudo_spanish):
    faults, opened = faults_from(Client(headers={"Accept-Language": "es"}), pages_for("stranger"))
    assert not faults, "\n".join(faults)
    assert {"/", "/models/", "/accounts/signup/"} <= opened


def test_it_notices_each_kind_of_fault():
    assert all(map(left_in, ("Heart age", "ж 7.5", "ж 7%", "1,200 ж", "4 January 2027")))
    assert not left_in(f"ж 7{DECIMAL_MARK}5 % mmol/L")


def test_no_date_is_written_in_one_languages_order():
    """The pseudo-language can't tell "4 enero 2027" from "4 de enero de 2027"."""
    files = [
        *ROOT.glob("templates/**/*.*"),
        *(each for name in PACKAGES for each in ROOT.glob(f"{name}/**/*.py")),
    ]
    literal = re.compile(r"""["'](?:[jd] [FMb]|[FMb] [jdY])[ ,"']""")
    assert [each for each in files if each.name != "formats.py" and literal.search(each.read_text())] == []
