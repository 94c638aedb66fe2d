"""Orders that the program chooses: forced answers, standing orders and random play."""
