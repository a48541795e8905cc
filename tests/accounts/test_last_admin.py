from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from accounts.last_admin import ADMIN_FLAGS
from accounts.models import User
from benchmarks.site import PASSWORD
from tests.pages import text_of


def untick(flag):
    kept = dict.fromkeys(ADMIN_FLAGS.keys() - {flag}, "on")
    return lambda client, user: client.post(f"/admin/accounts/user/{user.pk}/change/", kept)


def delete_selected(client, *users):
    action = {"action": "delete_selected", "_selected_action": [user.pk for user in users], "post": "yes"}
    return client.post("/admin/accounts/user/", action)


WAYS_OUT = {
    **{flag: untick(flag) for flag in ADMIN_FLAGS},
    "delete": lambda client, user: client.post(f"/admin/accounts/user/{user.pk}/delete/", {"post": "yes"}),
    "delete selected": delete_selected,
    "own account page": lambda client, user: client.post("/account/delete/", {"password": PASSWORD}),
}
every_way_out = pytest.mark.parametrize("leave", WAYS_OUT.values(), ids=WAYS_OUT)


def real_admins():
    return list(User.objects.filter(**ADMIN_FLAGS, is_example=False))


@every_way_out
def test_an_admin_can_leave_only_once_there_is_another(leave, make_user, client_of):
    admin = make_user("admin", **ADMIN_FLAGS)
    make_user("example", **ADMIN_FLAGS, is_example=True)
    make_user("inactive", **ADMIN_FLAGS | {"is_active": False})
    assert "left without an admin" in text_of(leave(client_of(admin), admin))
    assert real_admins() == [admin]

    successor = make_user("successor", **ADMIN_FLAGS)
    leave(client_of(admin), admin)
    assert real_admins() == [successor]


def test_all_the_admins_cannot_be_deleted_together(make_user, client_of):
    admins = [make_user(name, **ADMIN_FLAGS) for name in "ab"]
    assert "left without an admin" in text_of(delete_selected(client_of(admins[0]), *admins))
    assert len(real_admins()) == 2


@every_way_out
def test_two_admins_cannot_leave_at_once(leave, transactional_db, make_user, client_of):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite runs one transaction at a time")
    admins, start = [make_user(name, **ADMIN_FLAGS) for name in "ab"], Barrier(2)

    def race(client, admin):
        start.wait()
        try:
            leave(client, admin)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(race, [client_of(admin) for admin in admins], admins))
    assert len(real_admins()) == 1
