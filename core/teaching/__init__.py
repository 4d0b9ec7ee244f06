"""The step-by-step lesson, and the default examples that pages show."""
