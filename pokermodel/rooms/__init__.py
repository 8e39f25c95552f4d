"""A live room, in which a class's painted strategies meet in one population. It knows nothing of pages."""
