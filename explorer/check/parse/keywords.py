"""Keywords that programs print around the dataset's names. All are in lower case."""

import re

# Longer spellings come first, because the shorter ones are their prefixes.
OPERATORS = {
    "less than or equal to": "<=", "greater than or equal to": ">=", "less than": "<", "greater than": ">",
    "at most": "<=", "at least": ">=", "not equal to": "!=", "equal to": "=",
    "<=": "<=", "≤": "<=", "⩽": "<=", "≦": "<=", "小于等于": "<=", ">=": ">=", "≥": ">=", "⩾": ">=", "≧": ">=",
    "大于等于": ">=", "!==": "!=", "!=": "!=", "≠": "!=", "<>": "!=", "~=": "!=", "/=": "!=", "不等于": "!=",
    "===": "=", "==": "=", "=": "=", "等于": "=", "<": "<", ">": ">", "小于": "<", "大于": ">",
}  # fmt: skip


def _build_word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MISSING_MARKERS = _build_word_set("? nan na n/a <na> none null nil missing unknown -") | {""}
NULL_MARKERS = _build_word_set("none null nil nullptr undefined nan <nil>") | {""}
EMPTY_MARKERS = NULL_MARKERS | _build_word_set("undefind empty unknown ? n/a")

YES = _build_word_set("y yes true t 1 是 ja ya oui sí sim да")
NO = _build_word_set("n no false f 0 否 nein tidak non não нет")
LEFT_WORDS, RIGHT_WORDS = _build_word_set("left l 左"), _build_word_set("right r 右")
# The only synonyms that are matched by meaning to the dataset's own yes and no.
POSITIVE = YES | _build_word_set("好瓜 好 good positive pos + 有 si")
NEGATIVE = NO | _build_word_set("坏瓜 坏 bad negative neg - 无 不是")

LEAF = _build_word_set(
    "class classification classify label leaf predict predicts prediction predicted pred return result results "
    "answer verdict output decision outcome final target category terminal leafnode print println "
    "类别 叶节点 叶子 结果 预测"
)
ATTRIBUTE = _build_word_set(
    "attribute attr att feature feat column col variable var index idx axis dim field 属性 特征"
)
THRESHOLD = _build_word_set("threshold thresh thr cut cutoff cutpoint pivot at 阈值")
CHILDREN = _build_word_set("children child branches branch subtrees subtree kids edges nodes next sons childs")
FILLER = CHILDREN | _build_word_set(
    "node root tree split splits splitting on by test question ask check value val case switch match the a as "
    "subset go to do end endif fi begin break pass float int double str string number parsefloat parsedouble "
    "decisionnode internal name of with for 节点 根节点 决策树"
)
STATISTIC = _build_word_set(
    "gain gains ig gr info infogain information ratio gainratio entropy gini impurity error errors err score "
    "samples sample n num count counts total cases rows row instances examples records items weight weights w size "
    "depth level id node rule path support confidence conf coverage covers accuracy acc probability prob p purity "
    "distribution dist value values lift mse loss 信息增益 增益 增益率 样本 样本数 熵 规则"
)
FALLBACK = _build_word_set("majority default fallback mode common")
CONNECTIVES = {
    "if": "if", "when": "if", "where": "if", "如果": "if", "若": "if",
    "elif": "elif", "elsif": "elif", "elseif": "elif",
    "else": "else", "otherwise": "else", "default": "else", "other": "else", "others": "else", "_": "else",
    "否则": "else", "and": "and", "且": "and", "并且": "and", "then": "then", "则": "then", "那么": "then",
}  # fmt: skip

_IDENTIFIER_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_a-zA-Z]+")


def split_identifier(identifier: str) -> list[str]:
    """Split `trueBranch` or `true_branch` into `["true", "branch"]`."""
    return [part.lower() for part in _IDENTIFIER_PART.findall(identifier)]
