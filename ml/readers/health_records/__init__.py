"""A person's dated history, from a cuff app, Apple Health or a patient portal."""
