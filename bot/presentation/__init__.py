"""Converts views to text, images and components."""
