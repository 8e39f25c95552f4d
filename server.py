"""`solara run server.py --no-check-version` opens the dashboard, as the `pokermodel` command does."""

from pokermodel.dashboard.server.entry import routes

__all__ = ["routes"]
