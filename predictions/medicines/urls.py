from django.urls import path

from predictions.medicines import views

urlpatterns = [
    path("medicines/", views.medicines, name="medicines"),
    path("medicines/add/", views.add, name="add_medicine"),
    path("medicines/<uuid:record_id>/", views.change, name="change_medicine"),
]
