import gc
import os
from fnmatch import fnmatch
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from hypothesis import settings

from benchmarks.services import SHARED_VARIABLE
from benchmarks.site import PASSWORD, Site
from predictions.jobs import lifecycle
from predictions.models import Record
from tests import browser
from tests.people import NO_EMERGENCY, WITH_LABS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


# What is run again on PostgreSQL, Redis and S3. test_every_route.py opens every other feature's pages there.
DEPENDS_ON_THE_SET_UP = [
    "accounts/*",
    "backup/test_races.py",
    "backup/test_round_trip.py",
    "diary/test_reminders.py",
    "faults/test_interrupted_acts.py",
    "faults/test_trial.py",
    "forms/test_acting_once.py",
    "imaging/test_erasure.py",
    "imaging/test_uploads.py",
    "imaging/test_worker.py",
    "plan/test_trends.py",
    "predictions/test_admin.py",
    "predictions/test_*jobs.py",
    "predictions/test_plan_summaries.py",
    "predictions/test_work_list.py",
    "running/*",
    "test_every_route.py",
]
SAME_ON_BOTH = ["running/test_settings.py", "running/test_slow_clients.py"]


def pytest_ignore_collect(collection_path):
    if SHARED_VARIABLE not in os.environ or not collection_path.match("test_*.py"):
        return None
    name = collection_path.relative_to(Path(__file__).parent).as_posix()
    depends = any(fnmatch(name, each) for each in DEPENDS_ON_THE_SET_UP)
    return None if depends and name not in SAME_ON_BOTH else True


def pytest_collection_finish():
    """As the site does. Each full collection would otherwise walk PyTorch and every test."""
    gc.set_threshold(20_000)
    gc.freeze()


def pytest_collection_modifyitems(items):
    """The files with the longest tests go first, so that no core is left to finish one alone."""
    items.sort(key=lambda item: not item.path.name.endswith(("trial.py", "package.py", "journeys.py")))


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared, which is not part of the project")
    return SHARED


@pytest.fixture
def own_store(settings, tmp_path_factory):
    """An empty file store of the kind under test, and an empty scratch folder."""
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("files")
    settings.FILE_UPLOAD_TEMP_DIR = tmp_path_factory.mktemp("scratch")
    if settings.S3_BUCKET:
        default_storage.bucket.objects.delete()


@pytest.fixture
def make_user(django_user_model):
    def make(name, **fields):
        return django_user_model.objects.create_user(
            f"{name}@example.org", PASSWORD, name=name.title(), **fields
        )

    return make


@pytest.fixture
def patient(make_user):
    return make_user("patient")


@pytest.fixture
def clinician(make_user, patient):
    """A clinician with whom `patient` shares."""
    user = make_user("clinician", is_clinician=True)
    patient.shares.create(clinician=user)
    return user


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One real `manage.py serve`, shared by the tests that do not break it."""
    with Site(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="module")
def chromium():
    # Module scope: Playwright's event loop would make Django refuse queries in later tests.
    yield from browser.launch()


@pytest.fixture
def page(chromium, site):
    yield from browser.open_page(chromium, site)


@pytest.fixture
def add_check(client_of):
    """Sends the form as a user would, and runs its job as a worker would."""

    def add(user, base=WITH_LABS, *, url="/check/", run=True, earlier=None, **changes):
        """With `earlier`, the form was first filled in from the history, so what is unchanged is carried."""
        if earlier:
            changes["draft"] = client_of(user).get(url).context["sealed_draft"]
        answers = {name: value for name, value in (base | changes).items() if value is not None}
        response = client_of(user).post(url, NO_EMERGENCY | answers)
        assert response.status_code == 302, response.context["form"].errors
        record_id = response.url.split("/")[-2]
        if run:
            lifecycle.run(Record, record_id)
        return Record.objects.get(pk=record_id)

    return add
