"""PDFs and photos, and the lab results that are copied from them."""
