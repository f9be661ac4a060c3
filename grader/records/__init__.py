"""The typed records that the other wings pass around. Standard library only."""
