import subprocess
import sys
from collections import Counter
from urllib.parse import urlsplit

import httpx
import psutil

from benchmarks.faults.breakages import kill
from benchmarks.site import ROOT, Site
from benchmarks.timing import wait_for
from tests.running.sockets import held_open


def assert_only_the_listener_is_shared(site):
    holders = Counter(name for process in site.processes() for name in set(held_open(process)))
    assert len([name for name, count in holders.items() if name.startswith("socket:") and count > 1]) == 1


def test_no_connection_crosses_a_fork_and_a_killed_process_is_replaced(tmp_path):
    with Site(tmp_path) as site:
        for _ in ("as started", "as replaced"):
            wait_for(lambda: len(site.processes("web server")) == 2, "both web processes")
            assert httpx.get(f"{site.url}/readyz", trust_env=False, timeout=30).status_code == 200
            site.worker("scans")
            assert_only_the_listener_is_shared(site)
            kill(children := [*site.processes("web server"), *site.processes(" worker")])
            wait_for(lambda children=children: not set(children) & set(site.processes("cardioweb ")), "them")


def test_loading_the_wsgi_application_opens_no_connection(tmp_path):
    """Another server may load it and then fork."""
    script = "import psutil, cardioweb.wsgi; print(psutil.Process().net_connections('all'))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=ROOT, env=Site(tmp_path).env, stdin=subprocess.DEVNULL, text=True
    )
    assert printed.strip() == "[]"


def test_the_site_starts_again_at_once_after_its_supervisor_is_killed(tmp_path):
    site = Site(tmp_path)
    with site:
        site.options = ["--port", str(urlsplit(url := site.url).port)]
        orphans, busy = site.processes("cardioweb "), site.worker("scans")
        busy.suspend()  # as deaf as one in the middle of a job
        for supervisor in site.supervisors:
            supervisor.kill()
    try:
        with site:
            assert httpx.get(f"{url}/healthz", trust_env=False, timeout=30).status_code == 200
    finally:
        busy.resume()
    wait_for(lambda: not any(map(is_at_work, orphans)), "the old processes to stop")


def is_at_work(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
