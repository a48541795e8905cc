from django.urls import path

from predictions.exchange.imports import views

urlpatterns = [
    path("imports/<uuid:import_id>/", views.page, name="import"),
    path("imports/<uuid:import_id>/discard/", views.discard, name="import_discard"),
    path("check/import/", views.from_the_check, name="import_fhir"),
    path("patients/<uuid:patient_id>/check/import/", views.from_the_check, name="import_fhir_for"),
]
