"""The only place where a measurement becomes `holds` or `fails`, and where rows become an answer's status."""
