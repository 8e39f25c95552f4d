from ._arrays import evaluate_hands as evaluate_hands
from ._cards import card_text as card_text
from ._cards import parse_cards as parse_cards
from ._equity import equity as equity
from ._evaluator import Category as Category
from ._evaluator import category as category
