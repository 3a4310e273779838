"""The probes that read which documents there are."""
