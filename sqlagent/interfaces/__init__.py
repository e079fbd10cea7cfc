"""Ways in: parse a request, call the assistant, render the result."""
