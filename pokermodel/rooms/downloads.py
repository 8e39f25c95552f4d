"""The teacher's downloads. They hold every strategy, so nobody else may have them."""

import pandas as pd

from pokermodel.files.writing import table_bytes
from pokermodel.population.scenario import files
from pokermodel.rooms.room import Room
from pokermodel.rooms.scenarios import measured_game, scenario_of, strategy_text


def results_csv(room: Room, browser: str) -> bytes:
    """A row for each student and bot in each generation. Its first bytes tell Excel that it is UTF-8."""
    room.check_teacher(browser)
    room.generation(1)
    rows = [
        {
            "generation": generation.number,
            "place": player.places[-1],
            "nickname": room.name_of(player),
            "bot": bool(player.bot),
            "share": player.shares[-1],
            "deaths": player.deaths[-1],
            "hands": player.hands,
            "bb_per_hand": player.won / player.hands if player.hands else None,
            "exploitability": player.exploitability,
            "exact": None if player.exploitability is None else player.exact,
            "exploitability_game": measured_game(generation.terms),
            **generation.terms.model_dump(exclude={"bots"}),
            "seed": generation.seed,
            "strategy": strategy_text(player.entry) if player.entry else player.bot,
        }
        for generation in room.generations()
        for player in sorted(generation.players, key=lambda player: player.places[-1])
    ]
    return "\ufeff".encode() + table_bytes(pd.DataFrame(rows), ".csv")


def scenario_file(room: Room, browser: str, number: int) -> str:
    """The text of a file that plays exactly as the room played that generation."""
    room.check_teacher(browser)
    generation = room.generation(number)
    names = [room.name_of(player) for player in generation.players]
    scenario = scenario_of(generation.terms, generation.players, names, generation.seed)
    how = f"# Generation {number} of room {room.state.code}. `pokermodel run FILE --runs 1` repeats it."
    return f"{how}\n{files.dumps(scenario.to_dict())}"
