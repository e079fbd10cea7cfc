"""The model reads a request into a short notation, and code makes a query of it."""
