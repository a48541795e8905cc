"""A result without an account, and the way from it into a history."""
