"""The probes that search what documents say."""
