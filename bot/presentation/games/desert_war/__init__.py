"""The Desert War's presentation: text, panels and board images."""
