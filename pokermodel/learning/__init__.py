"""Everything needed to write a learning rule. docs/how-to/learning-rules.md describes it."""

from pokermodel._compile import Array, Span, array
from pokermodel.base.settings import parameter
from pokermodel.learning.registry import rule_class
from pokermodel.learning.rule import Experience, LearningRule
from pokermodel.strategies.strategy import compilable

__all__ = ["Array", "Experience", "LearningRule", "Span", "array", "compilable", "parameter", "rule_class"]
