"""Django's PostgreSQL backend, adjusted. Django looks for it in `base`."""
