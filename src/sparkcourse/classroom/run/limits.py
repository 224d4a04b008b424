"""The fixed limits on a run. Those on time and memory are settings of `RunAnswers`."""

MB = 1024 * 1024

MOST_TEXT_PER_CELL = 20_000
MOST_OUTPUTS = 50
MOST_CARD_CHARACTERS = 500_000
MOST_BYTES_IN_A_REPLY = 32 * MB
MOST_BYTES_WRITTEN_TO_A_FILE = 1024 * MB
MOST_PROCESSES = 200
