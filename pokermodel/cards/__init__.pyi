from .cards import card_text as card_text
from .cards import parse_cards as parse_cards
from .equity_calculator import equity as equity
from .evaluator import Category as Category
from .evaluator import category as category
from .evaluator import evaluate_hands as evaluate_hands
