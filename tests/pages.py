import html
import re

from django.utils.html import strip_tags


def text_of(response):
    """What a reader sees, on one line."""
    assert response.status_code == 200
    visible = re.sub(r"<(script|svg)\b.*?</\1>", "", response.content.decode(), flags=re.DOTALL)
    return " ".join(html.unescape(strip_tags(visible)).split())


def unfolded(client, address):
    """A page's text, followed by that of each fold that is fetched only when it is opened."""
    page = client.get(address)
    return " ".join([text_of(page), *(text_of(client.get(fold)) for fold in folds_of(page.text))])


def folds_of(page):
    return re.findall(r'<details[^>]* data-fetched>.*?href="([^"]+)"', page)
