"""Plain data: how values cross between processes, and how they are compared and shown."""
