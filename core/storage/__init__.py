"""The saved file formats, and the data directory in which the app stores a user's work."""
