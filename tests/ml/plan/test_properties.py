import random
import re
from dataclasses import replace

import numpy as np
import pytest

from ml.guidelines.scores import FAMILIES
from ml.inputs import findings
from ml.inputs.catalogue import CATALOGUE, CHOICES, PRIOR_DISEASES
from ml.inputs.fields import Choice
from ml.plan import suggestions, treatment
from ml.plan.columns import plan_columns
from ml.plan.facts import Standing
from ml.plan.findings import model_bands
from ml.plan.profile import Profile
from ml.plan.rules import RULES
from ml.plan.rules.risk import NOTES, RECHECKS
from ml.plan.types import Plan, Topic
from ml.tabular import risk_model
from tests.ml.plan import crowd
from tests.ml.plan.facts import plan, record

WORSE_BY = {
    "systolic_bp": (5, 60),
    "diastolic_bp": (5, 30),
    "total_cholesterol": (10, 40, 150),
    "hdl": (-5, -15),
    "ldl": (10, 90),
    "egfr": (-10, -45),
    "hba1c": (0.5, 10),
    "uacr": (20, 30_000),
    "calcium_score": (1, 250),
    "lvef": (-10,),
    "weight_kg": (30,),
}
WORSE_IF_YES = (
    *PRIOR_DISEASES,
    "diabetes",
    "diabetes_type_1",
    "diabetes_organ_damage",
    "other_artery_disease",
    "familial_hypercholesterolaemia",
    "atrial_fibrillation",
    "chest_pain_exertional",
    "short_of_breath",
    "family_history",
)
CROWD = crowd.columns(4500, seed=1)


def band_and_days(made):
    people = crowd.people(made)
    people["model_band"] = model_bands(risk_model.load(), people)
    found = plan_columns(Profile(people, FAMILIES))
    return found.band, np.array([action.days for action in found.next_action])


@pytest.fixture(scope="module")
def before():
    return band_and_days(CROWD)


@pytest.mark.parametrize(
    ("name", "worse"),
    [
        *((name, CROWD[name] + step) for name, steps in WORSE_BY.items() for step in steps),
        *((name, 1) for name in WORSE_IF_YES),
        ("smoking", CHOICES["smoking"].code("current")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_worse_value_never_lowers_the_band_or_lengthens_the_deadline(before, name, worse):
    band, days = band_and_days(CROWD | {name: worse})
    # Gaining weight is not worse for someone who is underweight.
    counts = ~(crowd.people(CROWD)["bmi"] < 22) if name == "weight_kg" else True
    wrong = np.flatnonzero(((band < before[0]) | (days > before[1])) & counts)
    assert [crowd.answers(CROWD, row) for row in wrong[:1]] == []


def history(seed):
    """A check, then a few more records over two months."""
    chance = random.Random(seed)
    records = [record("first", crowd.answers(CROWD, seed), 60)]
    for index in range(chance.randrange(1, 6)):
        days, answers = chance.randrange(1, 60), crowd.answers(CROWD, seed + 100 * index + 100)
        found = chance.choice([each for each in findings.DECLARED if isinstance(each, Choice)])
        values = {name: answers.get(name) for name in chance.sample([*WORSE_BY, "diabetes"], 4)}
        values[found.name] = chance.choice(list(found.options))
        records.append(record(str(index), values, days, entered=chance.randrange(days)))
    return records


@pytest.mark.parametrize("seed", range(40))
def test_order_does_not_matter_and_a_record_that_is_taken_out_leaves_no_trace(seed):
    *kept, last = history(seed)
    facts = [fact for each in (*kept, last) for fact in each]
    whole = plan(facts)
    assert plan(random.Random(seed).sample(facts, len(facts))) == whole
    assert plan(*kept, [replace(fact, standing=Standing.DISPUTED) for fact in last]) == plan(*kept)
    assert Plan.model_validate_json(whole.model_dump_json()) == whole


@pytest.mark.parametrize("seed", range(60))
def test_a_worse_fact_entered_later_never_lowers_the_band_or_puts_a_visit_off(seed):
    records, chance = history(seed), random.Random(seed)
    earlier = plan(*records)
    known = {name: value for fact in earlier.facts.values() for name, value in fact.entries}
    worse = {
        name: known[name] + WORSE_BY[name][0] for name in WORSE_BY if name in known and name != "weight_kg"
    }
    name = chance.choice([*worse, *WORSE_IF_YES])
    later = plan(*records, record("worse", {name: worse.get(name, "yes")}, entered=0))
    assert earlier.band is None or later.band >= earlier.band
    if earlier.next_step.key != Topic.RECHECK:
        assert later.next_step.within_days <= earlier.next_step.within_days


def test_every_rule_names_real_inputs_and_words_that_suit_its_reader():
    findings_, tips = (*RULES, *NOTES), (*suggestions.QUESTIONS, *suggestions.HABITS)
    actions = [action for rule in RULES for action in (rule.action, rule.if_old) if action]
    actions += [action for _applies, action in RECHECKS]
    assert {name for each in (*findings_, *tips) for name in each.inputs} <= CATALOGUE.keys()

    for_patients = [each.text for each in (*findings_, *actions)] + [action.detail for action in actions]
    for_patients += [words for tip in tips for words in (tip.title, tip.help)]
    drug_or_stopping = re.compile(r"statin|aspirin|anticoagul|\bmg\b|stop (taking|your)", re.IGNORECASE)
    assert list(filter(drug_or_stopping.search, for_patients)) == []

    for_clinicians = [each.clinical_text for each in (*findings_, *actions)]
    for_clinicians += [row.text for row in (*treatment.STATIN.rows, *treatment.BP_MEDICINE.rows)]
    assert list(filter(re.compile(r"\b(your?|doctor)\b", re.IGNORECASE).search, for_clinicians)) == []
    assert not any(re.search("%[^(]", words.replace("%%", "")) for words in (*for_patients, *for_clinicians))
