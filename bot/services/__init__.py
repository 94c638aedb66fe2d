"""The use cases: inviting, accepting, giving orders, resigning. None depends on Discord."""
