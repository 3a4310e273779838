"""Pages and whole sites, and the text that they show."""
