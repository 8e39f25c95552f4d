"""The utility agent of Banister, Kumar and Shouler (2008).

Where the source is silent, these are our readings. The opponents who may fold are those who have chips, are
still to act, and have something to pay; if there are none, an action has one outcome. "Some" is half of them,
rounded down, so with only one, `some_fold` is added to `all_call`. Callers pay the bet, up to the deepest
opponent's stack. Among equal values it prefers a check or call, then a fold, then the smaller raise.
"""
