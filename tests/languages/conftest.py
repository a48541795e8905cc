import pytest
from django.utils.formats import reset_format_cache

from cardioweb.locale.es import formats
from tests.languages import pseudo


@pytest.fixture
def pseudo_spanish(settings, tmp_path_factory, monkeypatch):
    pseudo.install(settings, tmp_path_factory.mktemp("locale"))
    monkeypatch.setattr(formats, "DECIMAL_SEPARATOR", pseudo.DECIMAL_MARK, raising=False)
    reset_format_cache()
    yield
    monkeypatch.undo()
    reset_format_cache()
