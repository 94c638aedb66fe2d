"""The marshal: a learned value network, and a search that uses it. Importing it loads numpy."""
