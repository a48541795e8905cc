"""From an upload to a record for each exam."""
