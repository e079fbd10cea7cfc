"""What an admin reviews: the log of requests, the memories of users, and the steps that teach everyone."""
