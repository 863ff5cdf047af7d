"""Builds the workbook from its sheets."""

from explorer.engine.inspect.node_cases import compute_case_records
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.engine.rules.learn import RuleModel, learn_rules
from explorer.engine.value_types import Cases
from explorer.explain.settings_text import describe_class_factors, format_settings
from explorer.explain.tree_summary import describe_training_rows
from explorer.export.workbook.book import Book
from explorer.export.workbook.confusion_sheet import write_confusion_matrix
from explorer.export.workbook.data_sheet import write_data_sheet
from explorer.export.workbook.factors_sheet import write_factors_sheet
from explorer.export.workbook.groups_sheet import GroupsSheet
from explorer.export.workbook.limits import (
    MAX_RULE_DEPTH,
    MAX_RULE_LEAVES,
    MAX_RULE_ROWS,
    can_include_rule_set,
    select_top_nodes,
)
from explorer.export.workbook.matches_sheet import MatchesSheet
from explorer.export.workbook.nodes_sheet import NodeBlock
from explorer.export.workbook.pruning_sheet import write_pruning_sheet
from explorer.export.workbook.rule_set_sheet import write_rule_set_sheet
from explorer.export.workbook.rules_sheet import write_rules_sheet
from explorer.export.workbook.selection_sheet import write_selection_sheet
from explorer.export.workbook.sheet import Sheet
from explorer.export.workbook.simplification_sheet import SimplificationSheet
from explorer.export.workbook.thresholds_sheet import write_thresholds_sheet
from explorer.export.workbook.weights_sheet import WeightsSheet
from explorer.language import Text, join_sentences, lazy, tr, trn

PROGRESS_LABEL = lazy("Writing the workbook")


def _write_introduction(sheet: Sheet, model: Model, title: Text, has_formulas: bool, node_count: int) -> None:
    tree = model.grow_result.grown
    sheet.start_block(tr("{title}: worked solution", title=title))
    sheet.add_note(
        join_sentences(
            tr("The class is “{name}”.", name=tree.data.class_name),
            tr("Settings: {settings}.", settings=format_settings(model.settings)),
            describe_training_rows(model.grow_result),
            describe_class_factors(tree),
        )
    )
    if has_formulas:
        usage = tr("Click a figure to see its formula. Change a class on the Data sheet, and the figures follow.")
    else:
        usage = tr("The table is too large for formulas over its rows, so the counts are plain numbers.")
    fixed = tr("The tree's shape is fixed: its tests, verdicts, sentences and predictions do not change.")
    sheet.add_note(join_sentences(usage, fixed))
    if node_count < len(tree):
        note = trn(
            "This is the top of the tree: {limit} of {count} node.",
            "This is the top of the tree: {limit} of {count} nodes.",
            len(tree),
            limit=node_count,
        )
        sheet.add_note(note)


def _write_rule_set(book: Book, model: RuleModel, matches: MatchesSheet) -> None:
    simplification_sheet, selection_sheet = book.add_sheet(tr("Simplification")), book.add_sheet(tr("Selection"))
    rule_set_sheet = book.add_sheet(tr("Rule set"))
    if matches.has_formulas:
        matches.write_columns(book.add_sheet(tr("Matches")))
    rate_cells = SimplificationSheet(simplification_sheet, model, matches).write_blocks()
    write_selection_sheet(selection_sheet, model, matches)
    write_rule_set_sheet(rule_set_sheet, model, matches, rate_cells)


def _write_rule_set_omission(sheet: Sheet) -> None:
    note = tr(
        "The simplified rule set is left out: a workbook has it for an unpruned tree of up to {leaves} leaves, "
        "depth {depth} and {rows} rows. The Rules page and the rules command have it.",
        leaves=MAX_RULE_LEAVES, depth=MAX_RULE_DEPTH, rows=MAX_RULE_ROWS,
    )  # fmt: skip
    sheet.start_block(tr("Rule set"))
    sheet.add_note(note)


def build_workbook(model: Model, title: Text, progress: Progress | None = None) -> bytes:
    """Return an .xlsx file in the current language, with scores formatted to `get_digits()` decimals."""
    tree, progress, book = model.grow_result.grown, progress or Progress(), Book()
    add_sheet = book.add_sheet

    progress.report(PROGRESS_LABEL)
    rows = write_data_sheet(add_sheet(tr("Data")), title, tree.data.with_class_factors(None), model.tree)
    factors = write_factors_sheet(add_sheet(tr("Class weights")), tree) if tree.has_class_factors else None
    nodes_sheet = add_sheet(tr("Calculation"))
    has_cuts = tree.settings.binary or tree.settings.subsets or any(a.is_numeric for a in tree.data.attributes)
    thresholds_sheet = add_sheet(tr("Thresholds")) if has_cuts else None
    write_pruning_sheet(add_sheet(tr("Pruning")), model)
    rules_sheet, confusion_sheet = add_sheet(tr("Rules")), add_sheet(tr("Confusion matrix"))
    write_confusion_matrix(confusion_sheet, tr("Training cases"), rows)
    if validation := model.grow_result.validation:
        name = tr("Validation cases")
        write_confusion_matrix(confusion_sheet, name, write_data_sheet(add_sheet(name), name, validation, model.tree))

    statistics = {}
    for node, records in compute_case_records(tree, select_top_nodes(tree, rows.has_formulas)).items():
        progress.report(PROGRESS_LABEL, 0.1)
        statistics[node] = compute_node_statistics(tree, node, Cases(records))
    groups, weight_ranges = GroupsSheet(add_sheet, rows.has_formulas), {}
    if rows.has_formulas:
        weight_ranges = WeightsSheet(add_sheet(tr("Weights")), tree, statistics, rows, groups, factors).write_columns()

    _write_introduction(nodes_sheet, model, title, rows.has_formulas, len(statistics))
    blocks = {}
    for index, node in enumerate(statistics):
        progress.report(PROGRESS_LABEL, 0.3 + 0.3 * index / len(statistics))
        block = NodeBlock(nodes_sheet, tree, node, statistics[node], rows, groups, weight_ranges.get(node))
        blocks[node] = block.write_block()
    if thresholds_sheet:
        write_thresholds_sheet(thresholds_sheet, tree, rows, groups, statistics, blocks)
    write_rules_sheet(rules_sheet, model, blocks, factors)
    if can_include_rule_set(model.grow_result.collapsed):
        rule_model = learn_rules(model.grow_result, model.settings, Progress(progress))
        _write_rule_set(book, rule_model, MatchesSheet(rule_model, rows, groups, weight_ranges.get(0)))
    else:
        _write_rule_set_omission(add_sheet(tr("Rule set")))

    progress.report(PROGRESS_LABEL, 0.7)
    nodes_sheet.set_active()
    return book.to_bytes()
