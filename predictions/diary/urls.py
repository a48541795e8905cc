from django.urls import path

from predictions.diary import views

urlpatterns = [
    path("diary/", views.diary, name="diary"),
    path("diary/add/", views.add, name="add_reading"),
    path("diary/week/", views.guided_week, name="guided_week"),
    path("diary/week/end/", views.end_week, name="end_guided_week"),
    path("diary/<uuid:reading_id>/", views.detail, name="reading"),
    path("diary/<uuid:reading_id>/correct/", views.correct, name="correct_reading"),
    path("diary/<uuid:reading_id>/delete/", views.delete, name="delete_reading"),
    path("patients/<uuid:patient_id>/diary/", views.diary, name="diary_of"),
]
