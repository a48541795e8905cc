"""Generates 12-lead ECGs, and writes them in the forms that recorders do."""

import io

import numpy as np
from pydicom import Dataset, FileMetaDataset, dcmwrite, uid

from ml.readers.exams import LEADS

CODES = dict(zip((*LEADS, "-aVR"), (1, 2, 61, 62, 63, 64, 3, 4, 5, 6, 7, 8, 65), strict=True))
# Seconds from the R wave, width, and the size in mV in I, II and V1 to V6.
WAVES = {
    "p": (-0.16, 0.022, (0.08, 0.13, 0.03, 0.04, 0.05, 0.05, 0.05, 0.05)),
    "q": (-0.026, 0.007, (-0.05, -0.06, 0.12, 0.1, 0.05, -0.02, -0.08, -0.09)),
    "r": (0, 0.011, (0.7, 1.1, 0.05, 0.45, 0.8, 1.5, 1.5, 1.15)),
    "s": (0.024, 0.011, (-0.1, -0.12, -0.9, -1.4, -0.9, -0.5, -0.25, -0.1)),
    "st": (0.19, 0.06, (0.06, 0.08, 0.04, 0.2, 0.18, 0.13, 0.09, 0.06)),
    "t": (0.26, 0.04, (0.22, 0.3, 0.02, 0.45, 0.45, 0.42, 0.35, 0.26)),
}


def heartbeats(gaps=(0.85,), *, hertz=500, seconds=10, seed=0, **sizes):
    """(12, samples) in mV. `gaps` repeat; a keyword multiplies one of WAVES, in every lead or in each of 8."""
    time = np.arange(round(seconds * hertz)) / hertz
    beats = np.cumsum([0.5, *np.resize(gaps, 4 * int(seconds + 1))])
    since = time - beats[beats < seconds + 1, None]
    leads = np.random.default_rng(seed).normal(0, 0.004, (8, len(time)))
    squeeze = min(1, np.sqrt(np.mean(gaps)))
    for name, (at, width, millivolts) in WAVES.items():
        shape = np.exp(-0.5 * ((since - at * (squeeze if abs(at) > 0.1 else 1)) / width) ** 2).sum(axis=0)
        leads += np.outer(np.multiply(millivolts, sizes.get(name, 1)), shape)
    one, two = leads[:2]
    return np.array([one, two, two - one, -(one + two) / 2, one - two / 2, two - one / 2, *leads[2:]])


def fibrillating(**options):
    return heartbeats(np.random.default_rng(1).uniform(0.45, 1.05, 30), p=0, **options)


def item(**tags):
    dataset = Dataset()
    dataset.update(tags)
    return dataset


def group(leads, names=LEADS, *, hertz=500, unit="uV", step=2.5, coded=True, order="<", **tags):
    """One multiplex group. `step` is a stored 1, in `unit`; without a unit, it is in µV but isn't stated."""
    stored = (leads * {"V": 1e-3, "mV": 1}.get(unit, 1000) / step).round().astype(f"{order}i2")
    channels = []
    for name in names:
        source = item(CodeValue=f"5.6.3-9-{CODES[name]}" if coded else "X", CodeMeaning="Kanal")
        channels.append(item(ChannelSourceSequence=[source], ChannelLabel=None if coded else name))
        if unit:
            channels[-1].ChannelSensitivity = step
            channels[-1].ChannelSensitivityUnitsSequence = [item(CodeValue=unit)]
    result = item(
        NumberOfWaveformChannels=len(leads),
        NumberOfWaveformSamples=leads.shape[1],
        SamplingFrequency=hertz,
        ChannelDefinitionSequence=channels,
        WaveformBitsAllocated=16,
        WaveformSampleInterpretation="SS",
    )
    result.add_new("WaveformData", "OW", stored.T.tobytes())
    result.update(tags)
    return result


def dicom(*groups, syntax=uid.ExplicitVRLittleEndian, **tags):
    dataset = item(
        SOPClassUID=uid.TwelveLeadECGWaveformStorage,
        SOPInstanceUID="2.25.31",
        StudyInstanceUID="2.25.30",
        Modality="ECG",
        PatientName="Example^Erika",
        PatientID="H4711",
        StudyDate="20240316",
        WaveformSequence=list(groups or [group(heartbeats())]),
    )
    dataset.update(tags)
    dataset.preamble, dataset.file_meta = bytes(128), FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    file = io.BytesIO()
    dcmwrite(file, dataset, implicit_vr=syntax.is_implicit_VR, little_endian=syntax.is_little_endian)
    return file.getvalue()


def wfdb(leads, name="r1", *, hertz=500, format="16", gain=1000, unit="mV", checksums=True, comments=""):
    """{file name: bytes} of a record."""
    stored = np.nan_to_num(leads * gain, nan=-32768).round().astype(int)
    flat = stored.T.ravel()
    if format == "212":
        a, b = (flat & 0xFFF).reshape(-1, 2).T
        data = np.column_stack([a & 255, a >> 8 | b >> 8 << 4, b & 255]).astype("u1").tobytes()
    elif format == "24":
        data = flat.astype("<i4").view("u1").reshape(-1, 4)[:, :3].tobytes()
    else:
        dtype, shift = {"61": (">i2", 0), "32": ("<i4", 0), "160": ("<u2", 32768)}.get(format, ("<i2", 0))
        data = bytes(int(format.partition("+")[2] or 0)) + (flat + shift).astype(dtype).tobytes()
    lines = [f"{name} {len(leads)} {hertz} {leads.shape[1]}"]
    for lead, row in zip(LEADS, stored, strict=False):
        first, checksum = (row[0], row.sum() % 2**16) if checksums else (0, 0)
        lines.append(f"{name}.dat {format} {gain}(0)/{unit} 16 0 {first} {checksum} 0 {lead.upper()}")
    return {f"{name}.hea": "\n".join([*lines, comments]).encode(), f"{name}.dat": data}
