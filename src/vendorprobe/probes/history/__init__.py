"""The probe that reads a repository's commits."""
