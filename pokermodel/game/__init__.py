"""The betting engine, and the games that it plays."""
