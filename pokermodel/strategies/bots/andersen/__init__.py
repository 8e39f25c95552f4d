"""The basic, medium and advanced players of A. C. Andersen (IT3105 project report, 2011)."""
