"""The app's page scripts. Each reads its widgets, calls the engine and renders the result."""
