"""Detection, isolation and recovery of damaged matches."""
