"""Help with writing an audit: start one, search before claiming, check an article's quotations, lint."""
