"""Imports from other systems, and exports to them."""
