"""A clinician asks a patient to share, by email."""
