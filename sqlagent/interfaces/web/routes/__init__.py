"""The routes under /api/v1: parse, call the assistant in a worker thread, render."""
