"""As far as can be told without a container engine."""

import json
import os
import shutil
import subprocess

import pytest

from benchmarks.site import ROOT, Site
from cardioweb.management.commands.serve import Command


def test_compose_is_valid_and_gives_the_site_settings_and_commands_that_it_takes(tmp_path):
    if not shutil.which("docker-compose"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs docker-compose on the PATH")
    shutil.copy(ROOT / "compose.yaml", tmp_path)
    secret = "0123456789abcdef" * 4
    (tmp_path / ".env").write_text(
        f"DOMAIN=heart.example.org\nCARDIOWEB_SECRET_KEY={secret}\nSTORAGE_PASSWORD={secret}\n"
    )
    printed = subprocess.check_output(["docker-compose", "config", "--format", "json"], cwd=tmp_path)
    services = json.loads(printed)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]

    parser = Command().create_parser("cardioweb", "serve")
    for part in ("web", "forms", "scans"):
        assert parser.parse_args(services[part]["command"][1:]).only == [part]
    site = Site(tmp_path, **services["web"]["environment"])
    assert "no issues" in site.manage("check", "--deploy", "--fail-level", "WARNING")
