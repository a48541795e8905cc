from django.urls import path

from predictions.exchange.fhir import views

urlpatterns = [
    path("history/fhir/", views.export, name="export_fhir"),
    path("patients/<uuid:patient_id>/fhir/", views.export, name="export_fhir_for"),
]
