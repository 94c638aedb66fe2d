"""Parsing of dates, times and time zones."""
