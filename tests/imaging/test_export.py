import io
import zipfile

import highdicom
import pydicom
import pytest

from imaging.models import DicomExport
from predictions.jobs import lifecycle
from tests.files import stored
from tests.imaging import scans


def exported(client, record):
    url = client.post(f"/records/{record.pk}/dicom/").url
    lifecycle.run(DicomExport, DicomExport.objects.get().pk)
    assert b"Download (zip)" in client.get(url).content
    return zipfile.ZipFile(io.BytesIO(b"".join(client.get(f"{url}download/").streaming_content)))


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
                record.result["measurements"][f"{side}_{volume}_ml"], rel=0.001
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
    record.delete()
    assert stored() == []


@pytest.mark.parametrize("study", ["ge_SCD0000101", "siemens_series_per_slice"])
def test_the_real_studies_read_back(client, shared, study):
    record = scans.analysed(client, (shared / f"data/cine_dicom/{study}.zip").read_bytes())
    assert_contours_give_the_reported_volumes(exported(client, record), record)
