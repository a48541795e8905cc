"""Walks every route as every kind of visitor. A route that has no rule here fails."""

import re
from datetime import timedelta

import pytest
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib import admin as django_admin
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from accounts import tokens
from accounts.access import log_access
from accounts.models import AccessEntry, Action
from imaging.models import DicomExport, EchoTracing, Upload
from predictions.diary.result import NewReading
from predictions.diary.saving import add_reading
from predictions.jobs import lifecycle
from predictions.medicines.result import Medicine
from predictions.medicines.saving import add_medicine
from predictions.models import Spreadsheet, State
from tests.imaging import scans
from tests.imports.steps import CUFF, pdf_of, waiting
from tests.ml.readers.recordings import dicom
from tests.predictions.test_predict import CLEAN
from tests.predictions.test_workup import VALUES

CLINICIANS = {"linked", "unlinked", "revoked"}
SIGNED_IN = {"owner", "other patient", "admin", *CLINICIANS}
ANYONE = {"stranger", *SIGNED_IN}
OWNER, LINKED, ADMIN = {"owner"}, {"linked"}, {"admin"}

# Who may reach each route, and what its address points to. Where that is nothing of the owner's,
# each visitor reaches a page about themselves.
RULES = {
    **dict.fromkeys(("home", "privacy", "models", "comparison", "comparison_selectors"), (ANYONE,)),
    **dict.fromkeys(("history", "trends", "check", "upload", "sharing", "keep_alive"), (SIGNED_IN,)),
    **dict.fromkeys(("account", "access_log", "download_data", "delete_account"), (SIGNED_IN,)),
    **dict.fromkeys(("record", "record_status", "report"), (OWNER | LINKED, "check")),
    **dict.fromkeys(("record_delete", "correct"), (OWNER, "check")),
    **dict.fromkeys(("withdraw", "correct_workup"), (LINKED, "linked clinician's work-up")),
    "upload_withdraw": (LINKED, "linked clinician's upload"),
    **dict.fromkeys(("renew_invitation", "cancel_invitation"), ({"unlinked"}, "invitation")),
    **dict.fromkeys(("plan_pdf", "step_seen", "api:plan"), (SIGNED_IN,)),
    "plan_pdf_for": (LINKED, "owner"),
    "step_unseen": (OWNER, "closed step"),
    "review": (LINKED, "check"),
    "second_opinions": (LINKED, "check"),
    "workup_for": (LINKED, "owner"),
    "image_cnn_comparison": (ANYONE,),
    **dict.fromkeys(("pressure_advice", "start", "start_questions", "start_keep"), (ANYONE,)),
    "kept_answers": (SIGNED_IN, "wrong key"),  # it also needs the sender's cookie: see tests/first_visit
    "check_step": (OWNER, "check", "step"),
    "check_detail": (OWNER | LINKED, "check", "part of a result"),
    "language": (ANYONE,),
    "scan_images": (OWNER | LINKED, "scan"),
    "ecg_sign": (LINKED, "ecg"),
    "strips": (OWNER | LINKED, "owner"),
    **dict.fromkeys(("echo_tracings", "echo_progress", "echo_discard"), (LINKED, "echo")),
    **dict.fromkeys(("echo_sign", "echo_preview"), (LINKED, "echo")),
    "echo_outlines": (LINKED, "echo", "tracing"),
    "scan_confirm": (OWNER, "scan"),
    "strips_disown": (OWNER, "scan"),
    "mri_outlines": (OWNER | LINKED, "scan"),
    **dict.fromkeys(("mri_sign", "mri_preview"), (LINKED, "scan")),
    **dict.fromkeys(("calcium_mark", "calcium_preview"), (LINKED, "ct")),
    **dict.fromkeys(("echo_clip", "echo_thumbnail"), (OWNER | LINKED, "echo", "first page")),
    **dict.fromkeys(("echo_findings", "echo_findings_remove"), (OWNER | LINKED, "echo")),
    "upload_part": (OWNER, "upload", "first part"),
    **dict.fromkeys(("upload_finish", "upload_cancel"), (OWNER, "upload")),
    **dict.fromkeys(("upload_report", "api:upload"), (OWNER | LINKED, "refused upload")),
    "upload_dismiss": (OWNER, "refused upload"),
    "upload_notice_dismiss": (SIGNED_IN,),
    **dict.fromkeys(("patients", "download_patients", "invite"), (CLINICIANS,)),
    **dict.fromkeys(("import", "import_discard"), (OWNER, "import")),
    "document_page": (OWNER | LINKED, "document", "first page"),
    "document_download": (OWNER | LINKED, "document"),
    **dict.fromkeys(("document_describe", "document_results"), (OWNER, "document")),
    **dict.fromkeys(("patient", "check_for", "upload_for", "remove_patient"), (LINKED, "owner")),
    **dict.fromkeys(("start_sharing", "stop_sharing"), (SIGNED_IN, "another clinician")),
    "answer_invitation": (OWNER, "invitation"),
    **dict.fromkeys(("tokens", "export_fhir", "import_fhir"), (SIGNED_IN,)),
    "unsent_form": (set(), "token"),  # it also needs the sender's browser: see tests/forms
    "revoke_token": (OWNER, "token"),
    **dict.fromkeys(("export_fhir_for", "import_fhir_for"), (LINKED, "owner")),
    **dict.fromkeys(("dicom_export", "dicom_download", "scan_pdf"), (OWNER | LINKED, "scan")),
    **dict.fromkeys(("spreadsheets", "spreadsheet_template"), (CLINICIANS,)),
    **dict.fromkeys(
        ("spreadsheet", "download_spreadsheet", "delete_spreadsheet"), (LINKED, "linked clinician's file")
    ),
    **dict.fromkeys(("api:openapi-json", "api:openapi-view"), (ANYONE,)),
    **dict.fromkeys(("api:add_check", "api:add_scan", "api:history", "api:fhir"), (SIGNED_IN,)),
    "api:record": (OWNER | LINKED, "check"),
    **dict.fromkeys(("diary", "add_reading", "guided_week", "end_guided_week", "time_zone"), (SIGNED_IN,)),
    **dict.fromkeys(
        ("medicines", "add_medicine", "reminders", "api:readings", "api:medicines"), (SIGNED_IN,)
    ),
    **dict.fromkeys(("reading", "correct_reading", "delete_reading", "api:reading"), (OWNER, "reading")),
    **dict.fromkeys(("change_medicine", "api:medicine"), (OWNER, "medicine")),
    "diary_of": (LINKED, "owner"),
    "trends_of": (LINKED, "owner"),
    "step_event": (SIGNED_IN, "task"),
    "stop_reminders": (ANYONE, "token"),
    "api:patients": (CLINICIANS,),
    "api:api-root": (set(),),
    "api:no_such_route": (set(), "wrong key"),
    # allauth's own, which act on the visitor's account or on none
    **dict.fromkeys(
        (
            "account_login",
            "account_signup",
            "account_logout",
            "account_inactive",
            "account_reset_password",
            "account_reset_password_done",
            "account_reset_password_from_key_done",
        ),
        (ANYONE,),
    ),
    "comparison_task": (ANYONE, "task"),
    "account_reset_password_from_key": (ANYONE, "wrong key", "wrong key"),
    **dict.fromkeys(
        (
            "account_email",
            "account_change_password",
            "account_set_password",
            "account_reauthenticate",
            "mfa_index",
            "mfa_activate_totp",
            "mfa_deactivate_totp",
            "mfa_reauthenticate",
            "mfa_view_recovery_codes",
            "mfa_generate_recovery_codes",
            "mfa_download_recovery_codes",
        ),
        (SIGNED_IN,),
    ),
    # Steps of a sign-in that nobody here has begun, which only send the visitor back.
    **dict.fromkeys(
        ("mfa_authenticate", "account_confirm_login_code", "account_email_verification_sent"), (SIGNED_IN,)
    ),
    # An emailed code never stands in for the password.
    "account_request_reauthentication_code": (set(),),
    "account_confirm_reauthentication_code": (set(),),
}
# The API turns a malformed body away before it looks at the address.
BODIES = {"api:reading": '{"taken_at": "2020-01-01T07:00Z", "pulse": 60}', "api:medicine": '{"name": "a"}'}
SHOW_A_RECORD = {
    "record",
    "record_status",
    "check_detail",
    "report",
    "review",
    "scan_images",
    "mri_outlines",
    "mri_sign",
    "mri_preview",
    "echo_clip",
    "echo_thumbnail",
    "echo_findings",
    "echo_tracings",
    "echo_outlines",
    "echo_sign",
    "echo_preview",
    "document_page",
    "document_download",
    "calcium_mark",
    "calcium_preview",
    "patient",
    "check_for",
    "diary_of",
    "trends_of",
    "strips",
    "ecg_sign",
    "export_fhir_for",
    "plan_pdf_for",
    "dicom_download",
    "scan_pdf",
    "api:record",
    "upload_report",
    "withdraw",
    "upload_withdraw",
    "correct_workup",
    "api:upload",
}


def routes(patterns, namespace=""):
    for entry in patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, entry.namespace or namespace)
        else:
            yield namespace, entry


@pytest.fixture
def world(settings, tmp_path, make_user, client_of, patient, clinician, add_check):
    settings.MEDIA_ROOT = tmp_path
    visitors = {
        "owner": patient,
        "linked": clinician,
        "other patient": make_user("other"),
        "unlinked": make_user("unlinked", is_clinician=True),
        "revoked": make_user("revoked", is_clinician=True),
        "admin": make_user("admin", is_staff=True, is_superuser=True),
    }
    patient.name = "Unmistakable"
    patient.save()
    own, doctor = client_of(patient), client_of(clinician)
    for step in ("start", "stop"):
        own.post(f"/sharing/{visitors['revoked'].pk}/{step}/")
    log_access(clinician, patient.pk, Action.OPENED_HISTORY)
    AccessEntry.objects.update(at=timezone.now() - timedelta(1))  # so that the walk is another sitting
    things = {
        "owner": patient.pk,
        "another clinician": make_user("another", is_clinician=True).pk,
        "invitation": visitors["unlinked"].invitations.create(email=patient.email).pk,
        "scan": scans.analysed(own, scans.study_zip()).pk,
        "ct": scans.analysed(own, scans.ct_zip()).pk,
        "ecg": scans.analysed(own, dicom()).pk,
        "echo": scans.analysed(own, scans.echo_zip()).pk,
        "refused upload": scans.analysed(own, b"Dear Sir").pk,
        "import": waiting(own, CUFF).pk,
        "document": scans.analysed(own, pdf_of("Dear Sir")).pk,
        "first page": 1,
        "check": add_check(patient).pk,
        "linked clinician's work-up": doctor.post(f"/patients/{patient.pk}/work-up/", VALUES).url.split("/")[
            2
        ],
        "linked clinician's upload": scans.analysed(doctor, b"Dear Sir", url=scans.for_patient(patient)).pk,
        "closed step": patient.closed_steps.create(topic="smoking").pk,
        "reading": add_reading(patient, NewReading(taken_at=patient.date_joined, pulse=60)).pk,
        "medicine": add_medicine(patient, Medicine(name="ramipril"))[0].pk,
        "task": "cleveland",
        "wrong key": "0",
        "first part": 0,
        "step": "symptoms",
        "part of a result": "numbers",
    }
    things["tracing"] = EchoTracing.objects.create(
        record_id=things["echo"], clips={"a4c": 1}, result={}, state=State.DONE
    ).pk
    own.post(reverse("dicom_export", args=[things["scan"]]))
    lifecycle.run(DicomExport, DicomExport.objects.get().pk)
    client_of(clinician).post("/files/", {"task": "risk", "file": ContentFile(CLEAN.encode(), "people.csv")})
    things["linked clinician's file"] = clinician.spreadsheets.get().pk
    lifecycle.run(Spreadsheet, clinician.spreadsheets.get().pk)
    for user in visitors.values():
        user.secret = tokens.issue(user, "walk")
        TOTP.activate(user, generate_totp_secret())
        RecoveryCodes.activate(user)
    things["token"] = patient.tokens.get().pk
    scans.send_parts(own, b"unfinished")
    return visitors, things | {"upload": Upload.objects.get(state=State.RECEIVING).pk}


def visit(user, url, body=""):
    """Whether any method got through, what came back, and whether that was logged. Nothing is kept."""
    reached, content, logged = False, b"", False
    for method in ("GET", "POST", "PUT"):
        cache.clear()
        with transaction.atomic():
            client, entries = Client(), AccessEntry.objects.count()
            if user:
                client.force_login(user)
            response = client.generic(
                method, url, body, headers={"Authorization": f"Bearer {user.secret}"} if user else {}
            )
            to_login = re.match(r"/(accounts|admin)/login/", response.get("Location", ""))
            reached |= response.status_code not in (401, 403, 404, 405) and not to_login
            content += b"" if response.streaming else response.content
            logged |= AccessEntry.objects.count() > entries
            transaction.set_rollback(True)
    return reached, content, logged


def test_every_route_admits_exactly_those_whom_its_rule_names(world):
    visitors, things = world
    assert {
        f"{namespace}:{entry.name}".removeprefix(":")
        for namespace, entry in routes(get_resolver().url_patterns)
        if namespace != "admin"
    } == set(RULES)

    wrong = []
    for name, (allowed, *targets) in RULES.items():
        url = reverse(name, args=[things[target] for target in targets])
        for role in sorted(ANYONE):
            reached, content, logged = visit(visitors.get(role), url, BODIES.get(name, ""))
            if reached != (role in allowed):
                wrong.append(f"{name}: {role} {'got in' if reached else 'was kept out'}")
            if role not in OWNER | LINKED and (b"Unmistakable" in content or logged):
                wrong.append(f"{name}: {role} saw the owner")
            if role == "linked" and name in SHOW_A_RECORD and not logged:
                wrong.append(f"{name}: was not logged")
    assert not wrong, "\n".join(wrong)


def test_every_admin_route_admits_only_admins(world):
    visitors, _ = world
    urls = []
    for namespace, entry in routes(get_resolver().url_patterns):
        if namespace == "admin" and entry.name not in (None, "login", "logout"):
            model = next(
                (
                    each
                    for each in django_admin.site._registry
                    if entry.name.startswith(f"{each._meta.app_label}_{each._meta.model_name}_")
                ),
                None,
            )
            row = model and model._meta.managed and model.objects.first()
            values = {"object_id": row.pk if row else 1, "app_label": "accounts", "content_type_id": 1}
            urls.append(
                reverse(
                    f"admin:{entry.name}", kwargs={key: values[key] for key in entry.pattern.regex.groupindex}
                )
            )

    assert [(role, url) for url in urls for role in ANYONE - ADMIN if visit(visitors.get(role), url)[0]] == []
    assert all(visit(visitors["admin"], url)[0] for url in urls if url.count("/") == 4)  # each model's list
