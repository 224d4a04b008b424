"""Takes in downloads and rosters, and works out who sent what."""
