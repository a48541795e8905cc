"""Probes, metrics and logs."""

import json
import logging

import httpx
import psutil
import pytest
from django.core.files.storage import storages
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.scans import result_page, upload
from benchmarks.site import Site
from benchmarks.studies import cine_zip
from benchmarks.timing import wait_for
from cardioweb import logs
from tests.pages import unfolded
from tests.people import FILLED_FORM

TOKEN = "t" * 32
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def samples(text):
    families = text_string_to_metric_families(text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_real_site_from_form_and_scan_to_metrics_logs_and_a_clean_stop(tmp_path):
    site = Site(tmp_path, CARDIOWEB_METRICS_TOKEN=TOKEN, CARDIOWEB_LOG_FORMAT="json")
    site.options = ["--form-workers", "2"]
    with site:
        assert len(site.processes("forms worker")) == 2
        for probe in ("/livez", "/readyz", "/healthz"):
            assert httpx.get(site.url + probe, headers={"Host": "any"}, trust_env=False).status_code == 200
        client = site.new_patient()
        form = client.post("/check/", data=FILLED_FORM | {"weight_kg": "87.65"}).headers["Location"]
        assert 'data-state="done"' in result_page(client, form)
        assert "will die of heart disease" in unfolded(client, form)
        scan = upload(client, cine_zip(phases=8))
        assert 'data-state="done"' in result_page(client, scan)
        assert client.get(f"{scan}images/").json()
        assert 'data-state="refused"' in result_page(client, upload(client, b"Dear Erika"))
        client.get("/accounts/password/reset/key/Erika-key/?q=Erika")

        def counted():
            found = samples(client.get("/metrics", headers=BEARER).text)
            ended = [("form", "done"), ("cine_mri", "done"), ("upload", "refused")]
            return found if all(found["cardioweb_jobs_total", *each] == 1 for each in ended) else None

        metrics = wait_for(counted, "the jobs to be counted")
        assert metrics["cardioweb_job_seconds_count", "cine_mri"] == 1
        assert metrics["cardioweb_job_seconds_sum", "cine_mri"] > 0
        assert metrics["cardioweb_worker_up", "scans"] == 1
        assert len(site.stored_files()) == 3
        assert not (site.is_split and list(tmp_path.glob("*/files/*")))
        processes = site.processes()
    assert [each.returncode for each in site.supervisors] == [0] * len(site.supervisors)
    assert psutil.wait_procs(processes, timeout=10)[1] == []

    log = site.log.read_text()
    entries = [json.loads(line) for line in log.splitlines() if "is ready" not in line]
    assert {"route": "check", "method": "POST", "status": 302}.items() <= next(
        entry for entry in entries if entry.get("route") == "check"
    ).items()
    assert form.split("/")[2] in [entry.get("job") for entry in entries]
    assert not [word for word in ("87.65", "male", "Erika", "@example.org") if word in log]


def test_metrics_are_closed_without_the_token_even_to_an_admin(client, client_of, make_user, settings):
    admin = client_of(make_user("admin", is_staff=True, is_superuser=True))
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    assert admin.get("/metrics").status_code == 404
    assert client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN[1:]}"}).status_code == 404
    assert client.get("/metrics", headers=BEARER).status_code == 200


def test_the_depth_of_a_queue(client, patient, add_check, settings):
    settings.METRICS_TOKEN = TOKEN
    for _ in range(3):
        add_check(patient, run=False)
    metrics = samples(client.get("/metrics", headers=BEARER).text)
    assert [metrics["cardioweb_queue_depth", queue] for queue in ("forms", "scans")] == [3, 0]
    assert (
        metrics["cardioweb_oldest_job_seconds", "forms"]
        > metrics["cardioweb_oldest_job_seconds", "scans"]
        == 0
    )
    assert metrics["cardioweb_worker_up", "forms"] == 0


def test_a_site_without_its_files_is_alive_but_not_ready(client, db, monkeypatch):
    monkeypatch.setattr(storages["default"], "listdir", lambda folder: 1 / 0)
    response = client.get("/readyz")
    assert (response.status_code, response.json()) == (
        503,
        {"database": True, "broker": True, "files": False},
    )
    assert client.get("/livez").status_code == 200


@pytest.mark.parametrize("formatter", [logs.Json(), logs.Plain()])
@pytest.mark.parametrize(
    ("name", "message", "arguments"),
    [
        ("predictions.jobs", "Job %s failed.", ("id",)),
        ("django.security.csrf", "Forbidden (%s): %s", ("why", "/patients/?q=187/121")),
        ("aiohttp.server", "Error handling request from %s", ("/patients/?q=187/121",)),
        ("pydicom", "Invalid value: 187/121", ()),
        ("py.warnings", "%s", ("reader.py:7: UserWarning: Invalid value: 187/121",)),
    ],
)
def test_a_logged_error_does_not_quote_its_data(formatter, name, message, arguments):
    reading = "".join(["187", "/", "121"])
    with pytest.raises(ValueError) as caught:
        float(reading)
    error = (caught.type, caught.value, caught.tb)
    line = formatter.format(logging.LogRecord(name, logging.ERROR, "here.py", 1, message, arguments, error))
    assert "ValueError" in line and reading not in line
