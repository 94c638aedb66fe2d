"""The text of posts, notifications and status lines."""
