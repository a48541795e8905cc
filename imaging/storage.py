"""The two areas of the file store in which scans lie."""

UPLOADS = "uploads"
STUDIES = "studies"
