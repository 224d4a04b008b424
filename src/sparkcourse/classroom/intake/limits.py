"""The limits on what is handed in."""

MB = 1024 * 1024

MOST_BYTES_IN_A_FILE = 50 * MB
MOST_BYTES_FROM_A_STUDENT = 200 * MB
MOST_BYTES_IN_A_DOWNLOAD = 4096 * MB
MOST_FILES_IN_AN_ARCHIVE = 50_000
MOST_BYTES_IN_A_ROSTER = 10 * MB

MOST_CELLS = 2000
MOST_CODE_CHARACTERS = 1_000_000
MOST_LISTS = 5_000_000
MOST_OBJECTS_IN_A_CELL = 10_000
"""Further ones are dropped. They can only be a part of its outputs or its metadata."""
