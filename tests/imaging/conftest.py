from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.module_loading import import_string

from ml.mri.analysis import analyse
from predictions.jobs import upkeep
from tests.imaging.scans import heart


@pytest.fixture(autouse=True)
def own_folders(own_store):
    pass


@pytest.fixture
def client(transactional_db, client_of, patient):
    """The patient's. Transactions really commit, because files are removed only then."""
    return client_of(patient)


@pytest.fixture(scope="session")
def analysis():
    return analyse(heart().cine)


@pytest.fixture
def quick(monkeypatch, analysis):
    """Reuses one real analysis, for the tests that are about what happens around it."""
    monkeypatch.setattr("ml.mri.analysis.analyse", lambda cine, progress=None: analysis)


@pytest.fixture
def after(monkeypatch):
    """Do something once, in the middle of a job: just after the named function first returns."""

    def arrange(name, interruption):
        original = import_string(name)

        def interrupted(*arguments, **options):
            monkeypatch.setattr(name, original)
            returned = original(*arguments, **options)
            interruption()
            return returned

        monkeypatch.setattr(name, interrupted)

    return arrange


@pytest.fixture
def later(monkeypatch):
    """Tidy up, as a worker would after some time."""

    def tidy(**delay):
        then = timezone.now() + timedelta(**delay)
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: then)
            upkeep.tidy()

    return tidy
