"""The dashboard that `pokermodel` opens. Nothing in this package is public."""
