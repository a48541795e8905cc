from collections.abc import Callable

from django.conf import settings

from ml.plan import file_task as risk
from ml.spreadsheets.scoring import Task
from ml.tabular.workup import file_task as workup

TASKS: dict[str, Callable[[], Task]] = {
    "risk": lambda: risk.task(settings.OFFERED_SCORES),
    "cad": workup.task,
}
