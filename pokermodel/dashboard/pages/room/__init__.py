"""The teacher's side of a live room, for the projector."""
