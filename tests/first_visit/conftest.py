import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def unspent_rate_limits():
    cache.clear()
