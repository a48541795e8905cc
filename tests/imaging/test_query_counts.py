import random

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import middleware, tokens
from benchmarks.addresses import pages, unlisted_routes
from benchmarks.crowd import Crowd


def test_no_page_makes_more_queries_as_the_site_fills(db, quick, client_of, monkeypatch):
    monkeypatch.setattr(middleware, "SESSION_RENEWAL_SECONDS", 0)  # so that every page saves its session
    monkeypatch.setattr("benchmarks.crowd.DIFFERENT_PATIENTS", 2)
    crowd = Crowd.start(random.Random(0), checks=2)
    clients = {"visitor": Client()}
    for role in ("patient", "clinician", "admin"):
        user = getattr(crowd, role)
        clients[role] = client_of(user)
        clients[role].defaults["HTTP_AUTHORIZATION"] = f"Bearer {tokens.issue(user, 'count')}"
        clients[role].get("/api/records")  # a token's first use of the day is noted

    def counts():
        found = {}
        for role, paths in pages(crowd).items():
            for label, path in paths.items():
                with CaptureQueriesContext(connection) as queries:
                    assert clients[role].get(path).status_code == 200, path
                found[role, label] = len(queries)
        return found

    crowd.grow(patients=4, results=60, history=40)
    assert unlisted_routes(crowd) == set()
    few = counts()
    crowd.grow(patients=40, results=400, history=150)
    many = counts()
    # An empty list needs no query for its rows, and a page of entries may hold other kinds than before.
    assert {page: (few[page], many[page]) for page in few.keys() & many if many[page] > few[page] + 3} == {}
    # The busiest is a clinician's page of one patient, with three lists of records. Saving the session takes three.
    assert {page: count for page, count in many.items() if count > 28} == {}
