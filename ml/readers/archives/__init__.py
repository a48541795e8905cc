"""Folders and zips."""
