"""Stage 3: the ways to measure a claim. A probe says what it found; its inquiry adds the controls and the coverage."""
