"""Emails and calendar events that say only that something is waiting. They hold no health data."""
