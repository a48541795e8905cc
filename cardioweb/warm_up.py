"""Pays for imports and compilation before the web processes are forked. It opens no connection."""

import gc
from typing import Any
from wsgiref.util import setup_testing_defaults

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.template.loader import get_template
from django.utils import timezone

from accounts.models import User
from cardioweb import celery_app
from predictions.check.form import HealthForm


def warm_up(application: WSGIHandler) -> None:
    templates = settings.BASE_DIR / "templates"
    for template in templates.rglob("*.html"):
        get_template(template.relative_to(templates).as_posix())

    request: dict[str, Any] = {"PATH_INFO": "/accounts/signup/"}
    setup_testing_defaults(request)
    application(request, lambda *response: None).close()  # type: ignore[arg-type]

    form = HealthForm({}, earlier=None)
    form.sections()
    User.objects.filter(date_joined=timezone.now()).query.sql_with_params()

    celery_app.finalize()
    _ = celery_app.amqp.router, celery_app.amqp.send_task_message, celery_app.backend
    _ = celery_app.connection_for_write().transport

    gc.freeze()  # what is loaded by now lives for ever, so collections need not look at it
