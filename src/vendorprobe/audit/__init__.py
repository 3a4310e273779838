"""Stage 1: the audit file's model, and a loader that reports every problem with its place."""
