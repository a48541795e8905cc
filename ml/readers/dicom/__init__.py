"""DICOM images and waveforms."""
