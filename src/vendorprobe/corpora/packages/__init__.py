"""Published packages, downloaded by the registry's own client and read as data."""
