"""Spreadsheets of people, as they are really saved and typed."""
