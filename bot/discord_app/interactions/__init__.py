"""Responding to interactions: responses, autocomplete, modals and name resolution."""
