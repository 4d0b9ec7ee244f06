"""The search pattern language: its parser, its compiler and its matcher."""
