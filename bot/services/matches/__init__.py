"""Loading, changing and viewing a match."""
