"""What a sender is told of uploads that gave nothing."""

import re
from io import BytesIO

import pytest
from PIL import Image

from accounts.wording import say
from imaging.models import Upload
from predictions.models import State
from tests.imaging.scans import analysed, for_patient, upload
from tests.ml.readers.synthetic import zipped
from tests.pages import text_of

DISMISS = "/uploads/dismiss/"
HEADER = b"rec 1 500 5000\nrec.dat 16 1000/mV 16 0 0 0 0 I\n"


def photo(kind):
    Image.effect_noise((200, 200), 60).save(saved := BytesIO(), kind)
    return saved.getvalue()


def without_start(content):
    return bytes(16) + content[16:]


def counted(page):
    return re.findall(r'name="uploads" value="([^"]+)"', page.text)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (photo("JPEG")[:3000], "The photo is damaged or cut short. Take or save it again."),
        (without_start(photo("JPEG")), "The photo is damaged"),
        (without_start(photo("PNG")), "The photo is damaged"),
        (b"PK junk\n", "The zip is damaged"),
        (without_start(zipped([])), "it may be damaged"),
        (bytes(40) + zipped([]), "The zip is damaged"),
        (without_start(b"%PDF-1.4\n1 0 obj\n<<>>\n%%EOF\n"), "The PDF is damaged"),
        (zipped([]), "can't tell what this is"),
        (b"junk\n", "it may be damaged. Download or save it again"),
        (HEADER, "the one with its traces is missing. Upload both"),
        (HEADER.replace(b"rec 1", b"rec 12"), "the one with its traces is missing. Upload both"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_is_wrong_and_what_to_do(client, content, words):
    assert words in say(analysed(client, content).message)


def test_repeated_refusals_take_one_banner_that_one_press_dismisses(client):
    refused = [analysed(client, b"Dear Sir") for _ in range(6)]
    page = client.get("/history/")
    assert page.text.count('class="notice') == 1 and "6 uploads could not be used" in text_of(page)
    assert all(each.get_absolute_url() in page.text for each in refused)

    later = analysed(client, b"Dear Madam")
    assert client.post(DISMISS, {"uploads": counted(page), "next": "/history/"}).url == "/history/"
    assert list(Upload.objects.all()) == [later]


def test_a_fault_of_ours_has_its_own_banner_since_dismissing_it_removes_the_files(client):
    _refused, failed = (analysed(client, b"Dear Sir") for _ in range(2))
    Upload.objects.filter(pk=failed.pk).update(state=State.FAILED)
    page = client.get("/history/")
    assert len(counted(page)) == 2 and "Dismiss, and remove the files" in page.text


def test_only_its_sender_dismisses_one_and_only_once_it_has_ended(client, client_of, clinician, patient):
    theirs = analysed(client_of(clinician), b"Dear Sir", url=for_patient(patient))
    upload(client, b"Dear Sir")
    assert not counted(client.get("/history/"))
    every = " ".join(str(each.pk) for each in Upload.objects.all())
    assert client.post(DISMISS, {"uploads": every, "next": "//example.org/"}).url == "/"
    assert Upload.objects.count() == 2
    client_of(clinician).post(DISMISS, {"uploads": every})
    assert Upload.objects.get() != theirs
