"""The presentation of Rommel's War: text, panels and rendering."""
