"""DICOM images and waveforms, which pydicom parses, decodes and writes.

In: `header` → `studies` → `cine/`, `ct/` or `waveforms`, with `frames` and `pixels` beneath the first two.
Out: `copies` writes what the site keeps, and `outgoing` turns that into an export.
"""
