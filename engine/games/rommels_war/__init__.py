"""The Rommel's War engine: state, orders, events, rules and the computer opponent."""
