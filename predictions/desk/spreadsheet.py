"""The work list as a CSV file."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from accounts.models import AccessEntry, Action, User
from ml.spreadsheets.grid import SavedAs
from ml.spreadsheets.scoring import as_csv, guarded
from predictions.desk.work_list import Row


def download(rows: Sequence[Row], clinician: User) -> bytes:
    """Logged for each patient in it."""
    # Without the byte order mark, Excel garbles every name that is not plain ASCII.
    saved_as, name = SavedAs(encoding="utf-8-sig"), str(clinician)
    AccessEntry.objects.bulk_create(
        AccessEntry(patient_id=row.patient_id, actor=clinician, actor_name=name, action=Action.LISTED)
        for row in rows
    )
    columns = {
        _("Name"): [row.name for row in rows],
        _("Email"): [row.email for row in rows],
        _("Band"): [row.band_label for row in rows],
        _("Findings"): [row.findings for row in rows],
        _("Awaits a clinician's check"): [_("Yes") if row.headline.unchecked else "" for row in rows],
        _("Next step"): [row.action for row in rows],
        _("Due"): [str(row.due or "") for row in rows],
        _("Urgency"): [row.pressing for row in rows],
        _("Entries to review"): [str(row.awaiting) for row in rows],
        _("Scans to mark or measure"): [", ".join(row.to_mark) for row in rows],
        _("Urgent step closed by the patient"): [
            _("Yes") if row.urgent_step_closed_at else "" for row in rows
        ],
        _("Follow-up"): [str(row.follow_up_on or "") for row in rows],
        _("Last blood pressure or blood test"): [str(row.last_reading_on or "") for row in rows],
    }
    cells = zip(*(guarded(column, saved_as) for column in columns.values()), strict=True)
    return as_csv([list(columns), *cells], saved_as).encode(saved_as.encoding)
