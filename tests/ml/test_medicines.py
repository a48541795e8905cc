import pytest

from ml.inputs.catalogue import CHOICES
from ml.medicines import _CLASSES, MedicineClass, answered_yes, classes_of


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
        ("Ácido acetilsalicílico", "", "antiplatelet"),
        ("minoxidil", "un comprimido al día", "other_blood_pressure"),
        ("Timolol colirio", "", ""),
        ("diltiazem", "uso tópico", ""),
        ("ácido acetilsalicílico y cafeína", "", ""),
        ("agujas para insulina", "", ""),
        ("nistatina", "", ""),
    ],
)
def test_a_medicine_has_the_classes_of_its_ingredients(name, dose, expected):
    assert list(classes_of(name, dose)) == expected.split()


SPANISH = {
    "statin": "atorvastatina fluvastatina lovastatina pitavastatina pravastatina rosuvastatina simvastatina",
    "other_lipid_lowering": "bempedoico bezafibrato ciprofibrato colestiramina ezetimiba fenofibrato "
    "fenofíbrico gemfibrozilo icosapento inclisirán lomitapida",
    "ace_inhibitor": "benazepril benacepril cilazapril quinapril zofenopril",
    "angiotensin_receptor_blocker": "azilsartán candesartán eprosartán irbesartán olmesartán telmisartán valsartán",
    "calcium_channel_blocker": "amlodipino cilnidipino felodipino isradipino lacidipino lercanidipino "
    "levamlodipino nicardipino nifedipina nisoldipino nitrendipino verapamilo",
    "thiazide_diuretic": "bendroflumetiazida clorotiazida clortalidona hidroclorotiazida hidroclorotiacida "
    "indapamida metolazona xipamida",
    "loop_diuretic": "bumetanida furosemida torasemida",
    "potassium_sparing_diuretic": "amilorida eplerenona espironolactona triamtereno",
    "alpha_blocker": "doxazosina prazosina terazosina",
    "other_blood_pressure": "aliskireno aliskirén aprocitentán clonidina hidralazina metildopa moxonidina rilmenidina",
    "anticoagulant": "acenocumarol apixabán dabigatrán dalteparina edoxabán enoxaparina fenprocumón "
    "rivaroxabán tinzaparina warfarina",
    "antiplatelet": "AAS acetilsalicílico aspirina dipiridamol ticlopidina",
    "diabetes": "acarbosa alogliptina canagliflozina dapagliflozina dulaglutida empagliflozina ertugliflozina "
    "exenatida glibenclamida gliburida gliclazida glimepirida glipizida insulina linagliptina liraglutida "
    "lixisenatida metformina nateglinida pioglitazona repaglinida saxagliptina semaglutida sitagliptina "
    "tirzepatida vildagliptina",
}


@pytest.mark.parametrize("kind", MedicineClass)
def test_each_name_has_its_own_class_in_english_and_in_spanish(kind):
    names = f"{_CLASSES[kind][2]} {SPANISH.get(kind, '')}".split()
    assert [name for name in names if classes_of(name, "oral") != (kind,)] == []


def test_classes_answer_the_catalogues_questions():
    assert answered_yes(classes_of("rosuvastatin")) == {"statin", "cholesterol_medication"}
    assert answered_yes(MedicineClass) <= set(CHOICES)
