"""The comparison pages: a static site that is a pure function of a reports folder."""
