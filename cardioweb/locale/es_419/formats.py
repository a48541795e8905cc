"""Spanish with a decimal point, as in Mexico and the US. Thousands keep their space, which nobody misreads."""

DECIMAL_SEPARATOR = "."
