"""Search for the meaning of each name in a raw tree. Uncertain names are chosen by fit and recorded as assumptions."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from explorer.check.parse import assumptions
from explorer.check.parse.assumptions import COMMAS, SIDE_KEYS, VALUE_ORDER, VALUE_ORDERS, Assumption
from explorer.check.parse.keywords import EMPTY_MARKERS
from explorer.check.parse.names.candidates import NameMapping, is_reversal, list_combinations, list_name_mappings
from explorer.check.parse.names.errors import (
    build_unknown_attribute_error,
    build_unknown_class_error,
    build_unknown_value_error,
)
from explorer.check.parse.names.matcher import NameMatcher, parse_column_number
from explorer.check.parse.names.resolution import (
    NameBindings,
    ParsedTreeBuilder,
    find_owner_attribute,
    is_equality,
    list_operands,
)
from explorer.check.parse.names.typos import find_close_match
from explorer.check.parse.normalization import NameLookup, find_polarity, normalize_name, parse_number
from explorer.check.parse.parsed_tree import ParsedTree, get_distinct_values
from explorer.check.parse.raw_tree import IMPLICIT_OPERATORS, OTHERS, TRUE, RawCondition, RawTree
from explorer.data.dataset import Dataset, Floats
from explorer.errors import InputError
from explorer.language import Message, format_list, lazy, quote_text

_MAX_NODES_TRIED = 40_000

_NUMBERED_ATTRIBUTES = lazy("Numbered attributes are counted from {start} in our column order, starting at {first}.")
_RENAMED_VALUES = lazy("Among the values of {name}, your tree is read with {pairs}.")
_RENAMED_CLASSES = lazy("Among the classes, your tree is read with {pairs}.")
_CODED_VALUES = lazy("The values of a nominal attribute are taken as coded from 0 in alphabetical order.")
_AMBIGUOUS_NAME = lazy(
    "{text} at {location} could stand for {name} or for {other_name}, "
    "which fit the cases equally well; use the table's names."
)
_EXCLUDED_COLUMN = lazy(
    "Your tree tests {name} at {location}, but that column is excluded here; "
    "keep it as an attribute, or leave it out of your program too."
)


class _Candidate(NamedTuple):
    """A mapping for every name, and the resulting tree."""

    score: tuple[float, int]  # (weight of the correctly classified cases, negated rank)
    attributes: NameMapping
    values: dict[int, NameMapping]
    classes: NameMapping
    bindings: NameBindings
    tree: ParsedTree
    labels: dict[int, str]


class Interpretation(NamedTuple):
    tree: ParsedTree
    assumptions: list[Assumption]
    warnings: list[Message]  # about renames that are certain but not obvious
    uses_numbering: bool  # another numbering would give another tree


def interpret_tree(raw_tree: RawTree, names: NameMatcher) -> Interpretation:
    return _Resolver(raw_tree, names).resolve_names()


class _Resolver:
    def __init__(self, raw_tree: RawTree, names: NameMatcher) -> None:
        self.raw_tree, self.names, self.data = raw_tree, names, names.data
        trusted_numbering = "alphabetical" if raw_tree.is_export_text else "default"
        self.numbering = trusted_numbering if names.trusts_numbering else "any"
        self.tests = [[condition for condition, _ in branches] for branches in raw_tree.branches if branches]
        self.locations: dict[str, Message] = {}  # first occurrence of each name
        self.conditions_by_name: dict[str, list[RawCondition]] = {}
        for branches in raw_tree.branches:
            for condition, child in branches:
                self.locations.setdefault(condition.name, raw_tree.locations[child])
                for value in names.list_values(condition.name, condition.operand):
                    self.locations.setdefault(value, raw_tree.locations[child])
                if condition.operator != OTHERS:
                    self.conditions_by_name.setdefault(condition.name, []).append(condition)
        for node, label in raw_tree.labels.items():
            self.locations.setdefault(label, raw_tree.locations[node])

    def resolve_names(self) -> Interpretation:
        max_option_count = max(8, _MAX_NODES_TRIED // len(self.raw_tree.branches))
        binding_options = list(islice(self._iterate_bindings(), max_option_count + 1))
        if len(binding_options) > max_option_count:
            raise self._build_unknown_name_error(binding_options[0][0])
        class_options, candidates, errors = self._list_class_mappings(), list[_Candidate](), []
        for bindings, attributes, values, rank in binding_options:
            try:
                tree, labels = ParsedTreeBuilder(self.raw_tree, self.names, bindings).build_tree()
            except InputError as error:
                errors.append(error)
                continue
            is_only_option = len(binding_options) == len(class_options) == 1
            counts = {} if is_only_option else _count_classes_by_label(tree, labels, self.data)
            for classes in class_options:
                indices = {label: classes.indices.get(label, self.names.find_class(label)) for label in counts}
                correct_weight = sum(counts[label][index] for label, index in indices.items() if index is not None)
                # The signs differ only at the threshold, so an unlikely sign is accepted only for a perfect fit.
                is_perfect = np.isclose(correct_weight, sum(weights.sum() for weights in counts.values()))
                if is_perfect or not self._has_unlikely_sign(bindings):
                    score = round(correct_weight, 6), -rank - classes.rank
                    candidates.append(_Candidate(score, attributes, values, classes, bindings, tree, labels))
        if not candidates:
            raise errors[0]
        best, *others = sorted(candidates, key=lambda candidate: candidate.score, reverse=True)
        if others and others[0].score == best.score:
            self._reject_tie(best, others[0])
        for index, label in best.labels.items():
            best.tree.nodes[index].label = best.classes.indices.get(label, self.names.find_class(label))
        mappings = [best.attributes, *best.values.values(), best.classes]
        has_numbers = any(parse_column_number(text) is not None for mapping in mappings for text in mapping.indices)
        uses_numbering = has_numbers or VALUE_ORDER in best.bindings.used_keys
        warnings = [*self.raw_tree.warnings, *self._describe_certain_renames(best)]
        return Interpretation(best.tree, list(self._iterate_assumptions(best)), warnings, uses_numbering)

    def _has_unlikely_sign(self, bindings: NameBindings) -> bool:
        confirmed = self.names.special_renames
        guessed = ((kind, sign) for kind, sign in bindings.comparisons.items() if SIDE_KEYS[kind] not in confirmed)
        return any(sign not in IMPLICIT_OPERATORS[kind][: 2 if kind == TRUE else 1] for kind, sign in guessed)

    def _iterate_bindings(self) -> Iterator[tuple[NameBindings, NameMapping, dict[int, NameMapping], int]]:
        confirmed, conditions = self.names.special_renames, [condition for test in self.tests for condition in test]
        kinds = dict.fromkeys(c.operator for c in conditions if c.operator in IMPLICIT_OPERATORS and not is_equality(c))
        signs = [
            [confirmed[key]] if (key := SIDE_KEYS[kind]) in confirmed else IMPLICIT_OPERATORS[kind] for kind in kinds
        ]
        orders = VALUE_ORDERS[: 1 if self.names.trusts_numbering else 2]
        orders = (confirmed[VALUE_ORDER],) if VALUE_ORDER in confirmed else orders
        errors, has_valid_mapping = [], False
        for attributes in self._list_attribute_mappings():
            try:
                value_options = self._list_value_mappings(attributes.indices)
            except InputError as error:
                errors.append(error)
                continue
            has_valid_mapping = True
            for value_mappings, ranked_signs, order in product(
                product(*value_options.values()), product(*map(enumerate, signs)), orders
            ):
                values = dict(zip(value_options, value_mappings, strict=True))
                comparisons = {kind: sign for kind, (_, sign) in zip(kinds, ranked_signs, strict=True)}
                indices = {attribute: mapping.indices for attribute, mapping in values.items()}
                rank = sum(mapping.rank for mapping in (attributes, *value_mappings))
                rank += sum(sign_rank for sign_rank, _ in ranked_signs) + orders.index(order)
                yield NameBindings(attributes.indices, indices, comparisons, order), attributes, values, rank
        if not has_valid_mapping:
            raise errors[0]

    def _list_attribute_mappings(self) -> list[NameMapping]:
        names = self.names
        unknown_names = [
            name for name in self.conditions_by_name if not names.is_attribute(name) and not names.parse_one_hot(name)
        ]
        for name in unknown_names:
            if NameLookup(names.excluded_columns).find_index(name) is not None:
                raise InputError(_EXCLUDED_COLUMN.fill(name=quote_text(name), location=self.locations[name]))
        numbers = {name: number for name in unknown_names if (number := parse_column_number(name)) is not None}
        if unknown_names and len(numbers) == len(unknown_names):
            options = self._list_attribute_numberings(numbers)
        else:
            used_indices = {names.find_attribute(name) for name in self.conditions_by_name}
            candidates = {name: self._list_attribute_candidates(name, used_indices) for name in unknown_names[:20]}
            unknown_names.sort(key=lambda name: bool(candidates.get(name)))
            options = list_combinations(candidates) if len(unknown_names) <= 20 else []
        if not options:
            raise build_unknown_attribute_error(unknown_names[0], self.data, self.locations[unknown_names[0]])
        return options

    def _list_attribute_numberings(self, numbers: dict[str, int]) -> list[NameMapping]:
        """The result is certain only if the notation's default base is the only one that gives plausible tests."""
        # X1 is the first column in a widely copied tutorial; an index in brackets is always zero-based.
        is_index = any("[" in name or "feature_" in name or name.isdigit() for name in numbers)
        starts = (0,) if is_index and self.names.trusts_numbering else (1, 0) if min(numbers)[0] == "X" else (0, 1)
        mappings = [{name: number - start for name, number in numbers.items()} for start in starts]
        valid_indices = set(range(len(self.data.attributes)))
        in_range = [mapping for mapping in mappings if valid_indices.issuperset(mapping.values())]
        viable = [each for each in in_range if all(self._is_plausible_attribute(*pair) for pair in each.items())]
        if viable == mappings[:1]:
            return [NameMapping(mappings[0])]
        return [NameMapping(mapping, rank, frozenset(mapping)) for rank, mapping in enumerate(viable or in_range[:1])]

    def _list_attribute_candidates(self, name: str, used_indices: set[int | None]) -> list[int]:
        spellings = [attribute.name for attribute in self.data.attributes]
        if (match := find_close_match(name[:200], spellings[:200])) is not None:
            return [spellings.index(match)]
        if self.names.has_name(name) or self.names.is_class_column(name):
            return []
        unused_indices = (index for index in range(len(spellings)) if index not in used_indices)
        return [index for index in unused_indices if self._is_plausible_attribute(name, index)]

    def _is_plausible_attribute(self, name: str, attribute: int) -> bool:
        """Return whether `attribute` has at least half of the values that `name` is tested for, or spans its cuts."""
        values, conditions = self.data.attributes[attribute].values, self.conditions_by_name[name]
        if values is not None and (texts := set(list_operands(conditions, self.names))):
            return 2 * sum(self.names.is_possible_value(attribute, text) for text in texts) >= len(texts)
        cuts = [number[0] for condition in conditions if (number := parse_number(condition.operand))]
        if values is None:
            known_values = get_distinct_values(self.data, attribute)
        else:
            numbers = [number[0] for value in values if (number := parse_number(value))]
            known_values = np.array(numbers or range(len(values)))
        return bool(cuts and len(known_values) and known_values.min() <= min(cuts) and max(cuts) <= known_values.max())

    def _list_value_mappings(self, attribute_indices: dict[str, int]) -> dict[int, list[NameMapping]]:
        names, texts_by_attribute = self.names, dict[int, dict[str, None]]()
        for test in self.tests:
            attribute = attribute_indices.get(test[0].name, names.find_attribute(test[0].name))
            values = list_operands([condition for condition in test if condition.name == test[0].name], names)
            is_nominal = attribute is not None and not self.data.attributes[attribute].is_numeric
            if attribute is not None and is_nominal and find_owner_attribute(attribute, values, names) is None:
                texts_by_attribute.setdefault(attribute, {}).update(dict.fromkeys(values))
        options = {}
        for attribute, texts in texts_by_attribute.items():
            column = self.data.attributes[attribute]
            indices = {text: names.find_value(attribute, text) for text in texts}
            if unknown_names := [text for text, index in indices.items() if index is None]:
                used_indices = {index for index in indices.values() if index is not None}
                mappings = list_name_mappings(unknown_names, column.values or (), used_indices, self.numbering)
                guessed = mappings[0].guessed_texts if mappings else unknown_names
                reserved_names = [text for text in guessed if self._is_reserved_name(text)]
                if reserved_names or not mappings:
                    text = min(reserved_names, default=unknown_names[0])
                    raise build_unknown_value_error(text, column, self.locations[text])
                options[attribute] = mappings
        return options

    def _list_class_mappings(self) -> list[NameMapping]:
        indices = {label: self.names.find_class(label) for label in self.raw_tree.labels.values()}
        unknown_names = [
            label for label, index in indices.items() if index is None and normalize_name(label) not in EMPTY_MARKERS
        ]
        used_indices = {index for index in indices.values() if index is not None}
        options = list_name_mappings(unknown_names, self.data.classes, used_indices, self.numbering)
        # A single unknown label would fit whichever class its cases have.
        is_underdetermined = len(options) > 1 and len(unknown_names) == 1
        if not options or is_underdetermined or any(map(self._is_reserved_name, options[0].guessed_texts)):
            raise build_unknown_class_error(unknown_names[0], self.data, self.locations[unknown_names[0]])
        return options

    def _is_reserved_name(self, text: str) -> bool:
        """Return whether `text` is a dataset name, which is never given another meaning."""
        return self.names.has_name(text) and not parse_number(text) and find_polarity(text) is None

    def _build_unknown_name_error(self, bindings: NameBindings) -> InputError:
        for attribute, values in bindings.values.items():
            return build_unknown_value_error(min(values), self.data.attributes[attribute], self.locations[min(values)])
        name = min(bindings.attributes, default=self.tests[0][0].name)
        return build_unknown_attribute_error(name, self.data, self.locations[name])

    def _list_scopes(self, candidate: _Candidate) -> list[tuple[str, NameMapping, Sequence[str]]]:
        """Return (column name, mapping, valid names) for each attribute with renamed values, and for the class."""
        columns = [(self.data.attributes[index], mapping) for index, mapping in candidate.values.items()]
        scopes = [(attribute.name, mapping, attribute.values or ()) for attribute, mapping in columns]
        return [*scopes, (self.data.class_name, candidate.classes, self.data.classes)]

    def _reject_tie(self, candidate: _Candidate, runner_up: _Candidate) -> None:
        attribute_names = [attribute.name for attribute in self.data.attributes]
        scopes = ([("", each.attributes, attribute_names), *self._list_scopes(each)] for each in (candidate, runner_up))
        for (_, mapping, spellings), (_, other_mapping, _) in zip(*scopes, strict=False):
            for text, index in mapping.indices.items():
                if other_mapping.indices.get(text, index) != index:
                    name, other_name = quote_text(spellings[index]), quote_text(spellings[other_mapping.indices[text]])
                    message = _AMBIGUOUS_NAME.fill(name=name, other_name=other_name)
                    raise InputError(message.fill(text=quote_text(text), location=self.locations[text]))

    def _iterate_assumptions(self, best: _Candidate) -> Iterator[Assumption]:
        attribute_names = tuple(attribute.name for attribute in self.data.attributes)
        for text, index in best.attributes.indices.items():
            if text in best.attributes.guessed_texts:
                yield assumptions.assume_attribute(text, attribute_names[index], attribute_names)
        for column, mapping, spellings in self._list_scopes(best):
            for text, index in mapping.indices.items():
                if text in mapping.guessed_texts:
                    name = spellings[index]
                    key = f"{column}:{text}" if self.names.needs_scope(text, name) else text
                    assumption = assumptions.assume_value(key, text, name, column, tuple(spellings))
                    yield assumption._replace(is_reversal=is_reversal(text, name))
        bindings = best.bindings
        structural = assumptions.assume_structure(bindings.used_keys, bindings.comparisons, bindings.value_order)
        yield from (each for each in structural if each.submitted not in self.names.special_renames)
        groups = (c for test in self.tests for c in test if self.names.is_ambiguous_group(c.name, c.operand))
        if COMMAS not in self.names.special_renames and (group := next(groups, None)):
            yield assumptions.assume_commas(group.operand, self.names.list_values(group.name, group.operand))
        yield from (assumptions.assume_word(*pair) for pair in self.raw_tree.guessed_words.items())

    def _describe_certain_renames(self, best: _Candidate) -> Iterator[Message]:
        if best.attributes.indices and not best.attributes.guessed_texts:
            text, index = next(iter(best.attributes.indices.items()))
            start = (parse_column_number(text) or 0) - index
            yield _NUMBERED_ATTRIBUTES.fill(start=start, first=self.data.attributes[0].name)
        for column, mapping, spellings in self._list_scopes(best):
            pairs = [
                lazy("{submitted} as {reference}", submitted=quote_text(text), reference=quote_text(spellings[index]))
                for text, index in mapping.indices.items()
                if text not in mapping.guessed_texts
            ]
            if pairs:
                message = _RENAMED_CLASSES if mapping is best.classes else _RENAMED_VALUES.fill(name=column)
                yield message.fill(pairs=format_list(pairs, 20))
        if VALUE_ORDER in best.bindings.used_keys and best.bindings.value_order == VALUE_ORDERS[0]:
            yield _CODED_VALUES


def _count_classes_by_label(tree: ParsedTree, labels: dict[int, str], data: Dataset) -> dict[str, Floats]:
    """Return, for each leaf label, the class weights of the rows that reach its leaves."""
    counts = {label: np.zeros(len(data.classes)) for label in labels.values()}
    for index, rows in tree.route_rows(data):
        if index in labels:
            counts[labels[index]] += np.bincount(data.y[rows], data.weights[rows], len(data.classes))
    return counts
