"""The audit file: its model, and a loader that reports every problem with its place."""
