"""Signing in to a real, deployed `serve` that sends its emails to a real SMTP server."""

import re
from email import message_from_bytes, policy

import httpx
import pytest
from aiosmtpd.controller import Controller

from benchmarks.services import free_port
from benchmarks.site import PASSWORD, Site
from tests.accounts.steps import NEW_PASSWORD, authenticator_code, code_in

SITE_URL = "https://localhost"
OLD, NEW, INVITED = "old@example.org", "new@example.org", "invited@example.org"


class MailServer:
    def __init__(self):
        self.is_refusing, self.latest = False, {}

    async def handle_DATA(self, server, session, envelope):
        if self.is_refusing:
            return "451 Try again later"
        (address,) = envelope.rcpt_tos
        self.latest[address] = message_from_bytes(envelope.content, policy=policy.default).get_content()
        return "250 OK"


class Proxy(httpx.HTTPTransport):
    """Stands where TLS would end, so that the client keeps HTTPS-only cookies."""

    def __init__(self, site):
        super().__init__()
        self.site = site

    def handle_request(self, request):
        url = request.url.copy_with(scheme="http", host="127.0.0.1", port=self.site.port)
        headers = {**request.headers, "X-Forwarded-Proto": "https", "X-Forwarded-For": "127.0.0.1"}
        return super().handle_request(
            httpx.Request(request.method, url, headers=headers, content=request.read())
        )


class Browser(httpx.Client):
    def __init__(self, site):
        super().__init__(base_url=SITE_URL, transport=Proxy(site), follow_redirects=True, timeout=30)

    def submit(self, address, **answers):
        if "csrftoken" not in self.cookies:
            self.get("/accounts/login/")
        headers = {"X-CSRFToken": self.cookies["csrftoken"], "Origin": SITE_URL, "Accept": "text/html"}
        return self.post(address, data=answers, headers=headers)

    def reaches(self, address):
        return self.get(address).url.path == address


@pytest.fixture
def mail():
    controller = Controller(MailServer(), hostname="127.0.0.1", port=free_port(), ready_timeout=30)
    controller.start()
    controller.handler.url = f"smtp://127.0.0.1:{controller.port}"
    yield controller.handler
    controller.stop()


@pytest.fixture
def deployed(tmp_path, mail):
    site = Site(tmp_path, CARDIOWEB_URL=SITE_URL, EMAIL_URL=mail.url)
    site.port = free_port()  # `site.url` will be the public address
    site.options = ["--web-workers", "1", "--port", str(site.port)]
    with site:
        yield site


def register(browser, address):
    return browser.submit(
        "/accounts/signup/", email=address, password1=PASSWORD, password2=PASSWORD, consent="on"
    )


def test_a_clinician_registers_moves_and_recovers_their_account(deployed, mail):
    with Browser(deployed) as own, Browser(deployed) as other:
        assert f"We have sent an email to {OLD}" in register(own, OLD).text
        assert not own.reaches("/history/")
        own.submit("/accounts/confirm-email/", code=code_in(mail.latest[OLD]))
        assert own.reaches("/history/")

        deployed.sql("UPDATE accounts_user SET is_clinician = TRUE")
        assert not own.reaches("/patients/")
        own.submit("/accounts/reauthenticate/", password=PASSWORD)
        (secret,) = set(re.findall(r'value="([A-Z2-7]{32})"', own.get("/accounts/2fa/totp/activate/").text))
        own.submit("/accounts/2fa/totp/activate/", code=authenticator_code(secret))

        mail.is_refusing = True
        assert "could not be sent" in own.submit("/patients/invite/", email=INVITED).text
        assert own.submit("/accounts/email/", email=NEW, action_add="").status_code == 503
        mail.is_refusing = False
        assert "Invitation sent" in own.submit("/patients/invite/", email=INVITED).text
        assert f"{SITE_URL}/sharing/" in mail.latest[INVITED]

        own.submit("/accounts/email/", email=NEW, action_add="")
        code = code_in(mail.latest[NEW])
        other.submit("/accounts/confirm-email/", code=code)
        other.submit("/accounts/password/reset/", email=NEW)
        assert "/reset/key/" not in mail.latest[NEW]
        assert deployed.sql("SELECT email FROM accounts_user") == [(OLD,)]
        own.submit("/accounts/confirm-email/", code=code)
        assert f"changed from {OLD} to {NEW}" in mail.latest[OLD]

        other.submit("/accounts/password/reset/", email=NEW)
        form = other.get(re.search(rf"{SITE_URL}(/accounts/password/reset/key/\S+)", mail.latest[NEW])[1])
        other.submit(form.url.path, password1=NEW_PASSWORD, password2=NEW_PASSWORD)
        assert not own.reaches("/patients/")
        other.submit("/accounts/login/", login=NEW, password=NEW_PASSWORD)
        other.submit("/accounts/2fa/authenticate/", code=authenticator_code(secret, 1))
        assert other.reaches("/patients/")

        deployed.sql("UPDATE accounts_user SET email = ?", "taken@example.org")
        assert "We have sent an email to taken@example.org" in register(own, "taken@example.org").text
        assert "already exists" in mail.latest["taken@example.org"]
