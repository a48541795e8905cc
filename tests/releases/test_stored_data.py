"""The data folder of every release opens whole in this one."""

import os

import httpx
import pytest

from benchmarks.services import SHARED_VARIABLE
from predictions.records import kinds
from tests.releases.stored import RELEASES, files_under

GROWING = ("auth_permission", "django_content_type", "django_migrations")
# What a migration changes on purpose: the value to compare in a column's place.
COMPARED_AS = {
    ("predictions_spreadsheet", "source"): "iif(state = 'done', '', source)",  # it named a removed file
}
# Rows that a migration changes or removes on purpose. tests/accounts/test_upgrade.py checks them.
LOST_ADDRESS = "email = '' OR email LIKE '%@lost-address.invalid'"
LEFT_OUT = {
    "accounts_user": LOST_ADDRESS,
    "account_emailaddress": f"user_id IN (SELECT id FROM accounts_user WHERE {LOST_ADDRESS})",
    "accounts_token": "user_id IN (SELECT id FROM accounts_user WHERE NOT is_active)",
}


def columns_of(site):
    tables = site.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return {
        table: [name for (name,) in site.sql("SELECT name FROM pragma_table_info(?)", table)]
        for (table,) in tables
    }


def rows_of(site, table, columns):
    selected = ", ".join(COMPARED_AS.get((table, column), f'"{column}"') for column in columns)
    return set(site.sql(f"SELECT {selected} FROM {table} WHERE NOT ({LEFT_OUT.get(table, False)})"))


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_it_opens_whole_after_migration(release, tmp_path):
    site = release.unpacked(tmp_path)
    columns, files = columns_of(site), files_under(site.data / "files")
    before = {table: rows_of(site, table, names) for table, names in columns.items()}
    site.manage("migrate")
    for table, rows in before.items():
        after = rows_of(site, table, columns[table])
        assert rows <= after if table in GROWING else rows == after, table
    assert files_under(site.data / "files") == files

    with site:
        session = {"sessionid": release.facts["session"]}
        assert httpx.get(f"{site.url}/history/", cookies=session, trust_env=False).status_code == 200
        release.assert_usable(site)
    studies = {name: digest for name, digest in files.items() if name.startswith("studies/")}
    assert studies and studies.items() <= files_under(site.data / "files").items()


def test_every_kind_of_record_has_been_stored():
    stored = {record["kind"] for release in RELEASES for record in release.facts["records"].values()}
    assert stored == kinds.registered.keys()
