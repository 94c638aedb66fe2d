"""Solo CHQ: the rules control the Germans, and the player reports from a miniatures table."""
