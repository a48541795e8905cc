"""Breaks a real site while people use it, then audits what they were promised."""
