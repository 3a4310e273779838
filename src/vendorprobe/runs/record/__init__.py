"""The record of a run: its model, and its folder on disk."""
