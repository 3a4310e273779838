"""What changed between runs. Pure functions of records."""
