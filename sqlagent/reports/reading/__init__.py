"""What a report is about: its figure, its rows and its periods, and the words that shaped none of them."""
