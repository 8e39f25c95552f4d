"""phevaluator's ranks. Where it has no wheel, a test that asks for one is skipped."""

import pytest

try:
    from phevaluator import evaluate_cards
except ImportError:

    def evaluate_cards(*cards):
        pytest.skip("phevaluator is not installed")
