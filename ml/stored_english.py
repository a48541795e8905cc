"""Today's words for what is stored as plain English: 0.1.0's refusals and warnings, and a range's source."""

import re
from functools import cache

from ml.wording import Message, message, sentences
from ml.wording import gettext_noop as _

# As it is stored, and as it is said. A named gap is carried over, and "…" stands for what is dropped.
# A sentence that is not here has not changed.
REWORDED: dict[str, str] = {
    "A file has a far larger header than any scan does.": _(
        "A file holds far more details than any scan does."
    ),
    "A compressed image could not be decoded, and is probably damaged.": _(
        "An image could not be opened, and is probably damaged."
    ),
    "Ask the clinic for the ECG as a DICOM file.": _(
        "Ask the clinic for the ECG as a PDF, saved straight from its ECG machine."
    ),
    "Ask the clinic for the recording itself, as a DICOM waveform.": _(
        "Ask the clinic for the PDF that the recorder made, or for the recording itself."
    ),
    "Ask the hospital for the complete study, with its short-axis cine stack.": _(
        "Ask the hospital for the whole heart MRI, with the images that its staff call the “short-axis cine”."
    ),
    "Ask the hospital for the original DICOM images of the exam.": _(
        "Ask the hospital for a new disc or download, with the original images of the exam."
    ),
    "Ask the hospital for the original images in uncompressed DICOM.": _(
        "Ask the hospital for a new disc or download, with the original images uncompressed."
    ),
    "DICOMDIR is only the disc's table of contents.": _("This file is only the disc's table of contents."),
    "No heart could be found in these images as a short-axis cine shows it.": _(
        "No heart could be found in these images."
    ),
    "Some pixels in the scan are not numbers.": _("Parts of the images are damaged."),
    "The ECG has gaps in every lead.": _("Every lead of the ECG has gaps."),
    "The ECG has gaps in lead… %(leads)s.": _("These leads have gaps: %(leads)s."),
    "The ECG is flat in every lead, ….": _("Every lead of the ECG is flat, for part or all of the time."),
    "The ECG is flat in lead… %(leads)s, for part ….": _(
        "These leads are flat for part or all of the time, as when a sticker comes loose: %(leads)s."
    ),
    "The ECG is too noisy in every lead.": _("Every lead of the ECG is too noisy."),
    "The ECG is too noisy in lead… %(leads)s.": _("These leads are too noisy: %(leads)s."),
    "The ECG is larger than %(megabytes)s MB, as a recording over hours is.": _(
        "The ECG is larger than %(megabytes)s MB, as a recording over hours is."
    ),
    "The ECG is missing lead… %(leads)s.": _("These leads are missing from the ECG: %(leads)s."),
    "The ECG is stored in a WFDB format ….": _("The ECG is saved in a way that we can't read."),
    "The ECG is too short: it lasts %(seconds)s seconds, and we need %(least)s.": _(
        "The ECG is too short: it lasts %(seconds)s seconds, and we need %(least)s."
    ),
    "The ECG states %(hertz)s samples a second, and we read from %(least)s to %(most)s.": _(
        "The ECG states %(hertz)s samples a second, and we read from %(least)s to %(most)s."
    ),
    "The ECG's beats measure %(millivolts)s mV, so its units or gain must be wrong.": _(
        "The ECG's beats measure %(millivolts)s mV, so its scale must be wrong."
    ),
    "The ECG's header (.hea) is damaged, or doesn't name every lead.": _(
        "The ECG is damaged, or doesn't name every lead."
    ),
    "The ECG's samples are stored in a form that we can't read.": _(
        "The ECG is saved in a way that we can't read."
    ),
    "The ECG's signal file is missing, cut short or from another recording.": _(
        "The file with the ECG's traces is missing, cut short or from another recording."
    ),
    "The frames all show the same phase of the heartbeat.": _(
        "The images show a single moment of the heartbeat, not the heart moving."
    ),
    "The heart could not be traced reliably in this scan: ….": _(
        "The heart could not be traced reliably in this scan."
    ),
    "The images are 8-bit big endian, which we can't read.": _(
        "The images are saved in a way that we can't read."
    ),
    "The images are compressed as …, which we can't read.": _(
        "The images are saved in a way that we can't read."
    ),
    "The images don't state their position and pixel size, so nothing can be measured.": _(
        "The images don't say where they lie or how large they are, so nothing can be measured."
    ),
    "The images have … bits a pixel, which we can't read.": _(
        "The images are saved in a way that we can't read."
    ),
    "The images show a single phase of the heartbeat, not the heart moving.": _(
        "The images show a single moment of the heartbeat, not the heart moving."
    ),
    "The NIfTI file is damaged or cut short.": _("The scan is damaged or cut short."),
    "The NIfTI file is not a grey 4-D image.": _("The file is not a grey, moving scan of several slices."),
    "The pixel size or slice spacing recorded in the scan ….": _(
        "The scan states a scale that can't be right for a heart MRI, so nothing can be measured."
    ),
    "The recording has no channel that is named as one of the 12 ECG leads.": _(
        "The recording has no trace that is named as one of the 12 ECG leads."
    ),
    "The scan declares images of %(columns)s × %(rows)s pixels, and we read up to %(most)s a side.": _(
        "The scan declares images of %(columns)s × %(rows)s pixels, and we read up to %(most)s a side."
    ),
    "The scan declares more than %(most)s million pixels, far more than a heart scan has.": _(
        "The scan declares more than %(most)s million pixels, far more than a heart scan has."
    ),
    "The scan shows the heart at a single phase ….": _(
        "The scan shows the heart at a single moment or over part of a beat, and we need a whole heartbeat."
    ),
    "The scan states pixels of ….": _(
        "The scan states a scale that can't be right for a heart MRI, so nothing can be measured."
    ),
    "The short-axis cine has only a single slice or two, ….": _(
        "The scan has only a single slice or two, and we need slices through the whole heart."
    ),
    "The slices cover only part of the heart (…), so its volumes would be wrong.": _(
        "The slices cover only part of the heart, so its volumes would be wrong."
    ),
    "The upload declares more than %(most)s images.": _("The upload declares more than %(most)s images."),
    "The upload has zips within zips more than %(depth)s deep.": _(
        "The upload has zips within zips more than %(depth)s deep."
    ),
    "The upload holds more than %(most)s exams.": _("The upload holds more than %(most)s exams."),
    "The upload holds more than %(most)s files.": _("The upload holds more than %(most)s files."),
    "The upload holds no DICOM or NIfTI scan ….": _(
        "The upload holds no scan and no ECG, only text, pictures or other files."
    ),
    "The upload is larger than %(gigabytes)s GB.": _("The upload is larger than %(gigabytes)s GB."),
    "The upload is … archive, which we can't open.": _("The upload is packed in a way that we can't open."),
    "The upload unpacks to far more header data than a scan has.": _(
        "The upload holds far more details than any scan does."
    ),
    "The upload unpacks to more than %(gigabytes)s GB.": _(
        "The upload unpacks to more than %(gigabytes)s GB."
    ),
    "The zip is compressed with …, which we can't open.": _("The zip is packed in a way that we can't open."),
    "This CT scan covers only %(mm)s mm, which is too little of the heart to be scored.": _(
        "This CT scan covers only %(mm)s mm, which is too little of the heart to be scored."
    ),
    "This CT scan states a pixel size that can't be right for a calcium score.": _(
        "This CT scan states a scale that can't be right for a calcium score."
    ),
    "This CT scan's values are not those of a body in Hounsfield units.": _(
        "This CT scan's shades of grey are not those of a body."
    ),
    "This exam is an ultrasound scan.": _("This exam is an ultrasound scan."),
    "This is a picture or PDF of an ECG, which we can't measure.": _(
        "This is a picture or PDF of an ECG, with no traces."
    ),
    "This MRI has no short-axis cine, ….": _(
        "This MRI has none of the moving slices across the heart that we measure."
    ),
    "Too many images are missing from the short-axis cine.": _("Too many images are missing from the scan."),
    "Too many slices are missing from the short-axis cine to measure the heart.": _(
        "Too many slices are missing from the scan to measure the heart."
    ),
    "Upload a heart MRI, a calcium CT or a 12-lead ECG.": _(
        "Upload an echocardiogram, a heart MRI, a calcium CT or an ECG."
    ),
    "Upload a whole heart MRI exam.": _(
        "Ask the hospital for the whole heart MRI, with the images that its staff call the “short-axis cine”."
    ),
    "Upload only the heart scan.": _("Upload only the heart exam, as the hospital gave it to you."),
    "Upload the cine as x, y, slice and time.": _(
        "Ask the hospital for a new disc or download, with the original images of the exam."
    ),
    "Upload the hospital's original files.": _(
        "Ask the hospital for a new disc or download, with the original images of the exam."
    ),
    "Upload the original images.": _(
        "Ask the hospital for a new disc or download, with the original images of the exam."
    ),
    "Upload the record's header (.hea) and its signal file (.dat or .mat) together.": _(
        "Upload both of its files together: one ends in .hea, and the other in .dat or .mat."
    ),
    "Upload the scan again.": _("Add them again."),
    "Upload the whole series.": _("Upload the whole exam, with every folder that the hospital gave you."),
    "We can't tell which signal file belongs to the ECG's header.": _(
        "We can't tell which files belong to this ECG."
    ),
    "%(label)s is outside the range that the model has seen: %(low)s to %(high)s %(unit)s.": _(
        "%(label)s is outside the range that the model has seen: %(low)s to %(high)s %(unit)s."
    ),
    # A model that could not be used
    "This site has switched the %(name)s model off.": _("This site has switched the %(name)s model off."),
    "The %(name)s model is not installed.": _("The %(name)s model is not installed."),
    "The %(name)s model failed its self-check, ….": _(
        "The %(name)s model failed its self-check, so it was not used."
    ),
    "The %(name)s model's files are damaged, ….": _(
        "The %(name)s model's files are damaged, so it was not used."
    ),
    # Warnings
    "A slice is missing from the stack, so the volumes are estimated across the gap.": _(
        "A slice is missing, so the volumes are estimated across the gap."
    ),
    "The ECG's signal doesn't match the checksum in its header, ….": _(
        "The ECG's traces fail the check that was saved with them, so they may have been changed or damaged."
    ),
    "The exam holds more than one short-axis stack. The latest full one was used.": _(
        "The exam holds more than one set of slices across the heart. The latest full one was used."
    ),
    "The images were saved with lossy compression, ….": _(
        "The images were saved in a way that loses some detail, which can shift the measurements slightly."
    ),
    "The scan covers less than 9 cm, so it may miss part of the heart's arteries.": _(
        "The scan covers less than 9 cm, so it may miss part of the heart's arteries."
    ),
    "The slices lie at an unusual angle, and were taken as short-axis ….": _(
        "The slices lie at an unusual angle. Their labels say that they cut across the heart, so we took them as such."
    ),
    "The slices may start just below the heart's base, so the volumes may be low.": _(
        "The slices may start just below the heart's base, so the volumes may be low."
    ),
    # Sources
    "Healthy men aged %(ages)s, in …": _(
        "Healthy men aged %(ages)s, in the Healthy Hearts Consortium 2024 (doi:10.1016/j.jcmg.2024.01.009): 95%% limits across ethnic groups, with the papillary muscles counted as blood"
    ),
    "Healthy women aged %(ages)s, in …": _(
        "Healthy women aged %(ages)s, in the Healthy Hearts Consortium 2024 (doi:10.1016/j.jcmg.2024.01.009): 95%% limits across ethnic groups, with the papillary muscles counted as blood"
    ),
    "Healthy men and women aged %(ages)s, in …": _(
        "Healthy men and women aged %(ages)s, in the Healthy Hearts Consortium 2024 (doi:10.1016/j.jcmg.2024.01.009): 95%% limits across ethnic groups, with the papillary muscles counted as blood"
    ),
    "Petersen et al. 2017 …": _(
        "Petersen et al. 2017 (doi:10.1186/s12968-017-0327-9): mean ± 2 SD of healthy adults aged 45–74"
    ),
    "Kawel-Boehm et al. 2020 …": _(
        "Kawel-Boehm et al. 2020 (doi:10.1186/s12968-020-00683-3), which traces the papillary muscles as wall, so its volumes run slightly below ours"
    ),
}
WITHIN_A_SENTENCE = r"(?:(?!\. [A-Z]).)*?"
BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


def in_todays_words(stored: str) -> Message:
    if whole := _reworded(stored):
        return whole
    return sentences(*(_reworded(each) or each for each in BETWEEN_SENTENCES.split(stored)))


def _reworded(stored: str) -> Message | None:
    for pattern, said in _patterns():
        if match := pattern.fullmatch(stored):
            gaps = match.groupdict()
            if "leads" in gaps:
                gaps["leads"] = gaps["leads"].replace(" and ", ", ")
            return message(said, **gaps)
    return None


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    def compiled(stored: str) -> re.Pattern[str]:
        pattern = re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>…)", re.escape(stored))
        return re.compile(pattern.replace("…", WITHIN_A_SENTENCE))

    return [(compiled(stored), said) for stored, said in REWORDED.items()]
