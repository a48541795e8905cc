"""FHIR R4: a history out, and a patient portal's readings in."""
