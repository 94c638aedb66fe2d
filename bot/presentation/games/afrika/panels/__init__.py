"""Afrika's order panel: a step for every decision."""
