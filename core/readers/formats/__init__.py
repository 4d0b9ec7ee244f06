"""File format readers, with one module per family of formats."""
