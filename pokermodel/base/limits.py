"""The size limits on all input.

docs/reference/limits.md lists only a few, so a refusal must state its limit, as `Limit.check` does.
"""

from typing import NamedTuple

from pokermodel.base.errors import InputError


class Limit(NamedTuple):
    """An upper limit, with the words that an error message uses for what it counts."""

    most: int
    what: str

    def check(self, amount: int, place: str = "", advice: str = "") -> None:
        """Raise an InputError if `amount` is over the limit. Call it before anything is allocated.

        The message starts with `place`, such as a file's name, and ends with `advice` on what to do.
        """
        if amount > self.most:
            shown = f"{amount:,}" if amount < 10**30 else "more than 10^30"
            message = f"Too many {self.what}: {shown}, and the limit is {self.most:,}. {advice}".strip()
            raise InputError(f"{place}: {message}" if place else message)


# Files
FILE_BYTES = Limit(64 * 2**20, "bytes in an input file")
NESTING = Limit(32, "levels of nesting in a TOML file")
GRID_CELLS = Limit(250_000, "cells in a table or matrix")
WORKBOOK_BYTES = Limit(32 * 2**20, "bytes in an unpacked xlsx file")
NUMBER_DIGITS = Limit(100, "digits in an exact number")
NAME_LENGTH = Limit(500, "characters in the name of a row, column or branch")

# Games
SEATS = Limit(9, "players at a table")  # The stored preflop equities go no further.
MOST_SEATS = SEATS.most
GAME_NAME_LENGTH = Limit(32, "characters in the name of a game")
GAME_CAP = Limit(20, "bets and raises on a street of a game of your own")

# Scenarios and runs
AGENTS = Limit(10_000_000, "agents")
STRATEGIES = Limit(1_000, "strategies in a population")
NICKNAME_LENGTH = Limit(60, "characters in a nickname")
PAINTED_LENGTH = Limit(2_000, "characters in a range of the painted strategy")
EVOLVING = Limit(1_000, "evolving parameters")
STACK = Limit(10**12, "chips in a starting stack, blind or bet size")
CHIPS = Limit(10**18, "chips that could enter one run")  # With every refill, so 64 bits cannot overflow.
ROUNDS = Limit(10**9, "rounds")
TABLE_HANDS = Limit(1_000_000, "hands in a sitting, or in one level of a freeze-out")
BLIND_LEVELS = Limit(10_000, "levels in a blind schedule")
ARRIVALS = Limit(1_000, "arrivals in a scenario")
EDGES = Limit(50_000_000, "edges in a seating network")
RUN_BYTES = Limit(8 * 2**30, "bytes of weights, evolving values and memory in one run")
RUNS = Limit(10_000_000, "runs of one scenario")
ROWS = Limit(100_000_000, "rows of results held at once")
WORKERS = Limit(1_024, "workers")
STREET_RAISES = Limit(10_000, "bets and raises on one street")
LOGGED_MOVES = Limit(160, "moves of a hand that a strategy can look back on")
SCRATCH_BYTES = Limit(8_192, "bytes of a compiled strategy's parameters and fields")

# Sweeps
SWEEP_CELLS = Limit(100_000, "cells in a sweep")

# Matches
MATCH_HANDS = Limit(10**12, "hands in a match or league")
MATCH_CHIPS = Limit(10**18, "chips that could change hands in one match")
SESSIONS = Limit(100_000, "sessions in a match or league")
WRITTEN_HANDS = Limit(10_000_000, "hands of a match to write to a file")
PAGE_MATCH_HANDS = Limit(20_000_000, "hands in a match on the dashboard")
PAGE_SESSIONS = Limit(10_000, "sessions in a match on the dashboard")
DRAWN_DECISIONS = Limit(1_000, "decisions in a hand drawn on the dashboard")
SEATED_HANDS = Limit(5_000, "hands in one game against the bots")
LEAGUE_PLAYERS = Limit(100, "strategies in a league")

# Tournaments of files
TOURNAMENT_FILES = Limit(500, "strategy files and students' folders in a tournament")
ENTRY_EXTRA_MATCHES = Limit(100, "extra matches in a tournament, for each of its players")
ENTRY_BYTES = Limit(2**30, "bytes of memory in an entry's process")
ENTRY_DECISION_SECONDS = Limit(3_600, "seconds in a time limit")
ENTRY_SLEEP_SECONDS = Limit(5, "seconds beyond its time limit that an entry may sleep or wait")
ENTRY_LOAD_SECONDS = Limit(30, "seconds for an entry to load and prepare")
ENTRY_MEASURE_SECONDS = Limit(30, "seconds to measure an entry's exploitability")
ENTRY_PRINTED = Limit(2_000, "bytes kept of what an entry prints in a match")
ENTRY_FAULT_PERCENT = Limit(10, "percent of a match's hands in which an entry may fail")
ENTRY_MATCH_STALLS = Limit(3, "crashes and overruns of time or memory by an entry in a match")
ENTRY_STALLS = Limit(20, "crashes and overruns of time or memory by an entry in a tournament")

# Hand histories
HISTORY_SEATS = Limit(10, "players in a hand history")
COUNTED_PLAYERS = Limit(500_000, "players whose statistics are counted at once")
FITTED_HANDS = Limit(500_000, "hands of a player who is fitted")
HAND_TEXT = Limit(16 * 2**20, "characters in one hand of a hand history")
HAND_ACTIONS = Limit(500_000, "actions in one hand of a hand history")
HAND_CHIPS = Limit(10**18, "of a hand history's smallest unit in one stack or bet")
AMOUNT_PLACES = Limit(8, "decimal places in an amount of a hand history")

# Equity
EQUITY_SAMPLES = Limit(10**9, "sampled deals in an equity calculation")
RANGE_LENGTH = Limit(200_000, "characters in the ranges of an equity calculation")
WEIGHT_PLACES = Limit(9, "decimal places kept of a weight in a range")

# Solving
SOLVED_SITUATIONS = Limit(50_000, "situations in a game to be solved")
SOLVED_STACK = Limit(10**6, "big blinds in a stack to be solved")
SOLVER_ITERATIONS = Limit(2_000_000, "iterations of the solver")
WARM_UP_HANDS = Limit(1_000_000, "hands in the warm-up of a strategy that is measured")
NESTED_STRATEGIES = Limit(4, "levels of strategies named in a strategy's parameter")

# Decisions
PLANS = Limit(100_000, "plans in a normal form")
JOINT_STATES = Limit(20_000, "joint states of a tree")
TREE_CELLS = Limit(5_000_000, "rewards or actions in the table of a tree")
TREE_DEPTH = Limit(100, "levels in a tree")
TREE_NODES = Limit(50_000, "nodes in a tree")
COMPARED_ACTS = Limit(10_000, "acts to check for dominance")
DENOMINATOR_DIGITS = Limit(2_000, "digits in the common denominator of a table or tree")
RANDOM_BRANCHES = Limit(2_000, "ways for a strategy's draws to fall, when they are followed exactly")
PAGE_PLANS = Limit(2_000, "plans in a normal form on the dashboard")
COUNTED_HANDS = Limit(1_000_000, "hands played to count a prior")
DRAWN_NODES = Limit(3_000, "nodes or cells in a drawn tree or table")

# Analysis
ANALYSED_STRATEGIES = Limit(12, "strategies in an analysis")
FIXATION_AGENTS = Limit(10_000, "agents in a fixation probability")
REPLICATOR_TIME = Limit(20_000, "units of replicator time, times the largest gap between payoffs")
MATRIX_ROUNDS = Limit(1_000_000, "rounds in all the simulated runs of a matrix")
PAGE_ANALYSED = Limit(8, "strategies in an analysis on the dashboard")
PAGE_PAIR_HANDS = Limit(10_000_000, "hands for each pair in an analysis on the dashboard")

# Live rooms
ROOMS = Limit(50, "rooms on one server")
TEACHER_ROOMS = Limit(5, "rooms opened from one browser")
ROOM_DAYS = Limit(30, "days for which an unused room is kept")
EMPTY_ROOM_HOURS = Limit(24, "hours for which a room that nobody has joined is kept")
ROOM_STUDENTS = Limit(120, "students in a room")
ROOM_NICKNAME_LENGTH = Limit(20, "characters in a student's nickname")
ROOM_BOTS = Limit(8, "bots in a room")
ROOM_AGENTS = Limit(50, "agents for each student in a room")
ROOM_ROUNDS = Limit(2_000, "rounds in a room's generation")
ROOM_STACK = Limit(100, "big blinds brought to a hand in a room")
ROOM_GENERATIONS = Limit(30, "generations in a room")
ROOM_REQUEST_BYTES = Limit(4_096, "bytes in a request to a room")
ROOM_READS = Limit(600, "looks at a room in a minute, from one browser")
ROOM_ACTIONS = Limit(120, "actions in a room in a minute, from one browser")
ROOM_TRIALS = Limit(30, "trials against a bot in a minute, from one browser")
ROOM_ARRIVALS = Limit(600, "tries to join or open a room in a minute, from one network address")

# Dashboard
TABS = Limit(200, "tabs open on one dashboard server")
CLOSED_TABS = Limit(30, "closed tabs whose work a dashboard server keeps, in case they were only reloaded")
CLOSED_TAB_MINUTES = Limit(15, "minutes for which a closed tab's work is kept")
SERVER_BYTES = Limit(3 * 2**29, "bytes of memory past which a dashboard server keeps only one closed tab")
RUNS_SET_ASIDE = Limit(3, "runs that a link or lesson replaced, which a tab keeps for its Back button")
ROOT_PATH_LENGTH = Limit(1_000, "characters in the dashboard's path prefix")
UPLOAD_BYTES = Limit(8 * 2**20, "bytes in one upload to the dashboard")
UPLOAD_FILES = Limit(20_000, "files in one upload to the dashboard")
LINK_LENGTH = Limit(8_000, "characters in a link")
LIVE_AGENTS = Limit(40_000, "agents on the dashboard")
LIVE_STRATEGIES = Limit(ROOM_STUDENTS.most + ROOM_BOTS.most, "strategies in a population on the dashboard")
LIVE_EVOLVING = Limit(60, "evolving parameters on the dashboard")
LIVE_ROUNDS = Limit(1_000_000, "rounds on the dashboard")
LIVE_SITTING = Limit(5_000, "hands that a table may play in a round on the dashboard")
LIVE_EDGES = Limit(200_000, "edges in a seating network on the dashboard")
LIVE_MEMORY = Limit(64 * 2**20, "bytes of strategies' memory in a run on the dashboard")
LIVE_CELLS = Limit(400, "cells in a sweep on the dashboard")
LIVE_SWEEP_HANDS = Limit(2 * 10**9, "hands in a sweep on the dashboard")
LUCK_HANDS = Limit(2 * 10**9, "hands dealt for “Is it luck?”")
FIELD_LENGTH = Limit(200_000, "characters in a dashboard field")
