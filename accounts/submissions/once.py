"""A form that is sent twice acts once. The repeat waits for the first request, and gets its answer."""

import logging
import time
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import Error, IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts.submissions import identity, sealing
from accounts.submissions.models import Submission
from accounts.submissions.reply import Reply

logger = logging.getLogger(__name__)

CLAIM_LIFE = timedelta(minutes=1)  # after which its process is taken to have died
REPLY_LIFE = timedelta(hours=1)
WAIT_SECONDS = 15
POLL_SECONDS = 0.05


class FormRequest(HttpRequest):
    """What `ActOnce` notes on a request, for when its response comes back."""

    claimed_fingerprint: str
    repeated_reply: Reply


class ActOnce(MiddlewareMixin):
    """It stands outside the session and CSRF middleware, since a sign-in changes the cookies of both."""

    def process_view(self, request: FormRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        if settings.CSRF_COOKIE_NAME not in request.COOKIES or not identity.is_from_a_page(request, view):
            return None
        fingerprint = identity.fingerprint(request)
        submission_id, deadline = sealing.row_id(fingerprint), time.monotonic() + WAIT_SECONDS
        first: Submission | None = None  # most forms are sent once, so it claims before it looks
        while time.monotonic() < deadline:
            if not first:
                if _claim(submission_id):
                    request.claimed_fingerprint = fingerprint
                    return None
            elif first.expires_at < timezone.now():
                Submission.objects.filter(pk=submission_id, expires_at=first.expires_at).delete()
            elif first.sealed_reply:
                reply = Reply(**sealing.unseal(first.sealed_reply, fingerprint))
                if not reply.is_for(request):
                    return None
                request.repeated_reply = reply
                return reply.replay()
            else:
                time.sleep(POLL_SECONDS)
            first = Submission.objects.filter(pk=submission_id).first()
        return render(request, "forms/still_sending.html", status=HTTPStatus.SERVICE_UNAVAILABLE)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if reply := getattr(request, "repeated_reply", None):
            reply.set_cookies(response)  # last, over those that the old session would leave
        elif fingerprint := getattr(request, "claimed_fingerprint", None):
            try:
                _settle(request, response, fingerprint)
            except Error:  # the view's own answer is still the true one
                logger.exception("The reply of a form could not be saved.")
        return response


def _claim(submission_id: UUID) -> bool:
    try:
        with transaction.atomic():
            Submission.objects.create(pk=submission_id, expires_at=timezone.now() + CLAIM_LIFE)
    except IntegrityError:
        return False
    return True


def _settle(request: HttpRequest, response: HttpResponse, fingerprint: str) -> None:
    claim = Submission.objects.filter(pk=sealing.row_id(fingerprint))
    if not (reply := Reply.of(request, response)):
        claim.delete()
        return
    with transaction.atomic():
        if user_id := request.user.pk:
            # This action may have undone an earlier one, which can then be meant again: share, stop, share.
            # A page stays, since a reload of it sends its form again unasked.
            Submission.objects.filter(user=user_id, has_page=False).delete()
        claim.update(
            user=user_id,
            sealed_reply=sealing.seal(reply, fingerprint),
            has_page=bool(reply.page),
            expires_at=timezone.now() + REPLY_LIFE,
        )
