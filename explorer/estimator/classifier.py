"""C4.5 as a scikit-learn classifier."""

import warnings
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from explorer.data.conventions import Conventions
from explorer.data.dataset import NO_CLASS, Dataset, Floats
from explorer.engine.inspect.importance import compute_importances
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.inspect.paths import find_decision_paths, find_main_terminals
from explorer.engine.learn import Model, learn_model
from explorer.engine.predict import Predictions, predict_cases
from explorer.engine.saved import is_same_tree
from explorer.engine.settings import Settings, get_default_method
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.estimator.base import BaseC45Classifier
from explorer.estimator.explanation import Explanation, build_explanation
from explorer.estimator.lookup import NodeReference, resolve_attribute, resolve_node
from explorer.estimator.parameters import document_parameters
from explorer.estimator.precision import round_thresholds
from explorer.estimator.target import (
    bin_target,
    encode_target,
    validate_sample_weight,
)
from explorer.explain.data_frames import build_cuts_frame, build_scores_frame, build_weights_frame
from explorer.explain.prediction import trace_decision_path
from explorer.export.formats import export_tree
from explorer.export.tree_json_reader import list_version_warnings, read_tree
from explorer.language import ENGLISH, Text, lazy, tr, use_language

if TYPE_CHECKING:
    from explorer.export.static_page.notebook import NotebookPage

_BINARY_FORMATS = ("png", "pdf")


@document_parameters
class C45Classifier(BaseC45Classifier[Model]):
    """A C4.5 decision tree, from the same engine as the app and the command line.

    X may be a DataFrame with text, categoricals, booleans and missing values, or an array. A fitted model keeps
    its training rows for the node tables, but a pickle of it holds only the tree.

    Attributes
    ----------
    classes_ : ndarray
        The classes, sorted. A tie goes to the class that was declared first or appeared first in y.
    feature_importances_ : ndarray
        Each attribute's share of the weighted decrease in impurity over the final tree's tests.
    model_ : Model
        The engine's result, with the settings used and the tree before and after pruning.
    tree_ : Tree
        The final tree.
    """

    def attach(self, X: Any, y: Any, sample_weight: Any = None, *, X_val: Any = None, y_val: Any = None) -> Self:
        """Attach the arguments of `fit` to a loaded or unpickled model. Rows that grow another tree are rejected."""
        training_data = self.tree_.data
        x = self._encode_training_cases(X, training_data)
        labels = encode_target(bin_target(y, training_data), x.shape[1], training_data.classes)
        data = training_data.with_cases(x, labels, validate_sample_weight(sample_weight, x.shape[1]))
        has_cases = data.weights[labels != NO_CLASS].any()
        model = self._learn_model(data, self.model_.settings, X_val, y_val) if has_cases else None
        if model is None or not is_same_tree(model.tree, self.tree_):
            raise InputError(lazy("These arguments grow another tree. Pass the same arguments as were passed to fit."))
        self.model_ = model
        return self

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Return each row's leaf, numbered depth first from 0 at the root, as in the JSON.

        A row that a missing value splits gets the leaf with its largest fraction.
        A row that stops at a test gets that node.
        """
        return find_main_terminals(*self._prepare_prediction(X))

    def decision_path(self, X: Any) -> Any:
        """Return a sparse [row, node] matrix, numbered as by `apply`, with 1 wherever any fraction of the row goes."""
        nodes, starts = find_decision_paths(*self._prepare_prediction(X))
        return csr_matrix((np.ones(len(nodes), np.intp), nodes, starts), (len(starts) - 1, len(self.tree_)))

    def explain(self, case: Any) -> Explanation:
        """Explain the prediction for `case`: one row of X, or a dict in which an omitted name is missing."""
        if isinstance(case, pd.Series):
            case = case.to_frame().T
        rounded_tree, x = self._prepare_prediction([case] if np.ndim(case) == 1 else case)
        if x.shape[1] != 1:
            raise InputError(lazy("explain takes one case, not {rows}.", rows=x.shape[1]))
        path = trace_decision_path(rounded_tree, x[:, 0])
        return build_explanation(self.tree_, path, self._labels, self._class_indices.tolist())

    @property
    def feature_importances_(self) -> Floats:
        return compute_importances(self.tree_)

    @property
    def tree_(self) -> Tree:
        return self._get_model().tree

    def explore(self, with_rows: bool = False, height: int = 680) -> "NotebookPage":  # noqa: UP037
        """Step through growing and pruning in a notebook's cell. The result's `html` is the page as a file.

        It is saved with the notebook, so without `with_rows` it discloses only what the final tree shows.
        """
        from explorer.export.static_page.notebook import NotebookPage  # the screens are slow to import
        from explorer.export.static_page.page import render_static_page
        from explorer.state.snapshot import USER_TABLE_KEY
        from explorer.state.view import View

        model = self._get_model_with_rows()
        view = View(USER_TABLE_KEY, method=get_default_method(self.get_params()["preset"]))
        title = tr("What decides {column}?", column=model.tree.data.class_name)
        return NotebookPage(render_static_page(model, view, title, with_rows), int(height))

    def export(self, format: str = "text") -> str | bytes:
        """The tree as text, rules, dict, json, python, dot or svg (a string), or as png or pdf (bytes)."""
        content = export_tree(self._get_model(), format, self._conventions)
        return content if format in _BINARY_FORMATS else content.decode()

    def gain_table(self, node: NodeReference = 0) -> pd.DataFrame:
        """Every attribute's gain, split information, gain ratio and verdict at a node.

        Under the Gini index or the error rate, `after` is the impurity after the test, and `gain` is its decrease.
        A node is a step number in growing order from 0, or a path such as `["outlook = sunny"]`.
        """
        return build_scores_frame(self._compute_statistics(node))

    def cuts(self, attribute: int | str, node: NodeReference = 0) -> pd.DataFrame:
        """Every candidate cut of a numeric attribute at a node, or every binary test or grouping of a nominal one."""
        statistics = self._compute_statistics(node)
        attribute_index = resolve_attribute(statistics.data, attribute)
        if not (statistics.has_cuts(attribute_index) or statistics.is_grouped(attribute_index)):
            name = statistics.data.attributes[attribute_index].name
            raise InputError(lazy("{name} is nominal, so it has no cuts.", name=name))
        with use_language(ENGLISH):
            return build_cuts_frame(statistics, attribute_index)

    def weights(self, node: NodeReference = 0) -> pd.DataFrame:
        """Each case's weight at a node and, unless that is a leaf, down each of its branches."""
        statistics = self._compute_statistics(node)
        if statistics.best_attribute is not None and (split := statistics.compute_split(statistics.best_attribute)):
            return build_weights_frame(statistics, split)
        cases = statistics.cases
        return pd.DataFrame({"row": statistics.data.row_numbers[cases.rows], "weight": cases.weights})

    @property
    def _schema(self) -> Dataset:
        return self.tree_.data

    @property
    def _tested_attributes(self) -> list[int]:
        return self.tree_.tested_attributes

    def _learn(self, data: Dataset, settings: Settings, validation: Dataset | None) -> Model:
        return learn_model(data, settings, validation)

    @staticmethod
    def _read_model(text: str, name: Text) -> tuple[Model, Dataset, Conventions]:
        model, conventions = read_tree(text, name)
        for note in list_version_warnings(model.tree):
            warnings.warn(str(note), stacklevel=3)
        return model, model.tree.data, conventions

    def _predict(self, X: Any) -> Predictions:
        return predict_cases(*self._prepare_prediction(X))

    def _prepare_prediction(self, X: Any) -> tuple[Tree, Floats]:
        """The final tree at the precision of `X`, and the encoded cases."""
        table, x = self._encode_cases(X)
        return round_thresholds(self.tree_, table), x

    def _get_model_with_rows(self) -> Model:
        if not self.tree_.has_rows:
            message = lazy("A loaded or unpickled model has no training rows, and this needs them. Call {call} first.")
            raise InputError(message.fill(call="model.attach(X, y)"))
        return self.model_

    def _compute_statistics(self, node: NodeReference) -> NodeStatistics:
        grow_result = self._get_model_with_rows().grow_result
        return compute_node_statistics(grow_result.grown, resolve_node(grow_result, node))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "image/svg+xml": self.export("svg")}

    @property
    def _repr_html_(self) -> Any:
        # A notebook prefers any HTML to a picture, and would show scikit-learn's diagram instead.
        if self.__sklearn_is_fitted__():
            raise AttributeError("A fitted C45Classifier is drawn as SVG.")
        return super()._repr_html_
