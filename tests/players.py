"""Looking inside a player."""


def player_of(lineup, agent=0):
    """The Python object that holds all that an agent has set, as a player of the first strategy."""
    lineup._adapters[0].update_players()
    return lineup._players[0].find(agent)[1]
