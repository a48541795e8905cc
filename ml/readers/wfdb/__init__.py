"""WFDB recordings."""
