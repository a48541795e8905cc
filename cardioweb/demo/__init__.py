"""The example accounts. Their inputs are invented, and every result is computed as anyone's is."""
