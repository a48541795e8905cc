"""An app that stands for a later release."""
