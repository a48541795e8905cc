"""The history: its kinds, access, reviews and download."""
