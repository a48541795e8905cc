"""The clinician's work list, and their page for a patient."""
