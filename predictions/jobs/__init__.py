"""Work that a worker does: its states, claiming, the sweeper and upkeep."""
