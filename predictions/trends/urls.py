from django.urls import path

from predictions.trends import views

urlpatterns = [
    path("trends/", views.trends_page, name="trends"),
    path("patients/<uuid:patient_id>/trends/", views.trends_page, name="trends_of"),
]
