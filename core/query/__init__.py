"""Patterns, the spans that they match, concordances and searchable lists."""
