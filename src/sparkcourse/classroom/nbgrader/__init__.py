"""All that subclasses nbgrader, or calls its converters."""
