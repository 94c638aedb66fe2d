"""Delivery of the outbox to threads and DMs."""
