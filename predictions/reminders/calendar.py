"""A step as a calendar event. Calendars are shared and synced, so it gives only the day."""

from datetime import date, timedelta
from uuid import UUID, uuid5

from django.utils import timezone
from django.utils.translation import gettext as _
from icalendar import TRANSP, Alarm, Calendar, Event

NOTICE = timedelta(hours=15)  # before the day begins, so at nine on the morning before


def event_file(patient_id: UUID, day: date, link: str) -> bytes:
    title = _("CardioWeb reminder")
    event = Event.new(
        uid=uuid5(patient_id, f"step {day}"),  # so a second download replaces the first
        stamp=timezone.now(),
        start=day,
        end=day + timedelta(1),
        summary=title,
        description=_("Something in your plan is due by today. See it at %(link)s") % {"link": link},
        transparency=TRANSP.TRANSPARENT,
    )
    alarm = Alarm.new(description=title)
    alarm.add("action", "DISPLAY")
    alarm.add("trigger", -NOTICE)
    event.add_component(alarm)
    calendar = Calendar.new(prodid="-//CardioWeb//Reminders//EN")
    calendar.add_component(event)
    return calendar.to_ical()
