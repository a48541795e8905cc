import logging
from typing import Any

from celery import shared_task
from celery.signals import worker_ready
from django.apps import apps
from django.db import close_old_connections

from predictions.jobs import lifecycle, upkeep

logger = logging.getLogger(__name__)


@shared_task(name=lifecycle.TASK)
def run_job(model_label: str, job_id: str) -> None:
    close_old_connections()
    try:
        lifecycle.run(apps.get_model(model_label), job_id)
    except Exception:  # Celery would log its message, which can quote a row
        logger.exception("Job %s could not be claimed or handed back; the sweeper will find it.", job_id)


@worker_ready.connect
def start_upkeep(sender: Any, **kwargs: Any) -> None:
    upkeep.start(list(sender.app.amqp.queues.consume_from))
