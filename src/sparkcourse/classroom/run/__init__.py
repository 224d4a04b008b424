"""Runs one submission: the sandbox, its limits, and the program inside it."""
