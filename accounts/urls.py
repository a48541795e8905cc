from django.urls import path

from accounts.invitations import views as invitations
from accounts.submissions.views import unsent_form
from accounts.views import account, language, sharing, time_zone, tokens

urlpatterns = [
    path("privacy/", account.privacy, name="privacy"),
    path("language/", language.choose, name="language"),
    path("account/", account.overview, name="account"),
    path("account/time-zone/", time_zone.choose, name="time_zone"),
    path("account/access-log/", account.access_log, name="access_log"),
    path("account/download/", account.download, name="download_data"),
    path("account/delete/", account.delete, name="delete_account"),
    path("account/keep-alive/", account.keep_alive, name="keep_alive"),
    path("account/unsent/<uuid:draft_id>/", unsent_form, name="unsent_form"),
    path("account/tokens/", tokens.overview, name="tokens"),
    path("account/tokens/<uuid:token_id>/revoke/", tokens.revoke, name="revoke_token"),
    path("sharing/", sharing.overview, name="sharing"),
    path("sharing/<uuid:clinician_id>/start/", sharing.start, name="start_sharing"),
    path("sharing/<uuid:clinician_id>/stop/", sharing.stop, name="stop_sharing"),
    path("invitations/<uuid:invitation_id>/", sharing.answer_invitation, name="answer_invitation"),
    path("patients/invite/", invitations.invite, name="invite"),
    path("invitations/<uuid:invitation_id>/renew/", invitations.renew, name="renew_invitation"),
    path("invitations/<uuid:invitation_id>/cancel/", invitations.cancel, name="cancel_invitation"),
    path("patients/<uuid:patient_id>/remove/", sharing.remove_patient, name="remove_patient"),
]
