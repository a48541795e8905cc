"""The optional questions, a few at a time, after a first result."""
