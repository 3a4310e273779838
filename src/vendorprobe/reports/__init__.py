"""Renderings of records: one module per format, all reading the same view. None touches a corpus."""
