"""Afrika: two scenarios of the desert campaign, in which supply decides what can fight."""
