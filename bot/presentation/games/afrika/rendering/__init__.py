"""Afrika's board image and its alt text."""
