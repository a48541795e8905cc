from django.urls import path

from predictions.documents import views

urlpatterns = [
    path("records/<uuid:record_id>/pages/<int:number>/", views.page, name="document_page"),
    path("records/<uuid:record_id>/original/", views.download, name="document_download"),
    path("records/<uuid:record_id>/describe/", views.describe, name="document_describe"),
    path("records/<uuid:record_id>/results/", views.save_results, name="document_results"),
]
