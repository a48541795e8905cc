"""How the invented site's people use its pages."""

import os
from unittest import mock

from django.apps import apps
from django.test import Client

from accounts.models import User
from benchmarks.site import PASSWORD
from imaging.models import Upload
from predictions.jobs import lifecycle
from predictions.models import Job, Record, State

AWKWARD = 'Zoë O\'Brien-Łącka 李 🫀 "e\u0301" \u202bشفاء\u202c \\N <b>%s'


def visitor(name):
    client, email = Client(SERVER_NAME="localhost"), f"{name}@example.org"
    answers = {"email": email, "name": f"{name} {AWKWARD}", "password1": PASSWORD, "password2": PASSWORD}
    send(client, "/accounts/signup/", answers | {"consent": "on"})
    client.user = User.objects.get(email=email)
    return client


def send(client, url, answers=None):
    response = client.post(url, answers)
    assert response.status_code == 302, (url, response.text)
    return response.url


def work():
    for model in [Upload, Record, *(model for model in apps.get_models() if issubclass(model, Job))]:
        for job in model.objects.filter(state=State.QUEUED):
            lifecycle.run(model, str(job.pk))


def switched_off(*models):
    return mock.patch.dict(os.environ, CARDIOWEB_DISABLED_MODELS=",".join(models))
