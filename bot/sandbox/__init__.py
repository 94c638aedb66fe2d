"""`sandtable sandbox`: the simulation, shown in a browser."""
