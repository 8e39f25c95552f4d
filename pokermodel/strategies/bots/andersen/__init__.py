"""The basic, medium and advanced players of A. C. Andersen (IT3105 project report, 2011).

Where the report is silent, these are our readings. The report's one exception to folding a weak hand is the
big blind, so all three fold even when a check is free. A check counts as a call with nothing to call. Noise
is one uniform draw at each decision, added to both thresholds. The levels of pot odds are fixed, since all
advanced players share the contexts.
"""
