"""What an entry may use, and how often it may fail."""

from pokermodel.base.limits import Limit

ENTRY_BYTES = Limit(2**30, "bytes of memory in an entry's process")
ENTRY_DECISION_SECONDS = Limit(3_600, "seconds in a time limit")
ENTRY_LOAD_SECONDS = Limit(30, "seconds for an entry to load and prepare")
ENTRY_MEASURE_SECONDS = Limit(30, "seconds to measure an entry's exploitability")
ENTRY_PRINTED = Limit(2_000, "bytes kept of what an entry prints in a match")
ENTRY_FAULT_PERCENT = Limit(10, "percent of a match's hands in which an entry may fail")
ENTRY_MATCH_STALLS = Limit(3, "crashes and overruns of time or memory by an entry in a match")
ENTRY_STALLS = Limit(20, "crashes and overruns of time or memory by an entry in a tournament")
