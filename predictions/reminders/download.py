from collections.abc import Iterator

from accounts.export import HeldFile, json_file
from accounts.models import User
from predictions.models import Reminders


def reminder_files(patient: User) -> Iterator[HeldFile]:
    for chosen in Reminders.objects.filter(patient=patient).values(*Reminders.CHOICES, "last_sent_on"):
        yield json_file("reminders.json", chosen)
