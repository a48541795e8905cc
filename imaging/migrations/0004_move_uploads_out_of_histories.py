"""An upload was a record of the kind "upload", and an exam in doubt was done, with the doubts as its result."""

from typing import Any

from django.db import migrations

JOB_FIELDS = (
    "state",
    "attempts",
    "progress",
    "message",
    "error",
    "created_at",
    "touched_at",
    "started_at",
    "finished_at",
    "entered_by_name",
)


def move_uploads(apps: Any, schema_editor: Any) -> None:
    upload_model = apps.get_model("imaging.Upload")
    upload_model.objects.update(queue="scans")
    for upload in upload_model.objects.filter(record=None):
        upload.state = "receiving"
        if upload.sender and upload.sender_id != upload.patient_id:
            upload.entered_by_name = upload.sender.name or upload.sender.email
        upload.save()
    for record in apps.get_model("predictions.Record").objects.filter(kind="upload"):
        without_files = upload_model(
            id=record.pk, patient_id=record.patient_id, queue="scans", file_sizes=[], size=0
        )
        upload = upload_model.objects.filter(record=record).first() or without_files
        for name in JOB_FIELDS:
            setattr(upload, name, getattr(record, name))
        reviews = (
            f"{each.clinician_name}: {each.get_verdict_display()}. {each.note}"
            for each in record.reviews.all()
        )
        upload.message = " ".join([record.message, *reviews]).strip()
        upload.record, upload.sender_id = None, _sender_of(apps, record)
        upload.save()
        record.delete()


def _sender_of(apps: Any, record: Any) -> Any:
    if not record.entered_by_name:
        return record.patient_id
    log = apps.get_model("accounts.AccessEntry").objects.filter(patient=record.patient_id, action="added")
    return log.filter(actor_name=record.entered_by_name).values_list("actor", flat=True).first()


def mark_unconfirmed(apps: Any, schema_editor: Any) -> None:
    exams = apps.get_model("predictions.Record").objects.filter(queue="scans", state="done", model_version="")
    for record in exams:
        if "doubts" in record.result:
            record.inputs, record.result, record.state = record.inputs | record.result, {}, "unconfirmed"
            record.save()


class Migration(migrations.Migration):
    dependencies = [("imaging", "0003_upload_as_job"), ("predictions", "0007_explicit_states")]

    operations = [migrations.RunPython(move_uploads), migrations.RunPython(mark_unconfirmed)]
