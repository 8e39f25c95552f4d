"""Planning before the deal and deciding with the card in hand can give different answers."""

from pokermodel.dashboard.pages.lessons.lesson import Lesson

LESSON = Lesson(
    title="Would you fold the best card?",
    question=(
        "A pessimist judges each plan for Kuhn poker by its worst case (maximin). "
        "In which form can a best plan fold the king, which always wins?"
    ),
    choices=("The normal form", "The extensive form", "Both", "Neither"),
    answer="The normal form",
    instruction="Follow the king's branches in the two trees.",
    explanation=(
        "The **normal form** scores whole plans before the deal. Every plan can lose 1 with the jack, so "
        "losing 1 with the king costs nothing more, and 4 of the 12 best plans fold it. The **extensive "
        "form** decides with the card in hand, where the king's worst case is a gain of 1. "
        "Now choose `bernoulli`: under expected utility the two forms agree."
    ),
    page="/decisions?problem=kuhn&criterion=maximin",
)
