"""Fills a site with every kind of data, through its own pages, from generated inputs."""

from datetime import timedelta

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.db.models import F
from django.utils import timezone

from accounts import tokens
from accounts.models import Invitation, User
from benchmarks.site import PASSWORD
from imaging.models import Upload
from ml import model_folder
from ml.readers.dates import DateOrder
from predictions.jobs import lifecycle, tallies
from predictions.models import Record, State
from predictions.plan.stored import plan_of, renew_outdated
from predictions.reminders.sending import send_due
from tests.forms.tabs import hidden_fields, open_form
from tests.imaging import scans
from tests.imports import steps
from tests.ml.readers import recordings
from tests.people import FILLED_FORM, MINIMAL
from tests.releases.invented_scans import add_doubtful_scans, add_scans, add_traced_echo, ecg_zip
from tests.releases.seen import app_code, numbers_on
from tests.releases.steps import AWKWARD, send, switched_off, visitor, work

NOTE = f"{AWKWARD}\r\n\tA second line,\u2028and a third."
WORKUP = {"age": 58, "sex": "male", "cp": "1", "thalach": 128, "exang": "yes", "oldpeak": 1.5, "slope": "2"}
SHEET = "id,age,sex,height_cm,weight_kg,smoking,diabetes\nJosé,55,male,178,80.5,never,0\nBad,5,,,,,\n"


def fill():
    """Returns the facts that a later release is held to."""
    patient, clinician, admin = (visitor(name) for name in ("patient", "clinician", "admin"))
    User.objects.filter(pk=admin.user.pk).update(is_staff=True, is_superuser=True)
    administer(admin, clinician.user)
    send(patient, f"/sharing/{clinician.user.pk}/start/")
    send(clinician, "/patients/invite/", {"email": "invited@example.org"})
    two_factor = set_up_two_factor(clinician)
    add_checks(patient, clinician)
    keep_a_diary(patient)
    ct = add_scans(patient, clinician)
    add_doubtful_scans(patient, clinician)
    add_traced_echo(patient, clinician)
    add_documents(patient, clinician)
    add_imports(patient, clinician)
    add_sheet(clinician)
    add_sheet(clinician, "No table here")
    work()
    follow_up(patient, clinician)
    spanish_speaker = use_it_in_spanish(clinician)
    leave_addresses_unconfirmed(admin)
    work()
    send_due()
    tallies.save()
    records = {
        record.get_absolute_url(): shown(record, patient, clinician) for record in patient.user.records.all()
    }
    unfinished_upload = leave_work_undone(patient, clinician, ct)
    renew_outdated()
    return {
        "password": PASSWORD,
        "patient": patient.user.email,
        "clinician": clinician.user.email,
        "admin": admin.user.email,
        "spanish_speaker": spanish_speaker.user.email,
        "token": tokens.issue(patient.user, AWKWARD),
        "session": patient.cookies["sessionid"].value,
        **two_factor,
        "records": records,
        "refused_uploads": Upload.objects.filter(state=State.REFUSED).count(),
        "unfinished_upload": unfinished_upload,
        "written_at": timezone.now().isoformat(),
    }


def administer(admin, clinician):
    permissions = list(Permission.objects.filter(codename__endswith="_user").values_list("pk", flat=True))
    send(admin, "/admin/auth/group/add/", {"name": "Réception", "permissions": permissions})
    group = apps.get_model("auth.Group").objects.get()
    changes = {"is_clinician": "on", "is_active": "on", "workplace": AWKWARD, "groups": [group.pk]}
    changes |= {"email": clinician.email, "name": clinician.name}
    send(admin, f"/admin/accounts/user/{clinician.pk}/change/", changes)
    clinician.user_permissions.add(Permission.objects.get(codename="view_record"))
    apps.get_model("account.EmailConfirmation").create(clinician.emailaddress_set.get())


def set_up_two_factor(client):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context_data["form"].secret
    send(client, "/accounts/2fa/totp/activate/", {"code": app_code(secret)})
    codes = Authenticator.objects.get(type=Authenticator.Type.RECOVERY_CODES).wrap().get_unused_codes()
    return {"two_factor_secret": secret, "recovery_code": codes[0]}


def leave_addresses_unconfirmed(admin):
    mover, leaver = visitor("mover"), visitor("leaver")
    mover.post("/accounts/reauthenticate/", {"password": PASSWORD})
    send(mover, "/accounts/email/", {"email": "moved@example.org", "action_add": ""})
    tokens.issue(leaver.user, "Forgotten")
    send(admin, f"/admin/accounts/user/{leaver.user.pk}/change/", {"name": "Leaver"})  # no longer active


def keep_a_diary(patient):
    send(patient, "/account/time-zone/", {"time_zone": "Asia/Kathmandu"})
    send(patient, "/diary/add/", {"systolic_bp": 128, "diastolic_bp": 79, "pulse": 64, "weight_kg": 80.5})
    dangerous = {"systolic_bp": 204, "diastolic_bp": 124, "day": "2025-02-03", "time": "07:30"}
    send(patient, "/diary/add/", open_form(patient, "/diary/add/", **dangerous))  # so its reply is kept
    send(patient, "/diary/week/")
    send(patient, "/medicines/add/", {"name": "ramipril", "dose": AWKWARD, "started_on": "2020-02-29"})
    send(patient, "/reminders/", {"of_steps": "on", "of_guided_week": "on", "of_yearly_check": "on"})


def follow_up(patient, clinician):
    """A check that reuses older readings, and a step that each of them closes."""
    send(patient, "/check/", hidden_fields(patient.get("/check/")) | FILLED_FORM | {"weight_kg": 88})
    work()
    first, second, *_ = (step.key.value for step in plan_of(patient.user.pk).steps)
    send(patient, "/plan/seen/", {"topic": first, "drawn_at": timezone.now().isoformat()})
    later = timezone.localdate() + timedelta(days=90)
    send(clinician, f"/patients/{patient.user.pk}/", {"close": second, "follow_up_on": later})


def use_it_in_spanish(clinician):
    """She declines an invitation, and sends a form after her sign-in has ended."""
    client = visitor("spanish")
    send(client, "/language/", {"language": "es"})
    send(client, "/check/", FILLED_FORM | {"sex": "female", "weight_kg": "70,5", "country": "ES"})
    send(clinician, "/patients/invite/", {"email": client.user.email})
    send(client, f"/invitations/{Invitation.objects.open_to(client.user).get().pk}/", {"answer": "decline"})
    late = open_form(client, "/diary/add/", pulse=61)
    del client.cookies["sessionid"]
    send(client, "/diary/add/", late)
    return client


def add_checks(patient, clinician):
    send(patient, "/check/", FILLED_FORM | {"age": 15})
    send(
        patient, "/check/", FILLED_FORM | {"sex": "female", "age": 31, "pregnant": "yes", "systolic_bp": 168}
    )
    send(patient, "/check/", FILLED_FORM | {"prior_heart_attack": "yes", "creatinine": 1.4, "egfr": ""})
    withdrawn = send(clinician, f"/patients/{patient.user.pk}/work-up/", WORKUP | {"age": 30})
    send(clinician, f"{withdrawn}withdraw/", {})
    with switched_off("heart_death"):
        send(patient, "/check/", FILLED_FORM | {"smoking": "current", "hba1c": 6.1, "country": "US"})
        work()
    mistaken = send(patient, "/check/", FILLED_FORM | {"country": "DE"})
    work()
    corrected = send(patient, f"{mistaken}correct/", FILLED_FORM | {"country": "DE", "weight_kg": 91.3})
    send(clinician, f"/patients/{patient.user.pk}/check/", MINIMAL)
    send(clinician, f"/patients/{patient.user.pk}/work-up/", WORKUP)
    work()
    send(clinician, f"{corrected}review/", {"verdict": "disagree", "note": NOTE})


def add_documents(patient, clinician):
    """A lab report with saved results, one whose results are only offered, and a photo."""
    report = scans.analysed(patient, steps.pdf_of(*steps.LAB_LINES)).get_absolute_url()
    send(patient, f"{report}results/", {"tested_on": "2025-11-03", "ldl": "4.1", "ldl_unit": "mmol/L"})
    send(patient, f"{report}describe/", {"title": AWKWARD, "day": "2025-11-04"})
    unsaved = steps.pdf_of("Collected: 03/04/2025", "HbA1c: 41 mmol/mol")
    scans.analysed(clinician, unsaved, url=scans.for_patient(patient.user))
    scans.analysed(patient, steps.photo())


def add_imports(patient, clinician):
    """A cuff's file, a portal's from the clinician, and two with doubtful dates, of which one still waits."""
    steps.imported(patient, steps.CUFF)
    portal = steps.bundle(
        steps.pressure("2025-03-04T09:30:00+02:00", 142, 88),
        steps.result("2024-05-02", "14647-2", 5.5, "mmol/L"),
        steps.result("2019", "8302-2", 178, "cm"),
        steps.condition("38341003"),
        steps.medicine("Atorvastatin 40 mg", "2024-05-09"),
    )
    steps.imported(clinician, portal, scans.for_patient(patient.user))
    in_doubt = steps.waiting(patient, f"{steps.HEADER}05/06/2025,07:10,141,90,66\n".encode())
    steps.confirm(patient, in_doubt, DateOrder.DAY_FIRST.value)
    steps.waiting(patient, f"{steps.HEADER}03/04/2025,07:10,150,92,66\n".encode())


def add_sheet(clinician, text=SHEET):
    send(clinician, "/files/", {"task": "risk", "file": ContentFile(text.encode(), "Clínica 李.csv")})


def leave_work_undone(patient, clinician, ct):
    """A waiting job of each sort, one whose worker was stopped, and an upload that lacks its last step."""
    lifecycle.run(
        Record, send(patient, "/check/", FILLED_FORM | {"age": 56}).split("/")[-2]
    )  # asks for opinions
    interrupted = Record.objects.filter(pk=send(patient, "/check/", FILLED_FORM | {"age": 57}).split("/")[-2])
    interrupted.update(state=State.RUNNING, attempts=1, started_at=F("touched_at"))
    send(patient, "/check/", FILLED_FORM | {"age": 58})
    scans.upload(patient, ecg_zip(recordings.heartbeats))
    send(clinician, f"{ct.get_absolute_url()}dicom/")
    send(patient, steps.waiting(patient, steps.CUFF + b"2025-02-01,07:00,130,80,60\n").get_absolute_url())
    add_sheet(clinician)
    return scans.send_parts(patient, ecg_zip(recordings.fibrillating))["finish"]


def shown(record, patient, clinician):
    """The numbers on its page that come from what was stored, and not from the wording or today's models."""
    stored = {
        f"{value * scale:.{decimals}f}"
        for value in measured([record.inputs, record.result])
        for scale in (1, 100)
        for decimals in range(3)
    }
    found = {}
    for role, client in {"patient": patient, "clinician": clinician}.items():
        numbers = stored & numbers_on(client.get(record.get_absolute_url()).text, client)
        with switched_off(*model_folder.installed()):
            numbers &= numbers_on(client.get(record.get_absolute_url()).text, client)
        found[role] = " ".join(
            sorted((each for each in numbers if float(each) > 1 or "." in each), key=float)
        )
    return {"kind": record.kind, "state": record.state, "numbers": found}


def measured(value):
    """Without the points of curves, which between them would match any number."""
    if isinstance(value, float):
        yield value
    elif isinstance(value, dict):
        for inner in value.values():
            yield from measured(inner)
    elif isinstance(value, list):
        yield from (number for inner in value if isinstance(inner, dict) for number in measured(inner))
