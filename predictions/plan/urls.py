from django.urls import path

from predictions.plan import views

urlpatterns = [
    path("", views.home, name="home"),
    path("history/", views.history, name="history"),
    path("plan/pdf/", views.download, name="plan_pdf"),
    path("plan/seen/", views.mark_seen, name="step_seen"),
    path("plan/seen/<int:closed_id>/undo/", views.undo_seen, name="step_unseen"),
    path("patients/<uuid:patient_id>/plan/pdf/", views.download, name="plan_pdf_for"),
]
