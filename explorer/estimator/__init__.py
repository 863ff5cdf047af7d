"""The engine as a scikit-learn estimator."""
