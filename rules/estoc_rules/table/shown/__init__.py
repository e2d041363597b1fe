"""What a seat is shown: its view, its legal actions, and the news of each commit."""
