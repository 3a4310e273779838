"""The one HTTP client, its manners, and the tape that records and replays it. It knows nothing of claims."""
