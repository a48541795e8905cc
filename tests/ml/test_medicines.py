import pytest

from ml.inputs.catalogue import CHOICES
from ml.medicines import MedicineClass, answered_yes, classes_of


@pytest.mark.parametrize(
    ("name", "dose", "expected"),
    [
        ("ATORVASTATIN CALCIUM 40MG", "", "statin"),
        ("ezetimibe/simvastatin", "", "other_lipid_lowering statin"),
        ("Losartán potásico", "", "angiotensin_receptor_blocker"),
        ("Enalapril Maleate 10 MG / Hydrochlorothiazide", "", "ace_inhibitor thiazide_diuretic"),
        ("Amlodipin", "hold if pressure drops", "calcium_channel_blocker"),
        ("timolol 10 mg tablet", "", "beta_blocker"),
        ("Warfarin sodium", "do not take with aspirin", "anticoagulant"),
        ("sitagliptin-metformin", "", "diabetes"),
        ("nystatin", "", ""),
        ("imipenem/cilastatin", "", ""),
        ("timolol eye drops", "", ""),
        ("Timolol 0.5%", "", ""),
        ("diltiazem", "apply the cream twice a day", ""),
        ("acetaminophen/aspirin/caffeine", "", ""),
        ("insulin pen needles", "", ""),
    ],
)
def test_a_medicine_has_the_classes_of_its_ingredients(name, dose, expected):
    assert list(classes_of(name, dose)) == expected.split()


def test_classes_answer_the_catalogues_questions():
    assert answered_yes(classes_of("rosuvastatin")) == {"statin", "cholesterol_medication"}
    assert answered_yes(MedicineClass) <= set(CHOICES)
