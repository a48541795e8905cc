"""A study, with its contours, for another imaging system."""
