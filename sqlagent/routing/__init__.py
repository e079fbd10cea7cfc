"""Take a request to the job that it asks for."""
