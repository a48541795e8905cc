from django.urls import path

from predictions.check import views
from predictions.check.steps import views as steps
from predictions.check.visitor import views as visitor

urlpatterns = [
    path("start/", visitor.start, name="start"),
    path("start/questions/", visitor.questions, name="start_questions"),
    path("start/keep/", visitor.keep, name="start_keep"),
    path("start/kept/<slug:key>/", visitor.kept_answers, name="kept_answers"),
    path("check/", views.new_check, name="check"),
    path("check/blood-pressure/", views.pressure_advice, name="pressure_advice"),
    path("patients/<uuid:patient_id>/check/", views.new_check, name="check_for"),
    path("records/<uuid:record_id>/add/<slug:key>/", steps.add_answers, name="check_step"),
    path("records/<uuid:record_id>/detail/<slug:part>/", views.detail, name="check_detail"),
    path("records/<uuid:record_id>/correct/", views.correct, name="correct"),
    path("records/<uuid:record_id>/report/", views.report, name="report"),
]
