from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import user_of
from accounts.models import Invitation
from predictions.check.kind import CHECK
from predictions.check.profile import latest_check
from predictions.models import Record
from predictions.plan import trends
from predictions.records import timeline

RECENT = 5


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "landing.html")
    user = user_of(request)
    check = latest_check(user)
    context = {
        "rows": timeline.rows(Record.objects.history_of(user).listed()[:RECENT]),
        "result": CHECK.present(check) if check else None,
        "invitations": Invitation.objects.open_to(user),
    }
    return render(request, "predictions/home.html", context)


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    page = timeline.page_of(user_of(request), request.GET.get("page"))
    return render(request, "predictions/history.html", {"page": page, "rows": timeline.rows(page)})


@require_safe
def own_trends(request: HttpRequest) -> HttpResponse:
    context = {
        "charts": trends.charts(trends.latest_checks(user_of(request))),
        "latest_checks": trends.LATEST_CHECKS,
    }
    return render(request, "predictions/trends.html", context)
