"""The two kinds of file store, and the disk that uploads pass through."""
