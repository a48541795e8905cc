"""Readings of blood pressure, pulse and weight that a person takes at home."""
