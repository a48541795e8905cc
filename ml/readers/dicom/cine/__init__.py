"""From the frames of a heart MRI to its short-axis cine."""
