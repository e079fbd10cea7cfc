"""Requests that take several agents."""
