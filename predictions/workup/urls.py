from django.urls import path

from predictions.workup import views

urlpatterns = [
    path("patients/<uuid:patient_id>/work-up/", views.new_workup, name="workup_for"),
    path("records/<uuid:record_id>/work-up/correct/", views.correct, name="correct_workup"),
]
