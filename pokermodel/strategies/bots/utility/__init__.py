"""The utility agent of Banister, Kumar and Shouler (2008)."""
