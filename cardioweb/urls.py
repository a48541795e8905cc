from allauth.account.decorators import secure_admin_login
from django.contrib import admin
from django.urls import include, path

from cardioweb.api.root import api_urls
from cardioweb.errors import server_error

admin.site.site_header = admin.site.site_title = "CardioWeb admin"
admin.site.login = secure_admin_login(admin.site.login)  # type: ignore[method-assign]

urlpatterns = [
    path("", include("predictions.urls")),
    path("", include("accounts.urls")),
    path("", include("imaging.urls")),
    path("api/", include(api_urls())),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]
handler500 = server_error
