"""PDFs and photos that are kept as documents, and the values on a lab report."""
