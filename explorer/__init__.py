"""C4.5 Explorer: see how a decision tree is learnt."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from explorer.estimator.classifier import C45Classifier
    from explorer.estimator.rule_classifier import C45RuleClassifier

__all__ = ["C45Classifier", "C45RuleClassifier", "__version__"]
__version__ = "2.0.0"


def __getattr__(name: str) -> object:
    # Imported lazily, because scikit-learn and pandas take seconds to import.
    if name == "C45Classifier":
        from explorer.estimator.classifier import C45Classifier

        return C45Classifier
    if name == "C45RuleClassifier":
        from explorer.estimator.rule_classifier import C45RuleClassifier

        return C45RuleClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
