"""The parameters, input handling and persistence that the estimators share."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from copy import copy, deepcopy
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from explorer.data.conventions import Conventions
from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.learn import Model
from explorer.engine.predict import Predictions
from explorer.engine.rules.predict import RulePredictions
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.estimator.explanation import build_case_frame
from explorer.estimator.features import FeatureTable, encode_features, infer_features, to_feature_table
from explorer.estimator.loaded_input import apply_conventions, derive_frame, select_columns
from explorer.estimator.parameters import DEFAULT_PRESET, SIGNATURE, build_settings, to_parameters
from explorer.estimator.pickling import FittedState, encode_fitted_state, pop_fitted_state
from explorer.estimator.precision import restore_decimals
from explorer.estimator.target import (
    bin_target,
    encode_target,
    get_class_type_name,
    infer_target,
    parse_class_labels,
    validate_sample_weight,
)
from explorer.export.model_json_reader import read_json_file
from explorer.export.rule_set_json_reader import SavedRuleModel
from explorer.language import Text, lazy


class BaseC45Classifier[ModelT: Model | SavedRuleModel](ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    model_: ModelT
    all_nominal: bool

    def __init__(self, preset: str = DEFAULT_PRESET, **settings: Any) -> None:
        try:
            bound = SIGNATURE.bind(self, preset, **settings)
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}() {error}") from None
        bound.apply_defaults()
        for name, value in list(bound.arguments.items())[1:]:
            setattr(self, name, value)

    __init__.__signature__ = SIGNATURE  # type: ignore[attr-defined]

    # So that a Pipeline with transform_input passes X_val and y_val without a call to set_fit_request.
    __metadata_request__fit: ClassVar = {"X_val": True, "y_val": True}

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Learn the model.

        A row of weight w counts as w cases, towards `min_cases` and `min_split` too. Weights that average less
        than 1 are scaled to average 1, and `class_weight` then multiplies them. `X_val` and `y_val` are the validation
        cases for `prune="rep"` and `"pre"`, which otherwise hold out `validation_share` of the rows.
        """
        if self.__sklearn_is_fitted__():
            del self.model_  # a failed fit must not leave an old model with new columns
        table = to_feature_table(X)
        validate_data(self, table, skip_check_array=True)
        target, weights = infer_target(y, len(table)), validate_sample_weight(sample_weight, len(table))
        settings = build_settings(self.get_params(), target)
        attributes, x = infer_features(table, self.all_nominal)
        data = Dataset.from_arrays(attributes, target.name, target.classes, x, target.y, weights)
        self._is_loaded = False
        model = self._learn_model(data, settings, X_val, y_val)

        present_classes = np.flatnonzero(np.bincount(target.y[target.y != NO_CLASS]))
        conventions = Conventions(class_type=get_class_type_name(target.labels))
        self._set_fitted_state(model, target.labels, present_classes, conventions)
        return self

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> Self:
        """Load a fitted model, without training rows, from its JSON. `source` is its path or its text."""
        if isinstance(source, str) and (text := source.lstrip("\ufeff \t\r\n")).startswith("{"):
            model, data, conventions = cls._read_model(text, lazy("The text"))
        else:
            model, data, conventions = cls._read_model(*read_json_file(os.fsdecode(source)))
        labels = parse_class_labels(data.classes, conventions.class_type)
        self = cls(**to_parameters(model.settings, dict(zip(data.classes, labels.tolist(), strict=True))))
        names = [attribute.name for attribute in data.attributes]
        self._is_loaded, self.n_features_in_ = True, len(names)
        if names != [f"x{index}" for index in range(len(names))]:  # the default names of an array's columns
            self.feature_names_in_ = np.array(names, object)
        self._set_fitted_state(model, labels, np.arange(len(labels)), conventions)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The predicted class of each row."""
        labels = self._predict(X).labels  # first, so that it raises NotFittedError
        return self._labels[labels]

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, in the order of `classes_`."""
        return self._predict(X).probabilities.take(self._class_indices, axis=1)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. If a loaded model's class is binned, `y` may hold the raw numbers."""
        return float(super().score(X, bin_target(y, self._schema), sample_weight))

    @property
    @abstractmethod
    def _schema(self) -> Dataset:
        """The fitted model's attributes, classes and derivations."""

    @property
    @abstractmethod
    def _tested_attributes(self) -> list[int]:
        """The indices of the attributes that a case needs."""

    @abstractmethod
    def _learn(self, data: Dataset, settings: Settings, validation: Dataset | None) -> ModelT: ...

    @staticmethod
    @abstractmethod
    def _read_model(text: str, name: Text) -> tuple[ModelT, Dataset, Conventions]:
        """Parse JSON `text` into the model, its schema and its reading conventions. `name` is for error messages."""

    @abstractmethod
    def _predict(self, X: Any) -> Predictions | RulePredictions: ...

    def _get_model(self) -> ModelT:
        check_is_fitted(self)
        return self.model_

    def _learn_model(self, data: Dataset, settings: Settings, X_val: Any, y_val: Any) -> ModelT:
        if not data.weights.all():  # otherwise zero-weight rows would still be assigned to folds
            data = data.take(np.flatnonzero(data.weights))
        return self._learn(data, settings, self._encode_validation(X_val, y_val, data))

    def _set_fitted_state(
        self, model: ModelT, labels: NDArray[Any], present_classes: NDArray[np.intp], conventions: Conventions
    ) -> None:
        self._labels, self._conventions = labels, conventions
        self._class_indices = present_classes[np.argsort(labels[present_classes])]
        self.classes_: NDArray[Any] = labels[self._class_indices]
        self.model_ = model

    def _validate_table(self, X: Any) -> FeatureTable:
        """Convert `X` to a table with the columns of the training data."""
        table = to_feature_table(X)
        has_derivations = self._is_loaded and self._schema.derivations
        if has_derivations and isinstance(table, np.ndarray) and table.shape[1] == self.n_features_in_:
            table = pd.DataFrame(table, columns=[attribute.name for attribute in self._schema.attributes])
        if self._is_loaded and isinstance(table, pd.DataFrame):
            # A model from the app may have ignored columns, or put them in another order.
            names = [attribute.name for attribute in self._schema.attributes]
            table = derive_frame(table, self._schema, self._conventions)
            table = select_columns(table, names, self._tested_attributes)
        validate_data(self, table, skip_check_array=True, reset=False)
        return table

    def _encode_table(self, table: FeatureTable, training_data: Dataset) -> Floats:
        if self._is_loaded:
            table = apply_conventions(table, training_data.attributes, self._conventions)
        return encode_features(table, training_data.attributes)

    def _encode_training_cases(self, X: Any, training_data: Dataset) -> Floats:
        table = self._validate_table(X)
        x = self._encode_table(table, training_data).copy()
        restore_decimals(x, table)
        return x

    def _encode_cases(self, X: Any) -> tuple[FeatureTable, Floats]:
        """Return the cases to classify as a table, and encoded. A mapping is one case."""
        schema = self._schema
        if isinstance(X, Mapping) and schema.derivations:
            X = derive_frame(pd.DataFrame([X]), schema, self._conventions).iloc[0].to_dict()
        table = build_case_frame(X, schema) if isinstance(X, Mapping) else self._validate_table(X)
        return table, self._encode_table(table, schema)

    def _encode_validation(self, X_val: Any, y_val: Any, training_data: Dataset) -> Dataset | None:
        if X_val is None and y_val is None:
            return None
        if X_val is None or y_val is None:
            raise InputError(lazy("X_val and y_val must be given together."))
        x = self._encode_training_cases(X_val, training_data)
        return training_data.with_cases(
            x, encode_target(bin_target(y_val, training_data), x.shape[1], training_data.classes)
        )

    def __getstate__(self) -> dict[str, Any]:
        """The parameters and public attributes under their own names, and the fitted state without its rows."""
        public = copy(self)
        with suppress(AttributeError):  # in the order that `fit` sets them, since it may have failed partway
            del public._is_loaded, public._labels, public._conventions, public._class_indices, public.model_
        if not self.__sklearn_is_fitted__():
            return dict(vars(public))
        fitted = FittedState(self.model_, self._labels, self._class_indices, self._conventions, self._is_loaded)
        return vars(public) | encode_fitted_state(fitted)

    def __setstate__(self, state: dict[str, Any]) -> None:
        BaseC45Classifier.__init__(self)  # defaults for the parameters that are newer than the pickle
        public_state = dict(state)
        if fitted := pop_fitted_state(public_state):
            self._is_loaded = fitted.is_loaded
            self._set_fitted_state(cast(ModelT, fitted.model), fitted.labels, fitted.class_indices, fitted.conventions)
        super().__setstate__(public_state)

    def __copy__(self) -> Self:
        """Unlike a pickle, a copy keeps the rows."""
        duplicate = type(self).__new__(type(self))
        duplicate.__dict__.update(vars(self))
        return duplicate

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        duplicate = memo[id(self)] = type(self).__new__(type(self))
        for name, value in vars(self).items():
            duplicate.__dict__[name] = value if name == "model_" else deepcopy(value, memo)  # a model is immutable
        return duplicate

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
