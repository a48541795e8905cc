"""What sums a person up across their records."""
