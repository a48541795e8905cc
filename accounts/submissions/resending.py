"""`ActOnce` saves a form's reply after the view's own commit. A process that dies between the two leaves none."""

from uuid import UUID, uuid4

from django.http import HttpRequest

from accounts.submissions import sealing


def new_row_id(request: HttpRequest) -> UUID:
    """For the row that a form adds. It is the same when the page sends the same again, so the view can tell."""
    fingerprint = getattr(request, "claimed_fingerprint", None)
    return sealing.row_id(f"added by {request.user.pk} {fingerprint}") if fingerprint else uuid4()
