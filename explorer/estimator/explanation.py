"""The input and the result of `C45Classifier.explain`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.table import match_names
from explorer.engine.tree import Tree
from explorer.estimator.lookup import resolve_attribute
from explorer.explain.prediction import DecisionPath, describe_prediction


@dataclass(frozen=True, eq=False)
class Explanation:
    """The Predict page's explanation of one case. Printing it gives the sentence and the table."""

    prediction: Any
    probabilities: "pd.Series[float]"  # by class  # noqa: UP037
    sentence: str
    ends: pd.DataFrame  # one row per end node: node, path, share, and that node's P(class)

    def __repr__(self) -> str:
        return f"{self.sentence}\n{self.ends.round(3).to_string(index=False)}"


def build_case_frame(case: Mapping[Any, Any], data: Dataset) -> pd.DataFrame:
    """Return `case` as a one-row frame. An omitted attribute is missing, so an unknown key is rejected as a typo."""
    names = [attribute.name for attribute in data.attributes]
    matches = match_names(names, [key for key in case if isinstance(key, str)])
    attribute_names = {key: name for name, key in matches.items()}
    cells = {resolve_attribute(data, attribute_names.get(key, key)): value for key, value in case.items()}
    return pd.DataFrame([[cells.get(index) for index in range(len(names))]], dtype=object)


def build_explanation(
    tree: Tree, path: DecisionPath, labels: np.ndarray[Any, Any], class_indices: Sequence[int]
) -> Explanation:
    """`labels` are the user's class objects, and `class_indices` selects `classes_` from them."""
    end_branches = map(tree.get_path_branches, path.end_nodes)
    ends = {
        "node": tree.position[path.end_nodes],
        "path": [" and ".join(branch.ascii_text for branch in branches) or "root" for branches in end_branches],
        "share": path.end_shares,
        **{f"P({tree.data.classes[label]})": path.end_distributions[:, label] for label in class_indices},
    }
    probabilities = pd.Series(path.probabilities[list(class_indices)], labels[list(class_indices)])
    return Explanation(labels[path.label], probabilities, describe_prediction(tree, path), pd.DataFrame(ends))
