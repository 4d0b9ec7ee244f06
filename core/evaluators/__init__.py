"""Evaluation of every method against a gold standard that the user supplies."""
