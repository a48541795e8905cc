"""The data folder of every release opens whole in this one."""

import json
import os
import tomllib

import httpx
import pytest

from benchmarks.services import SHARED_VARIABLE
from benchmarks.site import ROOT
from predictions.records import kinds
from tests.releases.stored import OF_0_1_0, RELEASES, files_under

GROWING = ("auth_permission", "django_content_type", "django_migrations")
# What a migration of 0.1.0's rows changes on purpose: the value to compare in a column's place.
COMPARED_AS = {
    ("predictions_spreadsheet", "source"): "iif(state = 'done', '', source)",  # it named a removed file
    # A CT's markings hold its scores. test_stored_checks.py checks the rest.
    ("predictions_record", "inputs"): "json_remove(inputs, '$.scores', '$.carried')",
    ("predictions_record", "result"): (
        "iif(kind = 'form', json_remove(result, '$.reasons', '$.flags', '$.advice', '$.model_band', '$.derived.ldl'), result)"
    ),
    # The work list's columns, which a test below checks.
    ("predictions_record", "reviewed_at"): "NULL",
    ("accounts_share", "priority"): "NULL",
    ("accounts_share", "awaiting"): "NULL",
}
# Rows that a migration changes or removes on purpose. tests/accounts/test_upgrade.py checks them.
LOST_ADDRESS = "email = '' OR email LIKE '%@lost-address.invalid'"
LEFT_OUT = {
    "accounts_user": LOST_ADDRESS,
    "account_emailaddress": f"user_id IN (SELECT id FROM accounts_user WHERE {LOST_ADDRESS})",
    "accounts_token": "user_id IN (SELECT id FROM accounts_user WHERE NOT is_active)",
    # The next test checks these.
    "predictions_record": "kind = 'upload' OR state = 'unconfirmed' OR result LIKE '{\"doubts\"%'",
    "imaging_upload": "TRUE",
}


def columns_of(site):
    tables = site.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return {
        table: [name for (name,) in site.sql("SELECT name FROM pragma_table_info(?)", table)]
        for (table,) in tables
    }


def rows_of(release, site, table, columns):
    compared_as, left_out = (COMPARED_AS, LEFT_OUT) if release in OF_0_1_0 else ({}, {})
    selected = ", ".join(compared_as.get((table, column), f'"{column}"') for column in columns)
    return set(site.sql(f"SELECT {selected} FROM {table} WHERE NOT ({left_out.get(table, False)})"))


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_it_opens_whole_after_migration(release, tmp_path):
    site = release.unpacked(tmp_path)
    columns, files = columns_of(site), files_under(site.data / "files")
    before = {table: rows_of(release, site, table, names) for table, names in columns.items()}
    site.manage("migrate")
    for table, rows in before.items():
        after = rows_of(release, site, table, columns[table])
        assert rows <= after if table in GROWING else rows == after, table
    assert files_under(site.data / "files") == files

    with site:
        session = {"sessionid": release.facts["session"]}
        assert httpx.get(f"{site.url}/history/", cookies=session, trust_env=False).status_code == 200
        release.assert_usable(site)
    studies = {name: digest for name, digest in files.items() if name.startswith("studies/")}
    assert studies and studies.items() <= files_under(site.data / "files").items()


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
def test_uploads_leave_the_history_and_doubts_become_a_state(db, tmp_path):
    release = next(each for each in RELEASES if str(each) == "0.1.0-final")
    job = "id, patient_id, entered_by_name, state, message, created_at"
    earlier = release.unpacked(tmp_path / "earlier")
    uploads = set(earlier.sql(f"SELECT {job} FROM predictions_record WHERE kind = 'upload'"))
    ((doubted,),) = earlier.sql("SELECT id FROM predictions_record WHERE result LIKE '%doubts%'")
    raw = "SELECT id, file_sizes, size FROM imaging_upload WHERE size > 0"

    site = release.migrated(tmp_path / "now")
    assert (
        len(uploads) == 3
        and set(site.sql(f"SELECT {job} FROM imaging_upload WHERE state != 'receiving'")) == uploads
    )
    assert set(site.sql(raw)) == set(earlier.sql(raw))
    assert not site.sql("SELECT id FROM predictions_record WHERE kind = 'upload'")
    senders = (
        "SELECT email FROM imaging_upload JOIN accounts_user u ON u.id = sender_id WHERE state = 'refused'"
    )
    assert sorted(site.sql(senders)) == [(release.facts["clinician"],), (release.facts["patient"],)]
    ((state, inputs, result),) = site.sql(
        "SELECT state, inputs, result FROM predictions_record WHERE id = ?", doubted
    )
    assert (state, json.loads(inputs)["doubts"], result) == ("unconfirmed", {"sex": "female"}, "{}")


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", OF_0_1_0, ids=str)
def test_records_learn_who_entered_them(db, release, tmp_path):
    authors = release.migrated(tmp_path).sql(
        "SELECT DISTINCT entered_by_name != '', email"
        " FROM predictions_record LEFT JOIN accounts_user u ON u.id = entered_by_id"
    )
    assert set(authors) == {(False, None), (True, release.facts["clinician"])}


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", OF_0_1_0, ids=str)
def test_what_awaited_review_still_does_and_reviews_get_their_versions(release, tmp_path):
    site = release.unpacked(tmp_path)
    unreviewed = """SELECT s.id, (
        SELECT COUNT(*) FROM predictions_record r WHERE r.patient_id = s.patient_id AND corrected_by_id IS NULL
        AND reviewed_at IS NULL AND (state = 'done' OR band IS NOT NULL) AND kind != 'upload' AND entered_by_name != u.name
    ) FROM accounts_share s JOIN accounts_user u ON u.id = s.clinician_id"""
    awaiting = dict(site.sql(unreviewed))
    site.manage("migrate")
    assert dict(site.sql("SELECT id, awaiting FROM accounts_share")) == awaiting and any(awaiting.values())
    marked = "SELECT version - COUNT(*) FROM predictions_record r JOIN imaging_marking ON record_id = r.id GROUP BY r.id"
    assert site.sql(marked) == [(1,)]
    verdicts = (
        "SELECT v.version = r.version FROM predictions_review v JOIN predictions_record r ON r.id = record_id"
    )
    assert set(site.sql(verdicts)) == {(True,)}


def test_every_kind_of_record_has_been_stored_by_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if version not in map(str, RELEASES):
        pytest.skip(f"{version} has not been released")
    stored = {record["kind"] for release in RELEASES for record in release.facts["records"].values()}
    assert kinds.registered.keys() <= stored, "raise the version, and add the new kind to invented_site.py"
