"""Export of results as tables, images, annotated text and reports."""
