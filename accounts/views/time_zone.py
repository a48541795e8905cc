from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from accounts.access import user_of
from accounts.time_zones import zone_names


class TimeZoneForm(forms.Form):
    time_zone = forms.ChoiceField(
        label=gettext_lazy("Your time zone"),
        help_text=gettext_lazy("Choose the nearest city whose clocks are the same as yours."),
        choices=lambda: [(name, name.replace("_", " ")) for name in zone_names()],
        error_messages={"invalid_choice": gettext_lazy("Choose a time zone from the list.")},
    )


@require_http_methods(["GET", "POST"])
def choose(request: HttpRequest) -> HttpResponse:
    form = TimeZoneForm(request.POST or None, initial={"time_zone": timezone.get_current_timezone_name()})
    if not form.is_valid():
        return render(request, "accounts/time_zone.html", {"form": form})
    user = user_of(request)
    user.time_zone = form.cleaned_data["time_zone"]
    user.save(update_fields=["time_zone"])
    messages.success(
        request, _("Your time zone is now %(zone)s.") % {"zone": user.time_zone.replace("_", " ")}
    )
    back = request.POST.get("next", "")
    return redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "account"
    )
