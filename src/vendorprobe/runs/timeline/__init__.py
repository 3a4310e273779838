"""One claim over a corpus's releases: which to read, reading them, and what they say together."""
