"""What every kind of exam shares once it has a record."""
