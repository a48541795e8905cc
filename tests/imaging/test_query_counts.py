import random

from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import middleware, tokens
from benchmarks.addresses import pages
from benchmarks.crowd import Crowd


def test_no_page_makes_more_queries_as_the_site_fills(db, quick, client_of, monkeypatch):
    monkeypatch.setattr(middleware, "SESSION_RENEWAL_SECONDS", 0)  # so that every page saves its session
    crowd = Crowd(random.Random(0), checks=2)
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

    crowd.grow(patients=8, results=20, history=7)
    few = counts()
    crowd.grow(patients=120, results=400, history=70)
    # An empty list needs no query for its rows, and one record may have a review where another has none.
    assert {page: (few[page], count) for page, count in counts().items() if count > few[page] + 1} == {}
    # A clinician's one screen is five pages in one: the plan, what is new, the timeline, the diary and the trends.
    limits = {page: 27 if page[1].startswith("A patient") else 17 for page in few}
    limits["patient", "Home"] += 1  # a guided week
    assert {page: count for page, count in few.items() if count > limits[page]} == {}
