"""Trains and measures the computer opponents. It is not part of the wheel."""
