"""Home readings and the list of medicines, in the plan."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from ml.band import Band
from ml.plan.facts import BLOOD_PRESSURE, HOME_READING, BloodPressure, Fact
from ml.plan.listed_medicines import STOPPED, TAKEN
from ml.plan.types import Topic, Verdict
from ml.wording import render
from tests.ml.plan.facts import ago, check, plan, record, said, target


def reading(systolic, diastolic, days_ago=0, hour=10, entered=None):
    at = ago(days_ago, hour)
    entered_at = at if entered is None else ago(entered, 23)
    return [Fact(HOME_READING, BloodPressure(systolic, diastolic), at, entered_at, "diary")]


def days(systolic, diastolic, first=7, last=1, **when):
    moments = ((day, hour) for day in range(first, last - 1, -1) for hour in (7, 8, 19, 20))
    return [fact for moment in moments for fact in reading(systolic, diastolic, *moment, **when)]


def outcome(made):
    return made.band, [(step.key, step.due) for step in made.steps], made.facts[BLOOD_PRESSURE].value


@pytest.mark.parametrize(
    ("country", "pressure", "band", "allowed_days"),
    [
        ("US", (129, 79), Band.LOW, 365),
        ("US", (130, 79), Band.BORDERLINE, 90),
        ("US", (135, 79), Band.BORDERLINE, 30),
        ("DE", (134, 84), Band.LOW, 365),
        ("DE", (134, 85), Band.BORDERLINE, 30),
        ("DE", (149, 94), Band.BORDERLINE, 30),
        ("DE", (150, 80), Band.RAISED, 14),
        ("DE", (140, 95), Band.RAISED, 14),
        ("DE", (170, 110), Band.HIGH, 3),
    ],
)
def test_an_average_is_judged_by_home_limits(country, pressure, band, allowed_days):
    made = plan(check(30, country=country), days(*pressure))
    assert (made.band, made.next_step.allowed_days, made.home_average.value) == (band, allowed_days, pressure)


def test_an_average_is_labelled_wherever_it_stands_in():
    made = plan(check(30, country="DE"), days(137, 86))
    assert "average blood pressure at home" in said(*made.reasons) and "140" not in said(*made.reasons)
    assert "home average" in render(target(made, BLOOD_PRESSURE).label)
    assert made.bp_medicine.verdict == Verdict.RECOMMENDED
    assert "home average" in " ".join(map(render, made.bp_medicine.notes))
    scored = [score.estimate for score in made.scores.values() if score.estimate.value]
    assert scored and all("home average" in " ".join(map(render, each.remarks)) for each in scored)


def test_the_looser_target_has_its_home_limit():
    assert target(plan(check(30, country="DE", age=86), days(137, 80)), BLOOD_PRESSURE).goal == (135, 85)


def test_only_the_latest_week_is_averaged_and_a_weekly_habit_counts_too():
    assert plan(days(160, 100, 20, 8), days(124, 76)).home_average.value == (124, 76)
    assert plan(*(reading(150, 90, 7 * week) for week in range(6))).home_average.value == (150, 90)
    assert plan(*(reading(150, 90, 60 * turn) for turn in range(6))).home_average is None


@pytest.mark.parametrize("pressure", [(95, 60), (139, 88), (179, 109)])
def test_one_ordinary_reading_overturns_neither_a_clinic_reading_nor_a_closed_step(pressure):
    history = [days(120, 75, 12, 6), check(5, systolic_bp=165, diastolic_bp=95)]
    assert outcome(plan(*history, reading(*pressure))) == outcome(plan(*history))
    history, closed = [check(30), days(155, 96)], {Topic.BLOOD_PRESSURE: ago(1, 22)}
    assert outcome(plan(*history, reading(*pressure), closed=closed)) == outcome(
        plan(*history, closed=closed)
    )


def test_a_later_clinic_reading_takes_the_label_off():
    made = plan(days(137, 86, 12, 6), check(5, country="DE", systolic_bp=137, diastolic_bp=86))
    assert made.home_average is None and made.band == Band.LOW


def test_measuring_every_day_never_puts_the_visit_off():
    step = plan(check(60), days(142, 88, 40, 0)).next_step
    assert step.is_overdue and step.due == ago(38).date() + timedelta(30)


@pytest.mark.parametrize(
    ("facts", "pregnant", "is_emergency"),
    [
        (reading(180, 90), "no", False),
        (reading(150, 120), "no", False),
        (reading(78, 50), "no", False),
        (reading(141, 80), "yes", False),
        (reading(160, 90), "yes", True),
        (reading(135, 110), "yes", True),
        (record("diary", {"home_pulse": 39}, hour=10), "no", False),
        (record("diary", {"home_pulse": 121}, hour=10), "no", False),
    ],
)
def test_one_dangerous_reading_is_for_today_unless_it_is_old(facts, pregnant, is_emergency):
    step = plan(check(30, pregnant=pregnant), days(118, 72, 20), facts).next_step
    assert (step.within_days, step.is_emergency) == (0, is_emergency)
    old = plan(check(30, pregnant=pregnant), [replace(fact, at=ago(9)) for fact in facts]).next_step
    assert not old.is_emergency and "now" not in render(old.action).split()
    assert old.within_days == (0 if pregnant == "yes" else 7)


def test_an_old_average_never_says_now_and_a_better_reading_settles_a_dangerous_one():
    assert plan(days(190, 121, 300, 290, entered=0)).next_step.within_days == 3
    assert plan(check(30), reading(190, 100), reading(128, 78, hour=11)).next_step.key == Topic.RECHECK
    assert plan(reading(190, 100, 9), check(3)).next_step.key == Topic.RECHECK


@pytest.mark.parametrize("seed", range(25))
def test_order_does_not_matter_and_higher_readings_never_give_a_milder_plan(seed):
    chance = random.Random(seed)
    person = check(chance.randrange(40), country=chance.choice(["US", "DE"]), age=chance.randrange(30, 88))
    level, moments = chance.randrange(105, 170), chance.sample(range(24 * 30), chance.randrange(1, 40))
    taken = [(level + chance.randrange(20), chance.randrange(60, 100), *divmod(each, 24)) for each in moments]
    facts = [fact for each in taken for fact in reading(*each)]
    made = plan(person, facts)
    assert plan(chance.sample(facts, len(facts)), person) == made
    higher = plan(person, *(reading(top + 12, bottom + 6, *when) for top, bottom, *when in taken))
    assert higher.band is None if made.band is None else higher.band >= made.band
    assert higher.next_step.allowed_days <= made.next_step.allowed_days


def listed(name, question, days_ago):
    return [Fact(name, question, ago(days_ago), ago(days_ago), f"{name} {days_ago}")]


@pytest.mark.parametrize(
    ("medicines", "answer"),
    [
        ([listed(TAKEN, "statin", 9), listed(STOPPED, "statin", 1)], "yes"),
        ([listed(STOPPED, "statin", 1)], "no"),
        ([listed(STOPPED, "statin", 900)], "yes"),
    ],
)
def test_a_stop_answers_no_only_if_it_is_news_and_no_other_medicine_says_yes(medicines, answer):
    assert plan(check(5, statin="yes"), *medicines).facts["statin"].value == answer
