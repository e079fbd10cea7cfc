"""A dashboard as a page, in the web app or in one exported file."""
