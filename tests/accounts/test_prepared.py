from datetime import timedelta

from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts import prepared
from accounts.models import User


def joined_since(name, when):
    return User.objects.filter(name=name, date_joined__gte=when).order_by("date_joined")


NAMES = ["Ann", "O'Neil %s", "Łucja", ""]
quickly = prepared.first_of(joined_since)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.sampled_from([*NAMES, "Nobody"]), st.integers(-1, 9))
def test_it_finds_what_the_orm_finds(db, name, days):
    if not User.objects.exists():
        for number, each in enumerate(NAMES * 2):
            joined = timezone.now() - timedelta(days=number)
            User.objects.create(email=f"{number}@example.org", name=each, date_joined=joined)
    when = timezone.now() - timedelta(days=days, hours=1)
    found = [
        user and vars(user) | {"_state": 0}
        for user in (quickly(name, when), joined_since(name, when).first())
    ]
    assert found[0] == found[1]


def test_an_update_changes_only_a_row_that_still_matches(patient, clinician):
    now = timezone.now()
    assert not prepared.update(User, {"id": patient.pk, "name": "Other"}, consented_at=now)
    assert prepared.update(User, {"id": patient.pk, "name": "Patient"}, consented_at=now)
    assert dict(User.objects.values_list("name", "consented_at")) == {"Patient": now, "Clinician": None}
