from ._push_fold import solve_push_fold as solve_push_fold
