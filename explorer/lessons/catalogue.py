"""The guided lessons, the books' examples and the glossary, loaded from the TOML files in this directory."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from explorer.data.prepare import prepare_table
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.prune.result import Decision
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.engine.settings import PRESETS
from explorer.engine.tree import Tree
from explorer.evaluate.compare import compare_settings
from explorer.evaluate.plan import EvaluationPlan
from explorer.explain import prediction, tree_summary, verdicts
from explorer.explain.formatting import format_percent, format_rate, format_score, format_unreduced_fraction, get_digits
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.prune_narration import PruneSteps
from explorer.explain.rule_narration import format_bits
from explorer.explain.rule_steps import RuleSteps, StepKind
from explorer.language import (
    Language,
    Message,
    Text,
    format_list,
    format_weight,
    format_with_spacing,
    get_language,
    lazy,
    tr,
)
from explorer.state.named_tables import load_source
from explorer.state.pages import PAGES
from explorer.state.query_parameters import parse_link_parameters
from explorer.state.table_translations import build_name_translations, find_translation_keys, get_localized_table_key
from explorer.state.view import View

# The TOML keys whose values are translated.
LESSON_TEXT_KEYS = ("title", "summary", "text")
BOOK_TEXT_KEYS = ("author", "title", "text")
GLOSSARY_TEXT_KEYS = ("term", "also", "meaning")
_NAME_PARAMETERS = {"attribute", "case", "ignore", "nominal"}  # link parameters that contain column names or values
_ATTRIBUTE_FACTS = (
    "gain", "split_info", "ratio", "remaining", "penalty", "cuts", "minimum", "test", "known", "verdict", "shares",
)  # fmt: skip


def _get_inputs(view: View) -> tuple[object, ...]:
    evaluation_inputs = view.test_by, view.folds, view.fold_seed, view.versus, view.versus_changes
    return view.table, view.settings, view.roles, view.forced, view.case, *evaluation_inputs


@dataclass(frozen=True, eq=False)
class LessonStep:
    page: str
    link: str  # the view, as a query string
    text: Message  # with a {fact} placeholder for every number
    claims: dict[str, str] = field(default_factory=dict)  # fact -> the value that `text` assumes; checked by tests
    is_walkthrough: bool = False  # `text` asks the reader to step forward, so it stays on the page's later steps
    version: str | None = None  # key of a translation of the link's table; None selects it by the current language
    _views: dict[Language, View] = field(default_factory=dict, init=False, repr=False)
    _filled_texts: dict[tuple[Language, int], str] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def _table_key(self) -> str:
        return dict(parse_qsl(self.link))["table"]

    @cached_property
    def _steps_by_version(self) -> dict[str, LessonStep]:
        return {key: replace(self, version=key) for key in find_translation_keys(self._table_key).values()}

    def match_table_version(self, view: View) -> LessonStep:
        """Return this step for `view.table`, because a link or a change of language does not switch the table."""
        return self._steps_by_version.get(view.table, self)

    def translate_name(self, name: str) -> str:
        """Translate a column name or value of the link's table to this step's `version`."""
        version = self.version or get_localized_table_key(self._table_key)
        return name if version == self._table_key else build_name_translations(version, self._table_key).get(name, name)

    def build_view(self) -> View:
        parameters = dict(parse_qsl(self.link)) | {"table": self.version or get_localized_table_key(self._table_key)}
        for key in parameters.keys() & _NAME_PARAMETERS:
            parameters[key] = re.sub(r"\w+", lambda word: self.translate_name(word[0]), parameters[key])
        view, ignored = parse_link_parameters(parameters, self.page)
        if ignored:
            raise ValueError(f"The lesson link {self.link!r} has invalid parameters: {ignored}")
        return view

    @property
    def _expected_view(self) -> View:
        language = get_language()
        if language not in self._views:
            self._views[language] = self.build_view()
        return self._views[language]

    def is_displayed(self, page: str, view: View) -> bool:
        """Whether `page` and `view` select this lesson step's page, and its step or tab."""
        if page == self.page == "evaluate":
            return view.evaluation == self._expected_view.evaluation
        if page != self.page:
            return False
        step, expected_step = PAGES[page].get_step(view) or 0, PAGES[page].get_step(self._expected_view) or 0
        return step >= expected_step if self.is_walkthrough else step == expected_step

    def has_same_inputs(self, view: View) -> bool:
        return _get_inputs(view) == _get_inputs(self._expected_view)

    @property
    def filled_text(self) -> str:
        """`text` with its facts filled in. That grows a tree, so it is cached by language and digits."""
        key = get_language(), get_digits()
        if key not in self._filled_texts:
            self._filled_texts[key] = self.fill_facts(str(self.text))
        return self._filled_texts[key]

    def fill_facts(self, template: str) -> str:
        translated_template = re.sub(r"(?<=\[)\w+(?=\]\})", lambda word: self.translate_name(word[0]), template)
        return format_with_spacing(translated_template, LessonFacts(self.build_view()))


@dataclass(frozen=True)
class Lesson:
    title: Message
    summary: Message
    steps: list[LessonStep]


@dataclass(frozen=True)
class Book:
    author: Message
    title: Message
    examples: list[LessonStep]  # the text of each is its topic


class _LazyMapping:
    def __init__(self, get_value: Callable[[str], str]) -> None:
        self._get_value = get_value

    def __getitem__(self, name: str) -> str:
        return self._get_value(name)


class LessonFacts:
    """Engine results that a lesson's text can quote as placeholders: `{entropy}`, `{gain[Outlook]}` and so on."""

    def __init__(self, view: View) -> None:
        source, self.view = load_source(view.table), view
        self.data = prepare_table(source.table, view.roles).dataset
        self.model = learn_model(self.data, view.settings, source.encode_validation(self.data, view.roles), view.forced)

    @cached_property
    def statistics(self) -> NodeStatistics:
        grow_result = self.model.grow_result
        node = GrowSteps(grow_result, self.view.visit).get_node(self.view.step - 1)
        return compute_node_statistics(grow_result.grown, node or 0)

    @property
    def decision(self) -> Decision:
        assert self.model.pruning
        return self.model.pruning.decisions[PruneSteps(self.model.pruning)[self.view.decision - 1].decision_index]

    @cached_property
    def comparison_facts(self) -> list[dict[str, str]]:
        """Evaluation results for the view's settings, then for the preset that they are compared with."""
        view = self.view
        plan = EvaluationPlan(fold_count=view.folds, seed=view.fold_seed)
        comparison = compare_settings(self.data, view.settings, PRESETS[view.versus or view.preset], plan)
        return [
            {"leaves": format_weight(len(model.tree.leaves)), "accuracy": format_rate(result.accuracy)}
            for model, result in zip(comparison.models, comparison.evaluations, strict=True)
        ]

    def _format_attribute_fact(self, name: str, fact: str) -> str:
        index = [attribute.name for attribute in self.data.attributes].index(name)
        row, score = verdicts.build_score_row(self.statistics, index), self.statistics.scores[index]
        if fact == "shares" and (split := self.statistics.compute_split(index)):
            branch_weights, total = split.known_weights.sum(axis=1), split.known_weights.sum()
            return str(format_list(format_unreduced_fraction(weight, total) for weight in branch_weights))
        formatters: dict[str, Callable[[], str]] = {
            "gain": lambda: format_score(score.gain),
            "split_info": lambda: format_score(score.split_info),
            "ratio": lambda: format_score(score.ratio),
            "remaining": lambda: format_score(row.impurity_after),
            "penalty": lambda: format_score(score.penalty),
            "cuts": lambda: format_weight(score.cut_count),
            "minimum": lambda: format_weight(score.min_weight),
            "test": lambda: row.test,
            "known": lambda: verdicts.format_known_weight(self.statistics, index),
            "verdict": lambda: row.verdict,
        }
        return formatters[fact]()

    def _format_tree_facts(self, tree: Tree) -> dict[str, str]:
        validation = self.model.grow_result.validation
        metrics = tree_summary.compute_tree_metrics(tree, self.view.settings, validation)
        return {
            "leaves": format_weight(metrics.leaf_count),
            "depth": format_weight(metrics.depth),
            "training_errors": format_weight(metrics.training_errors),
            "estimated_errors": format_weight(metrics.estimated_errors),
            "validation_errors": format_weight(metrics.validation_errors or 0),
        } | ({"accuracy": tree_summary.format_accuracy_fraction(tree, validation)} if validation else {})

    @cached_property
    def rule_model(self) -> RuleModel:
        return learn_rules(self.model.grow_result, self.view.settings)

    def _format_rule_set_facts(self) -> dict[str, str]:
        model, rule_set = self.rule_model, self.rule_model.rule_set
        return {
            "paths": format_weight(len(model.paths)),
            "count": format_weight(len(rule_set.rules)),
            "default": rule_set.classes[rule_set.default],
            "training_errors": format_weight(model.ordering.total.case_errors),
        }

    def _format_rule_step_facts(self) -> dict[str, str]:
        """`kind` and `outcome` are untranslated, so they are only for `claims`."""
        model, classes = self.rule_model, self.data.classes
        step = RuleSteps.from_model(model, self.view.skip_unchanged)[self.view.rule_step - 1]
        facts = {"kind": step.kind.name.lower()}
        if step.kind is StepKind.PATH:
            simplification = model.simplifications[step.item_index]
            current_round = model.compute_rounds(step.item_index)[step.round_index]
            facts |= {
                "class": classes[simplification.path.label],
                "outcome": simplification.outcome.name.lower(),
                "error": format_rate(current_round.estimate.pessimistic_rate),
                "default_error": format_rate(simplification.default_rate),
            }
            if (index := current_round.deleted_index) is not None:
                facts["deleted"] = current_round.conditions[index].display_text
                facts["error_without"] = format_rate(current_round.estimates_without[index].pessimistic_rate)
        elif step.kind is StepKind.SELECTION:
            selection = model.selections[step.item_index]
            facts |= {
                "class": classes[selection.label],
                "bits": format_bits(selection.length.total_bits),
                "empty_bits": format_bits(selection.empty_length.total_bits),
            }
        return facts

    def _format_option_cost(self, option: str) -> str:
        decision = self.decision
        costs = {"leaf": decision.leaf_cost, "subtree": decision.subtree_cost, "branch": decision.branch_cost}
        return format_score(costs[option], 2)

    def _format_probability(self, name: str) -> str:
        case = prediction.parse_case_values(self.data, self.view.case or {})
        decision_path = prediction.trace_decision_path(self.model.tree, case)
        return format_percent(decision_path.probabilities[self.data.classes.index(name)])

    def __getitem__(self, fact: str) -> Any:
        if fact in _ATTRIBUTE_FACTS:
            return _LazyMapping(lambda name: self._format_attribute_fact(name, fact))
        statistics, best_attribute = self.statistics, self.statistics.best_attribute
        getters: dict[str, Callable[[], object]] = {
            "entropy": lambda: format_score(statistics.entropy),
            "impurity": lambda: format_score(statistics.impurity),
            "weight": lambda: format_weight(statistics.weight),
            "count": lambda: dict(zip(self.data.classes, map(format_weight, statistics.class_weights), strict=True)),
            "average": lambda: format_score(statistics.average_gain),
            "chosen": lambda: tr("a leaf") if best_attribute is None else self.data.attributes[best_attribute].name,
            "before": lambda: self._format_tree_facts(self.model.grow_result.collapsed),
            "after": lambda: self._format_tree_facts(self.model.tree),
            "own": lambda: self.comparison_facts[0],
            "versus": lambda: self.comparison_facts[1],
            "chance": lambda: _LazyMapping(self._format_probability),
            "action": lambda: self.decision.action.name.lower(),  # untranslated, so only for `claims`
            "rules": self._format_rule_set_facts,
            "rule_step": self._format_rule_step_facts,
            "side": lambda: _LazyMapping(self._format_option_cost),
        }
        return getters[fact]()


def _read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))


def _wrap_messages(entry: dict[str, Any], text_keys: tuple[str, ...]) -> dict[str, Any]:
    return {name: lazy(value) if name in text_keys else value for name, value in entry.items()}


def _parse_lesson_steps(entries: list[dict[str, Any]], text_keys: tuple[str, ...]) -> list[LessonStep]:
    return [LessonStep(**_wrap_messages(entry, text_keys)) for entry in entries]


@cache
def load_lessons() -> dict[str, Lesson]:
    entries = {key: _wrap_messages(entry, LESSON_TEXT_KEYS) for key, entry in _read_toml("lessons.toml").items()}
    return {
        key: Lesson(entry["title"], entry["summary"], _parse_lesson_steps(entry["steps"], LESSON_TEXT_KEYS))
        for key, entry in entries.items()
    }


@cache
def load_books() -> dict[str, Book]:
    entries = {key: _wrap_messages(entry, BOOK_TEXT_KEYS) for key, entry in _read_toml("books.toml").items()}
    return {
        key: Book(entry["author"], entry["title"], _parse_lesson_steps(entry["examples"], BOOK_TEXT_KEYS))
        for key, entry in entries.items()
    }


def load_glossary() -> list[dict[str, Text]]:
    return [_wrap_messages(term, GLOSSARY_TEXT_KEYS) for term in _read_toml("glossary.toml")["terms"]]
