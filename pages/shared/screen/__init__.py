"""Rendering of markup, charts and downloads, and the state of a browser session."""
