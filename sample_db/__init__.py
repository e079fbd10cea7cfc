"""The generator of the sample shop."""
