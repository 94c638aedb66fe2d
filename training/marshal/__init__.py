"""Trains the marshal's value network. Run `python -m training.marshal --help`."""
