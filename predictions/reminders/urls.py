from django.urls import path

from predictions.reminders import views

urlpatterns = [
    path("reminders/", views.choose, name="reminders"),
    path("reminders/stop/<uuid:key>/", views.stop, name="stop_reminders"),
    path("reminders/calendar/<slug:topic>/", views.step_event, name="step_event"),
]
