"""Every address that a role can open on a crowded site. `unlisted_routes` names any that is missing."""

import math
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLResolver, get_resolver, resolve, reverse
from django.utils import timezone

from accounts.models import User
from benchmarks.crowd import Crowd
from imaging.models import EchoTracing
from predictions.check.views import DETAIL_TITLES
from predictions.desk import work_list
from predictions.models import Record, State
from predictions.plan import trends
from predictions.plan.stored import plan_of
from predictions.records.kinds import kind_of

Addresses = dict[str, dict[str, str]]  # by role, and then by label

LAST = "?page=1000000"
# These take only what is sent to them.
ACTIONS = """
    answer_invitation api:add_check api:add_scan api:medicine api:reading calcium_mark calcium_preview
    cancel_invitation delete_spreadsheet document_results download_data ecg_sign echo_discard
    echo_findings_remove echo_preview echo_sign echo_tracings end_guided_week import_discard import_fhir
    import_fhir_for keep_alive mri_preview mri_sign pressure_advice remove_patient renew_invitation review revoke_token
    scan_confirm start_keep start_questions start_sharing step_seen step_unseen stop_sharing strips_disown upload_cancel upload_dismiss
    upload_notice_dismiss
    upload_finish upload_part
"""
# These show a step of a sign-in or a form that nobody here has begun, or only send the visitor on.
NOT_REACHED = """
    account_confirm_login_code account_confirm_reauthentication_code account_email_verification_sent
    account_request_reauthentication_code account_set_password api:api-root api:no_such_route mfa_authenticate
    mfa_activate_totp mfa_deactivate_totp mfa_download_recovery_codes mfa_generate_recovery_codes
    mfa_reauthenticate mfa_view_recovery_codes kept_answers unsent_form
"""


def pages(crowd: Crowd) -> Addresses:
    return {
        "visitor": _public(crowd),
        "patient": _own(crowd),
        "clinician": _desk(crowd),
        "admin": _admin(crowd),
    }


def downloads(crowd: Crowd) -> Addresses:
    check, mri, document = (crowd.latest[kind].pk for kind in ("form", "cine_mri", "document"))
    return {
        "patient": {
            **_at("plan_pdf export_fhir api:fhir"),
            **_at("report", check),
            **_at("scan_pdf dicom_download mri_outlines", mri),
            **_at("document_download", document),
        },
        "clinician": {
            **_at("download_patients"),
            **_at("plan_pdf_for export_fhir_for", crowd.patient.pk),
            **_at("download_spreadsheet", crowd.clinician.spreadsheets.get().pk),
        },
    }


def unlisted_routes(crowd: Crowd) -> set[str]:
    """The admin's come from its own register."""
    paths = (
        path
        for listed in (pages(crowd), downloads(crowd))
        for own in listed.values()
        for path in own.values()
    )
    listed = {resolve(path.partition("?")[0]).view_name for path in paths}
    routes = {name for name in _route_names(get_resolver().url_patterns) if not name.startswith("admin:")}
    return routes - listed - {*ACTIONS.split(), *NOT_REACHED.split()}


def _route_names(patterns: Iterable[Any], prefix: str = "") -> Iterator[str]:
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _route_names(each.url_patterns, f"{each.namespace}:" if each.namespace else prefix)
        else:
            yield f"{prefix}{each.name}"


def _at(names: str, *arguments: Any, queries: Iterable[str] = ()) -> dict[str, str]:
    """Each of these routes as it is, and with each query."""
    return {
        name + query: reverse(name, args=arguments) + query
        for name in names.split()
        for query in ("", *queries)
    }


def _public(crowd: Crowd) -> dict[str, str]:
    return {
        **_at("home start privacy language models comparison comparison_selectors image_cnn_comparison"),
        **_at("account_login account_signup account_inactive api:openapi-view api:openapi-json"),
        **_at("account_reset_password account_reset_password_done account_reset_password_from_key_done"),
        **_at("account_reset_password_from_key", "0", "0"),
        **_at("comparison_task", "cleveland"),
        **_at("stop_reminders", crowd.patient.reminders.stop_key),
    }


def _own(crowd: Crowd) -> dict[str, str]:
    patient, latest = crowd.patient, crowd.latest
    reading = patient.readings.earliest("taken_at")
    return {
        **_at("home check upload account time_zone tokens delete_account reminders"),
        **_at("add_reading guided_week medicines add_medicine api:plan api:medicines"),
        **_at("account_email account_change_password account_reauthenticate account_logout mfa_index"),
        **_at("trends", queries=[f"?chart={key}" for key in trends.CHARTED]),
        **_at("history access_log", queries=[LAST]),
        **_at("diary", queries=[LAST, "?span=year", "?span=all"]),
        **_at("sharing", queries=["?q=dr+1"]),
        **_at("reading correct_reading delete_reading", reading.pk),
        **_at("correct record_delete", latest["form"].pk),
        **_at("check_step", latest["form"].pk, "symptoms"),
        **_at("change_medicine", latest["medicine"].pk),
        **_at("document_describe", latest["document"].pk),
        **_at("import", patient.imports.get(state=State.UNCONFIRMED).pk),
        **_at("step_event", plan_of(patient.pk).steps[-1].key.value),
        **_at("api:history", queries=[f"?page={math.ceil(patient.records.count() / 20)}"]),
        **_at("api:readings", queries=[f"?page={math.ceil(patient.readings.count() / 100)}"]),
        **_shared(crowd),
    }


def _desk(crowd: Crowd) -> dict[str, str]:
    patient, latest = crowd.patient, crowd.latest
    filters = [
        *(f"?status={status}" for status in ("awaiting", "reviewed", "to_mark", "awaiting&band=3")),
        *(f"?gap={gap}" for gap in work_list.GAPS),
        *("?q=maria+7", "?q=nobody"),
    ]
    return {
        **_at("patients", queries=[LAST, *filters]),
        **_at("invite spreadsheets spreadsheet_template"),
        **_at("patient", patient.pk, queries=[LAST]),
        **_at(
            "trends_of", patient.pk, queries=[f"?chart=weight&until={timezone.localdate() - timedelta(30)}"]
        ),
        **_at("diary_of", patient.pk, queries=[LAST, "?span=all"]),
        **_at("check_for workup_for upload_for", patient.pk),
        **_at("second_opinions", latest["form"].pk),
        **_at("withdraw correct_workup", latest["workup"].pk),
        **_at("echo_progress", latest["echo"].pk),
        **_at("echo_outlines", latest["echo"].pk, EchoTracing.objects.get().pk),
        **_at("upload_withdraw", crowd.clinician.sent_uploads.get().pk),
        **_at("spreadsheet", crowd.clinician.spreadsheets.get().pk),
        **_at("api:patients", queries=[f"?page={math.ceil(crowd.clinician.patient_shares.count() / 100)}"]),
        **{
            f"{name}, a patient's": f"{reverse(name)}?patient={patient.pk}"
            for name in ("api:history", "api:plan", "api:readings", "api:medicines")
        },
        **_shared(crowd),
    }


def _shared(crowd: Crowd) -> dict[str, str]:
    """What a patient and their clinician both open."""
    latest = crowd.latest | {"diary": crowd.patient.records.filter(kind="diary").earliest("occurred_at")}
    return {
        **{
            f"{name}, {kind_of(record).name}": reverse(name, args=[record.pk])
            for name in ("record", "api:record")
            for record in latest.values()
        },
        **{
            f"check_detail, {part}": reverse("check_detail", args=[latest["form"].pk, part])
            for part in DETAIL_TITLES
        },
        **_at("record_status", latest["form"].pk),
        **_at("strips", crowd.patient.pk, queries=["?all", f"{LAST}&all"]),
        **_at("scan_images dicom_export", latest["cine_mri"].pk),
        **_at("echo_findings", latest["echo"].pk),
        **_at("echo_clip echo_thumbnail", latest["echo"].pk, 1),
        **_at("document_page", latest["document"].pk, 1),
        **_at("upload_report api:upload", crowd.clinician.sent_uploads.get().pk),
    }


def _admin(crowd: Crowd) -> dict[str, str]:
    email, found = crowd.patient.email, _at("admin:index admin:password_change admin:auth_group_add")
    queries = {
        "accounts_user": ["?q=maria+7", "?is_clinician__exact=1"],
        "accounts_share": ["?q=maria+7"],
        "accounts_accessentry": [f"?q={email}", "?q=maria+7", "?action__exact=exported"],
        "predictions_record": [f"?q={email}", "?state__exact=done", "?state__exact=failed", "?kind=ecg"],
        "imaging_study": [f"?q={email}"],
    }
    opened = {User: crowd.patient, Record: crowd.latest["cine_mri"]}
    request = HttpRequest()
    request.user = crowd.admin
    for app in admin.site.get_app_list(request):
        found[f"admin:app_list, {app['app_label']}"] = app["app_url"]
        for model in (each["model"] for each in app["models"]):
            table = f"{model._meta.app_label}_{model._meta.model_name}"
            count = model.objects.count() if model._meta.managed else 0
            found |= _at(f"admin:{table}_changelist", queries=queries.get(table, ()))
            if count:
                last = math.ceil(count / admin.site.get_model_admin(model).list_per_page)
                found[f"admin:{table}_changelist, last page"] = (
                    f"{found[f'admin:{table}_changelist']}?p={last}"
                )
                row = opened.get(model) or model.objects.first()
                found |= _at(f"admin:{table}_change admin:{table}_history", row.pk)
    found |= _at("admin:accounts_user_delete", crowd.patient.pk)
    return found | _at("admin:accounts_share_delete", crowd.patient.shares.get().pk)
