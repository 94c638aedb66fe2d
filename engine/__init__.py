"""The rules of every game, with no Discord, SQL, images, wall clock or global randomness."""
