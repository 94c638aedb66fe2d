"""The Gazala campaign: rules for a map campaign whose battles are played on a tabletop."""
