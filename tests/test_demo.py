import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from accounts.models import User
from ml.band import Band
from predictions.models import Record, State
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from tests.pages import text_of


def test_it_makes_all_three_roles_with_a_real_year_and_can_run_again(client, patient):
    printed = io.StringIO()
    for _ in range(2):
        call_command("demo", stdout=printed)
    lines = [line.split() for line in printed.getvalue().splitlines()]
    assert len({password for *_, password in lines}) == len(lines)
    assert [role for role, *_ in lines] == ["admin", "clinician", *["patient"] * 5] * 2
    assert set(Record.objects.values_list("state", flat=True)) == {State.DONE}
    assert User.objects.count() == len(lines) // 2 + 1

    alex = User.objects.get(email="alex@demo.invalid")
    assert_his_year_is_told(alex)
    password = {email: password for _, email, password in lines}[alex.email]
    home = client.post("/accounts/login/", {"login": alex.email, "password": password}, follow=True)
    assert "This is an example account" in text_of(home)
    assert "Started atorvastatin" in text_of(client.get("/trends/"))

    call_command("demo", "--remove")
    assert list(User.objects.all()) == [patient] and not Record.objects.exists()


def assert_his_year_is_told(alex):
    history, facts, plan = Record.objects.history_of(alex), facts_of(alex.pk).order_by("at"), plan_of(alex.pk)
    kinds = {"form", "diary", "document", "medicine", "import", "single_lead_ecg"}
    assert {record.kind for record in history} == kinds
    assert timezone.now() - history.last().created_at > timedelta(days=360)
    assert not facts.filter(entered_at__date=timezone.localdate()).exists()
    assert [fact.number for fact in facts.filter(name="ldl", is_repeated=False)] == [172, 107, 89]
    assert (history.filter(kind="form").last().band, plan.band) == (Band.RAISED, Band.BORDERLINE)
    assert {"blood_pressure", "ldl"} <= {target.key for target in plan.targets if target.is_met}
    assert not plan.next_step.is_overdue


def test_a_deployed_site_refuses_them(settings):
    settings.DEPLOYED = True
    with pytest.raises(CommandError, match="deployed"):
        call_command("demo")
