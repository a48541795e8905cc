import pytest
from django.core.management import call_command

from tests.releases.stored import RELEASES


@pytest.fixture
def empty_site(transactional_db, own_store, settings, tmp_path_factory):
    """This process's own, on the set-up under test."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")


@pytest.fixture
def full_site(empty_site):
    call_command("restore", RELEASES[-1].backup)
