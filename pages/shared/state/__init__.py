"""The app's state: the open project, its jobs, URL parameters and navigation."""
