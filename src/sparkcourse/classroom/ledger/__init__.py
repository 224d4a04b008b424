"""What the class folder remembers, and where each piece of work stands because of it."""
