"""What counts as an effect: the catalogue of each language, and the reading of statements."""
