"""The HTTP API, and the web app that is built on it."""
