"""A class's hand-ins, its LMS, its gradebook, and the store that remembers them."""
