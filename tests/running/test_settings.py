"""A wrong setting stops the start with its name, and never with its value, which may hold a password."""

import runpy
import subprocess

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from benchmarks.services import free_port
from benchmarks.site import Site
from cardioweb import checks
from imaging.models import Study
from predictions.models import Record


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CARDIOWEB_DATA_DIR", "/dev/null/data"),
        ("CARDIOWEB_URL", "http://heart.example.net"),
        ("CARDIOWEB_URL", "https://example.net/heart"),
        ("CARDIOWEB_SECRET_KEY", "hunter2"),
        ("CARDIOWEB_METRICS_TOKEN", "hunter2"),
        ("CARDIOWEB_IDLE_MINUTES", "half an hour"),
        ("CARDIOWEB_IDLE_MINUTES", "0"),
        ("CARDIOWEB_SCAN_QUOTA_GB", "nan"),
        ("CARDIOWEB_PROXY_COUNT", "-1"),
        ("CARDIOWEB_TIME_ZONE", "Europe/Atlantis"),
        ("CARDIOWEB_LANGUAGE", "english"),
        ("CARDIOWEB_LOG_FORMAT", "xml"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/heart"),
        ("DATABASE_URL", "postgres://user:hunter2@127.0.0.1"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://127.0.0.1:hunter2"),
        ("REDIS_URL", "redis://127.0.0.1/zero"),
        ("CARDIOWEB_PROXY_COUNT", "1.5"),
        ("CARDIOWEB_S3_BUCKET", "s3://heart"),
        ("CARDIOWEB_FROM_EMAIL", "nobody"),
        ("EMAIL_URL", "mail.example.net"),
    ],
)
def test_one_that_cannot_be_read(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as caught:
        runpy.run_path(str(settings.BASE_DIR / "cardioweb/settings.py"))
    assert value not in str(caught.value)


def test_a_misspelt_name_is_refused_and_an_orchestrators_own_is_not(monkeypatch):
    monkeypatch.setenv("CARDIOWEB_SERVICE_HOST", "set by Kubernetes")
    monkeypatch.setenv("CARDIOWEB_PORT", "set by Kubernetes")
    monkeypatch.setenv("CARDIOWEB_SECRETKEY", "x")
    assert [found.msg for found in checks.check_settings()] == [
        "CARDIOWEB_SECRETKEY is not a setting. Did you mean CARDIOWEB_SECRET_KEY?"
    ]


def refusal(site, *options):
    ran = subprocess.run(
        [*site.program, "serve", "--port", "0", *options],
        env=site.env,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert ran.returncode == 1 and "Traceback" not in ran.stderr and "hunter2" not in ran.stderr
    return ran.stderr


def test_serve_names_every_service_that_does_not_answer(tmp_path):
    nobody = f"127.0.0.1:{free_port()}"
    wrong = {
        "DATABASE_URL": f"postgres://user:hunter2@{nobody}/heart",
        "REDIS_URL": f"redis://:hunter2@{nobody}",
        "CARDIOWEB_S3_BUCKET": "heart",
    }
    keys = {
        "AWS_ENDPOINT_URL": f"http://{nobody}",
        "AWS_ACCESS_KEY_ID": "a",
        "AWS_SECRET_ACCESS_KEY": "hunter2",
    }
    said = refusal(Site(tmp_path, **wrong, **keys))
    assert all(f"Check {name}" in said for name in wrong)


def test_a_part_alone_needs_what_the_parts_share(tmp_path):
    said = refusal(Site(tmp_path, own_disk=True), "--only", "web")
    assert all(name in said for name in ("DATABASE_URL", "REDIS_URL", "CARDIOWEB_SECRET_KEY"))
    assert "must be" in refusal(Site(tmp_path, own_disk=True, CARDIOWEB_URL="heart"))


def test_a_database_with_another_sites_store_or_key_is_pointed_out(patient, own_store, settings):
    def said():
        return " ".join(checks.cautions(serves_pages=True, is_whole=True))

    TOTP.activate(patient, "JBSWY3DPEHPK3PXP")
    assert said() == ""
    record = Record.objects.create(patient=patient, kind="ecg")
    Study.objects.create(record=record, series=f"studies/{record.pk}/a-series.zip", size=1)
    settings.SECRET_KEY = "another key"
    assert "CARDIOWEB_S3_BUCKET" in said() and "CARDIOWEB_SECRET_KEY" in said()


def test_half_of_the_stores_keys_is_refused(monkeypatch, settings):
    settings.S3_BUCKET = "heart"
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    monkeypatch.delenv("AWS_ACCESS_KEY_ID", raising=False)
    assert "AWS_ACCESS_KEY_ID is not set" in checks.check_settings()[0].msg


def test_examples_on_a_deployed_site_are_pointed_out(make_user, settings):
    make_user("example", is_example=True)
    settings.DEPLOYED = True
    assert "demo --remove" in " ".join(checks.cautions(serves_pages=False, is_whole=True))
