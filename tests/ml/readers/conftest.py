from itertools import count

import pytest

from ml.readers.intake import read_upload
from ml.refusal import Refusal
from tests.ml.readers.synthetic import write_folder


@pytest.fixture
def upload(tmp_path):
    """Writes files to a new folder."""
    numbers = count()
    return lambda content: write_folder(tmp_path / f"upload{next(numbers)}", content)


@pytest.fixture
def read(upload):
    """The outcome of the only exam in some files."""

    def read(content, **options):
        [outcome] = read_upload([upload(content)], **options)
        return outcome

    return read


@pytest.fixture
def exam_refusal(read):
    def exam_refusal(content):
        outcome = read(content)
        assert isinstance(outcome, Refusal)
        return str(outcome)

    return exam_refusal


@pytest.fixture
def upload_refusal(upload):
    def upload_refusal(content):
        with pytest.raises(Refusal) as caught:
            read_upload([upload(content)])
        return str(caught.value)

    return upload_refusal
