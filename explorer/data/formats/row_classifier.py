"""Classify sampled rows as cases, headers or summaries, by comparing each cell with the rest of its column."""

import re
from typing import NamedTuple

import numpy as np

from explorer.data.columns.numbers import Integers, Mask, parse_numbers
from explorer.data.conversions import filter_texts, to_numpy, to_text_array
from explorer.data.dataset import Floats
from explorer.data.table import DEFAULT_MARKERS, normalize_marker

_MARKERS = DEFAULT_MARKERS | {"none"}
# These labels decide only where a row of summary statistics is otherwise a valid case.
_SUMMARY_WORDS = (
    r"mean|average|avg|median|min|max|m[ií]nim[aou]m?|m[aá][xk]s?im[aou]m?|massimo|total\w*|sum|overall|lowest|highest"
    r"|mittel(wert)?|durchschnitt|moyenne|m[eé]dia(n[ae])?|promedio|gemiddeld(e)?|medel(värde)?|gjennomsnitt|gennemsnit"
    r"|keskiarvo|średnia|průměr|priemer|átlag|medie|ortalama|rata.rata|rerata|purata|trung bình|μέσος( όρος)?"
    r"|средн\w+|середн\w+|медиана|мин(имум)?|макс(имум)?|ค่าเฉลี่ย|औसत|(ال)?متوسط|میانگین|ממוצע|평균|중앙값|최소|최대"
)
_SUMMARY_LABEL = re.compile(rf"(?i)(?<![\w-])({_SUMMARY_WORDS})(?![\w-])|平均|均值|中位|中央値|最大|最小|[øØ⌀]$")

_MAX_HEADER_ROWS, _MAX_HEADER_FRACTION = 3, 0.25
_MAX_HEADER_COPIES, _MAX_HEADER_COPY_FRACTION = 2, 0.2  # the larger limit applies
_MIN_CATEGORICAL_FRACTION = 0.5  # of a column's cells that repeat
_MAX_TYPO_COUNT, _MAX_TYPO_FRACTION = 3, 0.1  # above their sum, a column mixes words and numbers
_MIN_REQUIRED_FRACTION = 0.5  # of a column's cells that are not empty
_OUTLIER_QUANTILE, _OUTLIER_FACTOR = 0.8, 3
_REPEAT_SCORE = 2  # a typical number scores 1
_NUMBER_AMONG_WORDS_PENALTY = 3  # a word among numbers may be a typo, and costs 1
_MIN_SUMMARY_FRACTION = 2 / 3  # of a row's non-zero numbers that are sums or means
_MIN_SUMMARIZED_ROWS = 3
_MAX_EXACT_SUM_ROWS = 50  # a longer sample may omit the middle rows, so a total can exceed its sum
_MEAN_TOLERANCE, _MEAN_DECIMALS = 0.01, 1  # the tolerance is in standard deviations
_MIN_CONTINUOUS_VALUES, _MIN_CONTINUOUS_COLUMNS = 5, 2
_NAMES_PER_MATCH = 2  # unique words that outweigh one matching cell in a header
_MIN_SUBHEADING_WORDS, _MIN_NUMBERED_COLUMNS, _MIN_SEQUENCE_LENGTH = 3, 4, 3


class RowClassification(NamedTuple):
    """One element per sampled row."""

    score: Integers  # negative if the row is not a case
    is_copy: Mask  # equals an earlier row
    is_ambiguous: Mask  # a valid case that also equals the column statistics
    has_new_word: Mask
    has_word_among_numbers: Mask
    may_be_header: Mask
    is_subheading: Mask  # could be units, types or column numbers


class _Sample(NamedTuple):
    """One element per cell. A missing value is neither a number nor a word."""

    texts: np.ndarray
    codes: Integers  # equal for equal texts in one column
    values: Floats
    is_number: Mask
    is_word: Mask


class _Comparison(NamedTuple):
    """How each cell compares with its column."""

    is_repeat: Mask
    is_typical_number: Mask
    is_outlier: Mask
    is_wrong_type: Mask
    is_unique_category: Mask
    is_omitted: Mask  # empty, in a column that is mostly filled


def classify_rows(cells: np.ndarray, is_body: Mask, is_below: Mask) -> RowClassification:
    """Compare each row of `cells` with the `is_body` rows. `is_below` marks the rows after the end of the body."""
    sample = _parse_cells(cells)
    first_indices = _find_first_occurrences(sample.codes)
    comparison = _compare_cells(sample, is_body, _select_reference_rows(sample, first_indices, is_body))
    has_category = (comparison.is_repeat & sample.is_word).any(axis=1)
    has_wrong_word = (comparison.is_wrong_type & sample.is_word).any(axis=1)
    is_summary, is_ambiguous = _find_summaries(sample, comparison, has_category, is_below)
    score = np.where(is_summary, -1, _compute_scores(sample, comparison, has_category, is_below))
    match_counts, name_counts = _count_matches(sample, comparison), comparison.is_unique_category.sum(axis=1)
    has_names = _has_names(sample, name_counts, match_counts) | _is_number_sequence(sample, has_category)
    has_only_names = (name_counts >= _MIN_SUBHEADING_WORDS) & (match_counts == 0)
    return RowClassification(
        score=score,
        is_copy=first_indices != np.arange(len(cells)),
        is_ambiguous=is_ambiguous,
        has_new_word=(sample.is_word & ~comparison.is_repeat).any(axis=1),
        has_word_among_numbers=has_wrong_word,
        may_be_header=has_wrong_word | has_names,
        is_subheading=(has_wrong_word & (score < 0)) | has_only_names | _is_column_numbering(sample, score),
    )


def _parse_cells(cells: np.ndarray) -> _Sample:
    encoded = to_text_array(cells.ravel().tolist()).dictionary_encode()
    texts, indices = encoded.dictionary, to_numpy(encoded.indices).reshape(cells.shape)
    values = parse_numbers(texts).values
    is_word = np.isnan(values)
    is_word[is_word] = [normalize_marker(text) not in _MARKERS for text in filter_texts(texts, is_word).to_pylist()]
    codes = np.unique_inverse(indices + len(texts) * np.arange(cells.shape[1])).inverse_indices
    return _Sample(cells, codes, values[indices], ~np.isnan(values)[indices], is_word[indices])


def _find_first_occurrences(codes: Integers) -> Integers:
    first_indices: dict[bytes, int] = {}
    return np.array([first_indices.setdefault(row.tobytes(), index) for index, row in enumerate(codes)])


def _select_reference_rows(sample: _Sample, first_indices: Integers, is_body: Mask) -> Mask:
    """The body without possible headers and their copies, whose names must not count as repeated values."""
    header_end = is_body.argmax() + np.clip(int(is_body.sum() * _MAX_HEADER_FRACTION), 1, _MAX_HEADER_ROWS)
    max_copies = max(_MAX_HEADER_COPIES, len(is_body) * _MAX_HEADER_COPY_FRACTION)
    is_rare_text = ~sample.is_number.any(axis=1) & (np.bincount(first_indices)[first_indices] <= max_copies)
    may_be_header = (first_indices < header_end) & ((first_indices == np.arange(len(is_body))) | is_rare_text)
    return np.asarray(is_body & ~may_be_header)


def _compare_cells(sample: _Sample, is_body: Mask, is_reference: Mask) -> _Comparison:
    texts, codes, values, is_number, is_word = sample
    occurs_elsewhere = np.bincount(codes[is_reference].ravel(), minlength=codes.size)[codes] > is_reference[:, None]
    occurs_elsewhere &= is_number | is_word
    number_counts, word_counts = is_number[is_body].sum(axis=0), is_word[is_body].sum(axis=0)
    known_counts = number_counts + word_counts
    is_numeric = number_counts >= np.maximum(word_counts, 1)
    is_categorical = occurs_elsewhere[is_body].sum(axis=0) >= _MIN_CATEGORICAL_FRACTION * known_counts
    is_mixed = np.minimum(number_counts, word_counts) > _MAX_TYPO_COUNT + _MAX_TYPO_FRACTION * known_counts
    is_repeat = occurs_elsewhere & (is_categorical | is_word)
    is_wrong_type = np.where(is_numeric, is_word, is_number) & ~is_mixed & ~is_repeat
    is_outlier = _find_outliers(values, is_body)
    return _Comparison(
        is_repeat=is_repeat,
        is_typical_number=is_number & is_numeric & ~is_repeat & ~is_outlier,
        is_outlier=is_outlier,
        is_wrong_type=is_wrong_type,
        is_unique_category=is_word & is_categorical & ~is_wrong_type & (np.bincount(codes.ravel())[codes] == 1),
        is_omitted=(texts == "") & ((texts[is_body] != "").mean(axis=0) >= _MIN_REQUIRED_FRACTION),
    )


def _find_outliers(values: Floats, is_body: Mask) -> Mask:
    magnitudes = np.sort(np.abs(values[is_body]), axis=0)  # NaN sorts last
    ranks = (_OUTLIER_QUANTILE * ((~np.isnan(magnitudes)).sum(axis=0) - 1)).astype(int)
    return np.asarray(np.abs(values) / _OUTLIER_FACTOR > magnitudes[ranks, np.arange(len(ranks))])


def _compute_scores(sample: _Sample, comparison: _Comparison, has_category: Mask, is_below: Mask) -> Integers:
    follows_value = np.maximum.accumulate(sample.is_number | sample.is_word, axis=1)
    is_truncated = (comparison.is_omitted & follows_value).any(axis=1) & ~sample.is_word[:, -1]
    type_penalties = comparison.is_wrong_type * np.where(sample.is_word, 1, _NUMBER_AMONG_WORDS_PENALTY)
    penalties = type_penalties.sum(axis=1) + is_truncated
    scores = (_REPEAT_SCORE * comparison.is_repeat + comparison.is_typical_number).sum(axis=1) - penalties
    # In an irregular row without a known category, a unique word is a label such as "Total", not a rare value.
    has_unexpected_cell = (comparison.is_unique_category | comparison.is_wrong_type).any(axis=1)
    has_label = (is_below | (penalties > 0)) & has_unexpected_cell & ~has_category
    label_scores = np.minimum(scores - comparison.is_unique_category.sum(axis=1), np.where(is_below, -1, 0))
    return np.asarray(np.where(has_label, label_scores, scores))


def _find_summaries(sample: _Sample, comparison: _Comparison, has_category: Mask, is_below: Mask) -> tuple[Mask, Mask]:
    """The rows of column statistics: those that are certain, and those that are also valid cases."""
    is_sum, is_mean = _find_sums_and_means(sample.values, comparison.is_outlier)
    aggregate_counts = (is_sum | is_mean).sum(axis=1)
    is_aggregate = aggregate_counts >= _MIN_SUMMARY_FRACTION * (sample.is_number & (sample.values != 0)).sum(axis=1)
    is_aggregate &= ((is_sum | is_mean) & ~comparison.is_repeat).any(axis=1)
    is_aggregate &= sample.is_word.any(axis=1) | (aggregate_counts > 1)
    has_label = comparison.is_unique_category.any(axis=1) & ~has_category
    is_statistic = (is_aggregate & ~has_category) | (has_label & _is_order_statistic(sample.values, ~has_label))
    is_valid_case = ~(comparison.is_omitted | comparison.is_wrong_type).any(axis=1) & ~is_below
    is_ambiguous = is_statistic & is_valid_case & ~(is_aggregate & is_sum.any(axis=1))
    for row in np.flatnonzero(is_ambiguous):
        is_ambiguous[row] = not any(map(_SUMMARY_LABEL.search, sample.texts[row, sample.is_word[row]]))
    return is_statistic & ~is_ambiguous, is_ambiguous


@np.errstate(all="ignore")
def _find_sums_and_means(values: Floats, is_outlier: Mask) -> tuple[Mask, Mask]:
    """The cells that equal the sum of the `values` above them, and those that equal their mean."""
    sums, counts = _shift_down(np.nancumsum(values, axis=0)), _shift_down((~np.isnan(values)).cumsum(axis=0))
    exceeds_partial_sum = (counts > _MAX_EXACT_SUM_ROWS) & is_outlier & (values > sums)
    is_sum = (values != 0) & (np.isclose(values, sums) | exceeds_partial_sum)
    addends = np.where(is_sum & (values > _shift_down(np.fmax.accumulate(values))), np.nan, values)
    addend_counts = (~np.isnan(addends)).cumsum(axis=0)
    running_means = np.nancumsum(addends, axis=0) / addend_counts
    deviations = np.sqrt(np.nansum((addends - running_means[-1]) ** 2, axis=0) / (addend_counts[-1] - 1))
    means = _shift_down(running_means)
    is_rounded_mean = (values == means.round(_MEAN_DECIMALS)) & (values % 1 > 0)
    is_mean = (np.abs(values - means) < _MEAN_TOLERANCE * deviations) | is_rounded_mean
    return is_sum & (counts >= _MIN_SUMMARIZED_ROWS), is_mean & (counts >= _MIN_SUMMARIZED_ROWS)


def _shift_down(values: np.ndarray) -> Floats:
    return np.vstack([np.full(values.shape[1], np.nan), values[:-1]])


@np.errstate(over="ignore")
def _is_order_statistic(values: Floats, is_case: Mask) -> Mask:
    """The rows that hold the minimum, median or maximum of every continuous column."""
    ordered = np.sort(values[is_case], axis=0)  # NaN sorts last
    columns = np.flatnonzero(1 + (np.diff(ordered, axis=0) > 0).sum(axis=0) >= _MIN_CONTINUOUS_VALUES)
    if len(columns) < _MIN_CONTINUOUS_COLUMNS or is_case.all():
        return np.zeros_like(is_case)
    last = (~np.isnan(ordered[:, columns])).sum(axis=0) - 1
    medians = ordered[last // 2, columns] / 2 + ordered[(last + 1) // 2, columns] / 2
    statistics = ordered[0, columns], medians, ordered[last, columns]
    return np.array(np.any([np.isclose(values[:, columns], row).all(axis=1) for row in statistics], axis=0))


def _count_matches(sample: _Sample, comparison: _Comparison) -> Integers:
    """Each row's cells that match their columns, except names such as Married above Married and Unmarried."""
    counts: Integers = (comparison.is_repeat | comparison.is_typical_number).sum(axis=1)
    may_be_header = comparison.is_unique_category.any(axis=1) & ~sample.is_number.any(axis=1)
    for row in np.flatnonzero(may_be_header)[:_MAX_HEADER_ROWS]:
        for column in np.flatnonzero(comparison.is_repeat[row]):
            name = sample.texts[row, column].lower()
            counts[row] -= any(name in text.lower() != name for text in set(sample.texts[:, column]))
    return counts


def _has_names(sample: _Sample, name_counts: Integers, match_counts: Integers) -> Mask:
    """The rows whose unique words outweigh their matching cells. Several words without a number need only tie."""
    weights = np.where(sample.is_number.any(axis=1) | (name_counts <= 1), _NAMES_PER_MATCH, 1)
    return np.asarray(sample.is_word.any(axis=1) & (name_counts >= weights * match_counts))


def _is_number_sequence(sample: _Sample, has_category: Mask) -> Mask:
    """The first rows whose numbers rise in equal steps, as the names 0, 1, 2 or 2019, 2020, 2021 do."""
    is_sequence = np.zeros_like(has_category)
    may_be_header = (sample.is_number.sum(axis=1) >= _MIN_SEQUENCE_LENGTH) & ~has_category
    for row in np.flatnonzero(may_be_header)[:_MAX_HEADER_ROWS]:
        steps = np.diff(sample.values[row, sample.is_number[row]] / 2)  # halved to prevent overflow
        is_sequence[row] = steps[0] > 0 and (steps == steps[0]).all()
    return is_sequence


def _is_column_numbering(sample: _Sample, scores: Integers) -> Mask:
    """The rows 1, 2, 3 and so on. In a narrow table such a row may be a case, so it needs a negative score."""
    width = sample.values.shape[1]
    is_numbering = (sample.values == np.arange(1, width + 1)).all(axis=1)
    return np.asarray(is_numbering & ((width >= _MIN_NUMBERED_COLUMNS) | (scores < 0)))
