"""The list of medicines that a person takes, or has taken."""
