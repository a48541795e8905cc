from django.urls import include, path

from imaging.ct.forms import MarkingForm
from imaging.ecg.callipers import CallipersForm
from imaging.image_cnn import comparison as image_cnns
from imaging.intake import views as uploads
from imaging.intake import withdrawing
from imaging.mri import views as mri
from imaging.mri.forms import MriReadingForm
from imaging.reading import views as scans
from imaging.reading.export import views as export
from imaging.single_lead import views as strips

urlpatterns = [
    path("upload/", uploads.page, name="upload"),
    path("patients/<uuid:patient_id>/upload/", uploads.page, name="upload_for"),
    path("uploads/dismiss/", uploads.dismiss_notice, name="upload_notice_dismiss"),
    path("uploads/<uuid:upload_id>/", uploads.report, name="upload_report"),
    path("uploads/<uuid:upload_id>/dismiss/", uploads.dismiss, name="upload_dismiss"),
    path("uploads/<uuid:upload_id>/withdraw/", withdrawing.confirm, name="upload_withdraw"),
    path("uploads/<uuid:upload_id>/parts/<int:index>/", uploads.part, name="upload_part"),
    path("uploads/<uuid:upload_id>/finish/", uploads.finish, name="upload_finish"),
    path("uploads/<uuid:upload_id>/cancel/", uploads.cancel, name="upload_cancel"),
    path("records/<uuid:record_id>/images/", scans.images, name="scan_images"),
    path("records/<uuid:record_id>/confirm/", scans.confirm, name="scan_confirm"),
    path("records/<uuid:record_id>/dicom/", export.page, name="dicom_export"),
    path("records/<uuid:record_id>/dicom/download/", export.download, name="dicom_download"),
    path("records/<uuid:record_id>/pdf/", export.pdf, name="scan_pdf"),
    path("records/<uuid:record_id>/calcium/", scans.sign, {"form_type": MarkingForm}, name="calcium_mark"),
    path(
        "records/<uuid:record_id>/calcium/preview/",
        scans.preview,
        {"form_type": MarkingForm},
        name="calcium_preview",
    ),
    path("records/<uuid:record_id>/intervals/", scans.sign, {"form_type": CallipersForm}, name="ecg_sign"),
    path("strips/<uuid:patient_id>/", strips.trend, name="strips"),
    path("records/<uuid:record_id>/disown/", strips.disown, name="strips_disown"),
    path("records/<uuid:record_id>/mri/", scans.sign, {"form_type": MriReadingForm}, name="mri_sign"),
    path(
        "records/<uuid:record_id>/mri/preview/",
        scans.preview,
        {"form_type": MriReadingForm},
        name="mri_preview",
    ),
    path("records/<uuid:record_id>/mri/outlines/", mri.outlines, name="mri_outlines"),
    path("", include("imaging.echo.urls")),
    path("models/mri/images/", image_cnns.page, name="image_cnn_comparison"),
]
