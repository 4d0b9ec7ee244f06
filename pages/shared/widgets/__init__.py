"""Widgets that several pages use: the table, the concordance, the inspector and the controls."""
