"""The file store, and scratch folders."""
