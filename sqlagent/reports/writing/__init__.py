"""A document as Markdown or as one HTML page."""
