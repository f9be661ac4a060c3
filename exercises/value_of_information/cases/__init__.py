"""The checks of each function, and the cases in them."""
