import io
import json
import zipfile

import highdicom
import nibabel
import numpy as np
import pydicom
import pypdf
import pytest
from highdicom.sr.utils import find_content_items
from pydicom.sr.codedict import codes

from imaging.models import DicomExport
from imaging.mri.standing import standing_mri
from predictions.jobs import lifecycle
from tests.files import stored
from tests.imaging import scans
from tests.imaging.test_calcium import DENSE, FAINT
from tests.imaging.test_reviews import mark, review
from tests.ml.readers.chest import calcified, series
from tests.ml.readers.recordings import dicom
from tests.ml.readers.synthetic import zipped
from tests.pages import text_of

CONCLUSION = "Mildly dilated <b>LV</b>, 5 µm & “no” scar.\r\nRepeat in a year."


def exported(client, record):
    url = client.post(f"/records/{record.pk}/dicom/").url
    lifecycle.run(DicomExport, DicomExport.objects.get().pk)
    assert b"Download (zip)" in client.get(url).content
    return zipfile.ZipFile(io.BytesIO(b"".join(client.get(f"{url}download/").streaming_content)))


def sign(clinician, record):
    """With the top slice left out at end-systole. Returns the new measurements."""
    corrections = {name: record.result["beat"][name] for name in ("ed_phase", "es_phase")}
    corrections["excluded"] = [{"slice": 0, "phase": corrections["es_phase"], "ventricle": "lv"}]
    reading = {"corrections": json.dumps(corrections), "impression": "none", "conclusion": CONCLUSION}
    assert clinician.post(f"/records/{record.pk}/mri/", reading).status_code == 302
    record.refresh_from_db()
    return standing_mri(record).result.measurements


def report_in(archive):
    return highdicom.sr.srread(archive.open("report.dcm"))


def numbers_in(report):
    """By their group, code and unit."""
    content = report.content
    groups = [*content.get_volumetric_roi_measurement_groups(), *content.get_image_measurement_groups()]
    return {
        (group.tracking_identifier, each.name.value, each.unit.value): each.value
        for group in groups
        for each in group.get_measurements()
    }


def texts_in(report, name):
    return [item.value for item in find_content_items(report, name=name, recursive=True)]


def pdf_text(client, record):
    pages = pypdf.PdfReader(io.BytesIO(client.get(f"/records/{record.pk}/pdf/").content)).pages
    return " ".join(word for page in pages for word in page.extract_text().split())


def assert_contours_give_the_reported_volumes(archive, record):
    images = {
        pydicom.dcmread(archive.open(name)).SOPInstanceUID
        for name in archive.namelist()
        if name.startswith("images/")
    }
    for name, volume in (("end-diastole", "edv"), ("end-systole", "esv")):
        seg = highdicom.seg.segread(archive.open(f"contours/{name}.dcm"))
        labels = seg.get_volume(combine_segments=True)
        measures = seg.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0]
        assert measures.SliceThickness == pytest.approx(labels.spacing[0])
        for side, label in (("rv", 1), ("lv", 3)):
            millilitres = (labels.array == label).sum() * labels.voxel_volume / 1000
            assert millilitres == pytest.approx(
                standing_mri(record).result.measurements[f"{side}_{volume}_ml"], rel=0.001
            )
        assert {uid for *_, uid in seg.get_source_image_uids()} <= images


def test_contours_read_back_to_the_same_volumes_and_nothing_names_the_patient(
    client, client_of, clinician, patient
):
    record = scans.analysed(client, scans.study_zip(PatientName="Quixote^Alonso"))
    archive = exported(client_of(clinician), record)
    assert_contours_give_the_reported_volumes(archive, record)
    assert not any(b"Quixote" in archive.read(name) for name in archive.namelist())
    assert patient.access_log.get().action == "exported"
    report = report_in(archive)
    assert (report.VerificationFlag, report.PreliminaryFlag) == ("UNVERIFIED", "PRELIMINARY")
    assert report.content.get_observer_contexts()[0].observer_type == codes.DCM.Device
    printed = pdf_text(client, record)
    assert "No clinician has signed it" in printed and "A likeness is not a diagnosis" in printed
    record.delete()
    assert stored() == []


def test_a_nifti_upload_is_offered_no_dicom_export(client, quick):
    image = nibabel.Nifti1Image(scans.heart().cine.pixels.transpose(3, 2, 0, 1), np.diag([1.5, 1.5, 10, 1]))
    page = text_of(client.get(scans.analysed(client, image.to_bytes()).get_absolute_url()))
    assert "Download as PDF" in page and "for a hospital" not in page


@pytest.mark.parametrize(
    ("exam", "has_outlines"), [(dicom, False), (scans.study_zip, True)], ids=["ECG", "MRI"]
)
def test_the_page_promises_outlines_only_for_a_kind_that_has_them(client, quick, exam, has_outlines):
    record = scans.analysed(client, exam())
    page = text_of(client.post(f"/records/{record.pk}/dicom/", follow=True))
    assert "Download for a hospital" in page and ("with its outlines" in page) == has_outlines


def test_a_signed_reading_exports_its_own_outlines_numbers_and_words(client, client_of, clinician):
    clinician.name = "Dr Zoë 王 O^Neill"
    clinician.save()
    scans.give_form(clinician.patient_shares.get().patient)
    record = scans.analysed(client, scans.study_zip())
    signed = sign(client_of(clinician), record)
    assert signed["lv_esv_ml"] < record.result["measurements"]["lv_esv_ml"] - 5
    archive = exported(client, record)
    assert_contours_give_the_reported_volumes(archive, record)
    report, contours = report_in(archive), highdicom.seg.segread(archive.open("contours/end-systole.dcm"))
    assert report.ContentTemplateSequence[0].TemplateIdentifier == "1500"
    assert (report.VerificationFlag, report.PreliminaryFlag) == ("VERIFIED", "FINAL")
    assert (
        report.VerifyingObserverSequence[0].VerifyingObserverName
        == contours.ContentCreatorName
        == "Dr Zoë 王 O Neill^"
    )
    assert texts_in(report, codes.DCM.Conclusion) == [CONCLUSION]
    numbers = numbers_in(report)
    for key, name in {
        ("LV cavity, end-diastole", "8821-1", "ml"): "lv_edv_ml",
        ("LV cavity, end-diastole", "8821-1", "ml/m2"): "lv_edv_ml_m2",
        ("LV cavity, end-systole", "8823-7", "ml"): "lv_esv_ml",
        ("LV myocardium, end-diastole", "18087-7", "g"): "lv_mass_g",
        ("LV function", "8811-2", "%"): "lv_ef_percent",
        ("RV cavity, end-systole", "8824-5", "ml"): "rv_esv_ml",
        ("RV function", "8818-7", "%"): "rv_ef_percent",
    }.items():
        assert numbers[key] == pytest.approx(signed[name], abs=0.05)
    [emptied] = report.content.get_volumetric_roi_measurement_groups(
        finding_site=codes.SCT.LeftVentricle, referenced_sop_instance_uid=contours.SOPInstanceUID
    )
    assert emptied.referenced_segment.referenced_segment_numbers == [3]
    printed = pdf_text(client, record)
    assert "Signed by Dr Zoë 王 O^Neill" in printed and " ".join(CONCLUSION.split()) in printed
    assert f"LV ejection fraction {signed['lv_ef_percent']:.0f}%" in printed


def test_an_export_made_before_or_during_a_signing_is_never_served(client, client_of, clinician, after):
    record = scans.analysed(client, scans.ct_zip())
    first = pydicom.dcmread(exported(client, record).open("images/ct-00001.dcm"))
    url = f"/records/{record.pk}/dicom/"
    mark(client_of(clinician), record, {"lad": DENSE}, "arteries")
    assert client.get(f"{url}download/").url == url and "Export it again" in text_of(client.get(url))
    client.post(url)
    after("imaging.reading.studies.save", lambda: mark(client_of(clinician), record, {}, "valve"))
    lifecycle.run(DicomExport, DicomExport.objects.get().pk)
    assert client.get(f"{url}download/").url == url
    report = report_in(exported(client, record))
    assert numbers_in(report)["Aortic valve", "112058", "{Agatston}"] == 0
    assert (report.PatientID, report.StudyInstanceUID) == (first.PatientID, first.StudyInstanceUID)


def test_a_marked_ct_exports_its_calcium_and_only_the_parts_that_were_assessed(client, client_of, clinician):
    record = scans.analysed(client, zipped(series(calcified()[:25])))
    assert client.get(f"/records/{record.pk}/pdf/").status_code == 404
    mark(
        client_of(clinician),
        record,
        {"lad": DENSE, "rca": FAINT},
        "arteries",
        conclusion="Two arteries.\n" * 200,
    )
    review(client_of(clinician), record, "disagree")
    archive = exported(client, record)
    report, contours = report_in(archive), highdicom.seg.segread(archive.open("contours/calcium.dcm"))
    scores = {name: value for (name, code, _), value in numbers_in(report).items() if code == "112058"}
    assert (scores["All four arteries"], scores["Left anterior descending"], len(scores)) == (112, 96, 5)
    assert "At least this, since the scan may miss part of the heart" in texts_in(report, codes.DCM.Comment)
    source = pydicom.dcmread(archive.open("images/ct-00017.dcm"))
    [marked] = contours.get_pixels_by_source_instance([source.SOPInstanceUID], combine_segments=True)
    assert [(marked == label).sum() for label in (1, 2)] == [4, 4] and source.pixel_array[
        marked > 0
    ].min() >= 130
    printed = pdf_text(client, record)
    dispute = "Clinician: Disagrees with this result"
    assert dispute in printed and dispute in texts_in(report, codes.DCM.Comment)
    assert "All four arteries at least 112" in printed and "Calcium CT · Patient 2" in printed


@pytest.mark.parametrize("study", ["ge_SCD0000101", "siemens_series_per_slice"])
def test_the_real_studies_read_back(client, shared, study):
    record = scans.analysed(client, (shared / f"data/cine_dicom/{study}.zip").read_bytes())
    archive = exported(client, record)
    assert_contours_give_the_reported_volumes(archive, record)
    [segment] = report_in(archive).content.get_image_measurement_groups(
        finding_site=codes.SCT.LeftVentricleMidInferiorSegment
    )
    assert [each.value for each in segment.get_measurements()] == list(
        record.result["bullseye"]["walls"][9].values()
    )
