"""The rules, and the pure queries that they share with the presenter and the computer."""
