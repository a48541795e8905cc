import pytest
from django.core.cache import cache


@pytest.fixture(autouse=True)
def forget_rate_limits():
    cache.clear()
