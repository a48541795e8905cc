from django.urls import path

from predictions.exchange.fhir import views

urlpatterns = [
    path("history/fhir/", views.export, name="export_fhir"),
    path("check/import/", views.choose_file, name="import_fhir"),
    path("check/import/<uuid:import_id>/", views.filled_form, name="imported_fhir"),
    path("patients/<uuid:patient_id>/fhir/", views.export, name="export_fhir_for"),
    path("patients/<uuid:patient_id>/check/import/", views.choose_file, name="import_fhir_for"),
]
