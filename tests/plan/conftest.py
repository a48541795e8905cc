import pytest


@pytest.fixture
def client(own_store, client_of, patient):
    """The patient's."""
    return client_of(patient)
