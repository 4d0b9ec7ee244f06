"""Pure functions that render results as escaped text, charts and HTML, in the app or a notebook."""
