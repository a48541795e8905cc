"""The public page that compares the image-level CNNs."""
