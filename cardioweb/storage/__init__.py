"""The two kinds of file store."""
