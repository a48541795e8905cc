from django.urls import include, path

from predictions.desk import views as desk
from predictions.records import views as records
from predictions.records import withdrawing

urlpatterns = [
    path("", include("predictions.plan.urls")),
    path("", include("predictions.trends.urls")),
    path("", include("predictions.check.urls")),
    path("records/<uuid:record_id>/", records.detail, name="record"),
    path("records/<uuid:record_id>/status/", records.status, name="record_status"),
    path("records/<uuid:record_id>/delete/", records.delete, name="record_delete"),
    path("records/<uuid:record_id>/withdraw/", withdrawing.confirm, name="withdraw"),
    path("records/<uuid:record_id>/review/", records.review, name="review"),
    path("patients/", desk.patients, name="patients"),
    path("patients/download/", desk.download_patients, name="download_patients"),
    path("patients/<uuid:patient_id>/", desk.patient, name="patient"),
    path("", include("predictions.documents.urls")),
    path("", include("predictions.exchange.fhir.urls")),
    path("", include("predictions.exchange.imports.urls")),
    path("", include("predictions.spreadsheets.urls")),
    path("", include("predictions.diary.urls")),
    path("", include("predictions.medicines.urls")),
    path("", include("predictions.reminders.urls")),
    path("", include("predictions.workup.urls")),
    path("", include("predictions.opinions.urls")),
    path("", include("predictions.comparison.urls")),
]
