"""Slash commands and their controls, one module for each feature."""
