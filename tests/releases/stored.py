"""What each release stored, and the checks that its users would make of a site that holds it."""

import hashlib
import json
import tarfile
from datetime import UTC, datetime
from pathlib import Path

import httpx
from django.core.management import call_command

from benchmarks.site import Site
from benchmarks.timing import wait_for
from cardioweb.backup.releases import sqlite_as_default
from predictions.models.job import job_models
from tests.releases.seen import app_code, numbers_on

UNSUCCESSFUL = ("failed", "refused")
CORRECTED = {("workup", "94"): "93.5"}  # 0.1.0 rounded a hospital's 115 of 123 twice


class Release:
    def __init__(self, folder):
        self.folder, self.backup = folder, folder / "backup.tar.zst"
        self.facts = json.loads((folder / "facts.json").read_text())

    def __str__(self):
        return self.folder.name

    def site(self, folder, **options):
        """Empty, and a minute after the folder was written."""
        age = datetime.now(UTC) - datetime.fromisoformat(self.facts["written_at"])
        clock = {
            "DJANGO_SETTINGS_MODULE": "tests.releases.clock",
            "SECONDS_BEHIND": str(age.total_seconds() - 60),
        }
        site = Site(folder, CARDIOWEB_TIME_ZONE="UTC", **clock, **options)
        site.options = ["--web-workers", "1"]
        return site

    def unpacked(self, folder):
        site = self.site(folder, own_disk=True)
        with tarfile.open(self.folder / "data.tar.xz") as packed:
            packed.extractall(site.data, filter="data")
        return site

    def migrated(self, folder):
        site = self.unpacked(folder)
        with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
            call_command("migrate", verbosity=0)
        return site

    def signed_in(self, site, role, code=None):
        client = httpx.Client(base_url=site.url, trust_env=False, timeout=30)
        client.get("/accounts/login/")
        answer = post(client, "/accounts/login/", login=self.facts[role], password=self.facts["password"])
        if code:
            assert client.get("/history/").is_redirect
            post(client, answer.headers["Location"], code=code)
        assert client.get("/history/").status_code == 200
        return client

    def assert_usable(self, site):
        """Returns the patient, signed in."""
        facts = self.facts
        people = {
            "patient": self.signed_in(site, "patient"),
            "clinician": self.signed_in(site, "clinician", app_code(facts["two_factor_secret"])),
        }
        self.signed_in(site, "clinician", facts["recovery_code"])
        assert "Réception" in self.signed_in(site, "admin").get("/admin/").text  # among their recent actions
        with httpx.Client(base_url=site.url, trust_env=False) as program:
            listed = program.get("/api/records", headers={"Authorization": f"Bearer {facts['token']}"})
        assert listed.json()["items"]
        if "spanish_speaker" in facts:
            assert '<html lang="es"' in self.signed_in(site, "spanish_speaker").get("/history/").text
        assert facts["patient"] in people["clinician"].get("/patients/").text

        for address, record in facts["records"].items():
            for role, numbers in record["numbers"].items():
                page = people[role].get(address, follow_redirects=True).raise_for_status().text
                awaits_confirmation = "does not fit the latest heart check" in page  # 0.1.0 called that done
                assert f'data-state="{"unconfirmed" if awaits_confirmation else record["state"]}"' in page
                seen = {CORRECTED.get((record["kind"], each), each) for each in numbers.split()}
                assert seen <= numbers_on(page, people[role]), (record["kind"], role)

        post(people["patient"], facts["unfinished_upload"]).raise_for_status()
        wait_for(lambda: not jobs_in(site, "queued", "running"), "the jobs that were waiting")
        without_result = [each for each in facts["records"].values() if each["state"] in UNSUCCESSFUL]
        tables = "SELECT state FROM predictions_record UNION ALL SELECT state FROM imaging_upload"
        expected = len(without_result) + facts.get("refused_uploads", 0)  # 0.1.0 kept those as records
        assert sum(state in UNSUCCESSFUL for (state,) in site.sql(tables)) == expected
        assert len(jobs_in(site, "failed")) == sum(each["state"] == "failed" for each in without_result)
        return people["patient"]


RELEASES = [Release(facts.parent) for facts in Path(__file__).parent.glob("*/facts.json")]
RELEASES.sort(key=lambda release: release.facts["written_at"])
OF_0_1_0 = [release for release in RELEASES if str(release).startswith("0.1.0")]


def post(client, address, **answers):
    return client.post(address, data=answers, headers={"X-CSRFToken": client.cookies["csrftoken"]})


def jobs_in(site, *states):
    every = " UNION ALL ".join(f"SELECT state FROM {model._meta.db_table}" for model in job_models())
    return [state for (state,) in site.sql(every) if state in states]


def files_under(folder):
    return {
        str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.rglob("*")
        if path.is_file()
    }
