"""The project as someone installs it: away from the checkout, and without the training libraries."""

import os
import subprocess
import sys
import venv

import pytest

from benchmarks.site import ROOT, Site, wait_for
from tests.pages import unfolded
from tests.people import FILLED_FORM

pytestmark = pytest.mark.skipif(
    not os.environ.get("CI"), reason="installs from the package index; set CI=true to run it"
)


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_the_wheel_and_a_git_url_each_serve_a_prediction(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "env")
    monkeypatch.setenv("UV_PYTHON", str(tmp_path / "env/bin/python"))
    pip = (sys.executable, "-m", "uv", "pip")  # which is a minute quicker
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    run(*pip, "install", "--quiet", "--constraint", ROOT / "requirements.txt", wheel)
    assert "torch" not in run(*pip, "list")
    assert_serves(tmp_path / "from-wheel")

    run(*pip, "uninstall", "--quiet", "cardioweb")
    run(*pip, "install", "--quiet", "--no-deps", f"git+{ROOT.as_uri()}")
    assert_serves(tmp_path / "from-git")


def assert_serves(folder):
    folder.mkdir()
    with Site(folder, program=[str(folder.parent / "env/bin/cardioweb")]) as site:
        client = site.new_patient()
        result = client.post("/check/", data=FILLED_FORM).headers["Location"]
        wait_for(lambda: "will die of heart disease" in unfolded(client, result), "the model's result")
        for path in (
            "/static/css/site.css",
            "/static/django_htmx/htmx-2.min.js",
            "/models/",
            "/upload/",
            f"{result}report/",
        ):
            assert client.get(path).status_code == 200
        client.post("/language/", data={"language": "es"})
        assert "Historial" in client.get("/history/").text
        assert "model" not in site.log.read_text()  # every model loaded without complaint
