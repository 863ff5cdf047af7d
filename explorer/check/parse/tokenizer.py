"""Tokenizer that splits a line into names, operators and connectives, and drops decoration and statistics."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from explorer.check.parse import keywords
from explorer.check.parse.groups import EMPTY_GROUP, compile_group_pattern, is_group
from explorer.check.parse.keywords import OPERATORS, split_identifier
from explorer.check.parse.names.matcher import NameMatcher, parse_column_number
from explorer.check.parse.normalization import parse_number
from explorer.language import get_language

MAX_LINE_LENGTH = 10_000


class Token(NamedTuple):
    """`kind` is one of:

    name, number     a word, a number or a group of values, whether or not it is in the dataset
    op               a comparison operator
    cut              a keyword before a threshold that has no operator
    then             a colon, an arrow or `then`
    leaf, test       a keyword before a class, or before an attribute
    counts           class counts, with the majority class as `text`
    if, elif, else, and, question_mark
    other            anything else, which no parser accepts
    """

    kind: str
    text: str = ""


Tokens = tuple[Token, ...]
THEN, LEAF, EQUALS, END = Token("then"), Token("leaf"), Token("op", "="), Token("end")

SIGNS = "|".join(rf"\b{re.escape(sign)}\b" if " " in sign else re.escape(sign) for sign in OPERATORS)
_UNSPACED = r"[\u2e80-\ud7ff]"  # Chinese, Japanese and Korean put no space around a name
_LETTER = r"[^\W\u2e80-\ud7ff]"
_BEFORE_NAMES = r"""
    (?P<comment>(?:(?<!\S)\#|//)\ .*)
  | (?P<arrow>-{1,9}>|={1,3}>(?!=|[-.\d]+\ ?:)|[→⇒➔➜⟶↳▶►]|:-(?!\d))
  | (?<!\w)[A-Za-z_]\w*(?:\[(?::,\ ?)?(?P<column>\d+)\](?![^\s=<>!).?:])|(?=\[['"]|\.get\w*\())
  | (?P<quoted>(?<!\w)(?:'[^'\n]*'|"[^"\n]*")(?!\w))
"""
_AFTER_NAMES = rf"""
    (?P<number>(?:(?<!{_LETTER}|-)[-−+])?(?:\d+(?:\.\d+)?|(?<!\.)\.\d+)(?:e[-+]?\d+)?(?!-?{_LETTER}))(?P<percent>\ ?%)?
  | (?P<op>{SIGNS}|\.equals(?:IgnoreCase)?\b|∈|∉|¬|!(?=[\w(]))
  | \.get\w*(?=\() | \b(?:np|numpy)\.\w+ | \barray(?=\() | ,\ dtype=[^)]{{1,20}} | \bSystem\.out\.
  | (?P<word>{_LETTER}+(?:[-/'.](?!get\w*\(|equals){_LETTER}+)*)
  | (?P<unspaced>{_UNSPACED}(?:(?!KNOWN|{SIGNS})(?=\w){_UNSPACED})*)(?<=\w)
  | (?P<punctuation>[][(){{}}:?,&∧^~@$]|\|\|)
"""
_RULE_LABEL = re.compile(r"R\d+")
_MEMBERSHIP = re.compile(r"(?i)(?:\bin|[∈∉])$")
_COMMA_DECIMALS = re.compile(r",(\d++(?:[eE][-+]?\d++)?)(?![.,]\d|\w)")
_ANGLED = re.compile(r"<(\w+)>")
_PUNCTUATION_KINDS = {":": "then", "?": "question_mark", ",": "and", "&": "and", "∧": "and", "^": "and"}
_FINAL_KINDS = {"fallback": "leaf", "statistic": "other", "number": "name"}
_NAME_KINDS = ("name", "number", "counts", "question_mark", "class_column")
_SEPARATORS = (EQUALS, Token("then", ":"))  # between a caption and its value
_OPERATOR_WORDS = {"is": "=", "in": "=", "equals": "=", "eq": "=", "not": "!=", "ne": "!="}
_TO_ASCII = str.maketrans("“”„‘’：，｛｝（）【】？＝＜＞\u00a0\u3000", '"""\'\':,{}()[]?=<>  ')


def normalize_punctuation(text: str) -> str:
    """Replace typographic quotes and full-width punctuation with ASCII."""
    return text if text.isascii() else text.translate(_TO_ASCII)


@lru_cache(16)
def _compile_token_pattern(irregular_names: tuple[str, ...], splits_unspaced: bool) -> re.Pattern[str]:
    """With `splits_unspaced`, a name also matches inside a longer run of Chinese, Japanese or Korean text."""

    def build_name_pattern(name: str) -> str:
        if not re.search(r"\w", name):
            return rf"(?<![^\s(\[:>=]){re.escape(name)}(?![^\s)\]:,])"
        if splits_unspaced and re.fullmatch(f"{_UNSPACED}+", name):
            return re.escape(name)
        start = rf"(?<!{_LETTER if splits_unspaced else r'\w'})" if name[0].isalnum() else ""
        return start + re.escape(name) + rf"(?!{_LETTER}|\.\d|(?!{SIGNS}){'(?!)' if splits_unspaced else _UNSPACED})"

    known_pattern = "|".join(build_name_pattern(normalize_punctuation(name)) for name in irregular_names) or "(?!)"
    after_names = _AFTER_NAMES.replace("KNOWN", known_pattern if splits_unspaced else "(?!)")
    return re.compile(f"{_BEFORE_NAMES}|(?P<known>{known_pattern})|{after_names}", re.VERBOSE | re.IGNORECASE)


def _match_decimal_comma(number: re.Match[str], preceding: list[Token]) -> re.Match[str] | None:
    """Match the decimals after `number` if it starts a threshold such as `<= 22,5`. Other commas separate items."""
    previous, digits = preceding[-1] if preceding else END, number[0].lstrip("-−+")
    is_threshold = previous.kind == "cut" or (previous.kind == "op" and previous.text[0] in "<>")
    if not (is_threshold and digits.isdecimal() and (decimals := _COMMA_DECIMALS.match(number.string, number.end()))):
        return None
    may_be_thousands = re.fullmatch(r"[1-9]\d{0,2},\d{3}", digits + decimals[0])
    return None if may_be_thousands and not get_language().has_decimal_comma else decimals


class Lexer:
    """Dataset names take precedence over keywords: a column may be called `size`, and a value `left` or `<=30`."""

    def __init__(self, names: NameMatcher, skips_unknown_words: bool = False) -> None:
        self.names, self.skips_unknown_words = names, skips_unknown_words
        splits_unspaced = skips_unknown_words or bool(names.keywords)
        candidates = (*names.spellings, *names.keywords, "否则") if splits_unspaced else ()
        unspaced = (name for name in candidates if re.fullmatch(f"{_UNSPACED}+", name))
        irregular_names = sorted({*names.irregular_names, *unspaced}, key=lambda name: (-len(name), name))
        self._pattern = _compile_token_pattern(tuple(irregular_names), splits_unspaced)
        self._group_pattern = compile_group_pattern(map(normalize_punctuation, irregular_names))
        self.tokenize, self._get_word_token = cache(self._tokenize_uncached), cache(self._classify_word)

    def _tokenize_uncached(self, text: str) -> Tokens:
        if text in self.names.spellings:
            return (Token("name", text),)
        if len(text) > MAX_LINE_LENGTH:
            return (Token("other"),)
        if tokens := self._tokenize_j48_line(text):
            return tokens
        text = _ANGLED.sub(
            lambda name: name[1] if self.names.has_name(name[1]) else name[0], normalize_punctuation(text)
        )
        return self._normalize_tokens(self._remove_brackets(self._scan_tokens(text)))

    def _tokenize_j48_line(self, text: str) -> Tokens:
        """Fast path for J48's line format, which also handles names that contain operators. Empty if no match."""
        names = self.names
        for sign in re.finditer(" (<=|>|!?=) ", text):
            name, suffix = text[: sign.start()], text[sign.end() :]
            if name not in names.spellings or not names.is_attribute(name):
                continue
            for end in [*(colon.start() for colon in re.finditer(": ", suffix[:500])), len(suffix)]:
                operand, label = suffix[:end], re.sub(r" \([\d./]+\)$", "", suffix[end + 2 :])
                if end < len(suffix) and not (label in names.spellings and names.is_class(label)):
                    continue
                if operand in names.spellings or parse_number(operand):
                    condition = Token("name", name), Token("op", sign[1]), Token("name", operand)
                    return (*condition, THEN, LEAF, Token("name", label)) if label else condition
        return ()

    def _scan_tokens(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        word_matches: list[re.Match[str]] = []  # consecutive words separated only by spaces
        offset = 0
        while match := self._pattern.search(text, offset):
            kind, lexeme, offset = match.lastgroup, match[0], match.end()
            if kind == "punctuation" and (group := self._match_group(text, match.start())):
                words = [word[0] for word in word_matches]
                has_operator = bool(words) and words[-1].lower() == "in"  # even if `in` is also a value
                tokens += self._tokenize_words(words[: len(words) - has_operator]) + [EQUALS] * has_operator
                tokens.append(Token("name", group))
                word_matches, offset = [], match.start() + len(group)
                continue
            if kind == "unspaced" or (kind == "known" and not self.names.has_name(lexeme) and lexeme.isalpha()):
                kind = "word"
            if word_matches and (kind != "word" or text[word_matches[-1].end() : match.start()].strip()):
                tokens += self._tokenize_words([word[0] for word in word_matches])
                word_matches = []
            if kind == "word":
                word_matches.append(match)
            elif kind == "column":
                name = lexeme.partition("[")[0]
                tokens.append(Token("name", name if self.names.is_class(name) else f"x[{match[kind]}]"))
            elif kind in ("quoted", "known"):
                tokens += self._tokenize_quoted(lexeme[1:-1] if kind == "quoted" else lexeme)
            elif kind == "op":
                tokens.append(Token("op", OPERATORS.get(lexeme.lower(), "!=" if lexeme in "∉¬!" else "=")))
            elif kind == "punctuation":
                kind = "filler" if self.names.keywords.get(lexeme) == "" else "other"
                tokens.append(Token(_PUNCTUATION_KINDS.get(lexeme, lexeme if lexeme in "()[]{}" else kind), lexeme))
            elif kind == "number" and (decimals := _match_decimal_comma(match, tokens)):
                tokens.append(Token("number", f"{lexeme}.{decimals[1]}"))
                offset = decimals.end()
            elif kind in ("number", "arrow"):
                tokens.append(THEN if kind == "arrow" else Token("number", lexeme))
        return tokens + self._tokenize_words([word[0] for word in word_matches])

    def _match_group(self, text: str, start: int) -> str | None:
        """Return the group of values at `start`. Brackets also hold counts, so it needs `in`, or only known values."""
        if not (match := self._group_pattern.match(text, start)):
            return None
        group, prefix = match[0], text[:start].rstrip()
        if _MEMBERSHIP.search(prefix[-3:]):
            return group if is_group(group) or group == EMPTY_GROUP else None
        name = prefix.rstrip("=!≠ ").rpartition("if ")[2]
        is_operand = prefix.endswith(("=", "≠")) and self.names.is_attribute(name)
        if not is_group(group) or (not is_operand and (prefix or group[0] != "{")):
            return None
        values = self.names.list_values(name or None, group)
        return group if all(self.names.is_value_of(name or None, value) for value in values) else None

    def _tokenize_quoted(self, text: str) -> list[Token]:
        if self.names.is_class_column(text) and not self.names.has_name(text):
            return [Token("class_column", text)]
        if not self.names.has_name(text) and re.search("[<=>≤≥∈∉]| in [{[(]", text) and not re.search("['\"]", text):
            return self._scan_tokens(text)
        return [Token("name", text)]

    def _tokenize_words(self, words: list[str]) -> list[Token]:
        """Merge consecutive `words` that form one name: a known one such as `petal width`, or an unknown one."""
        tokens: list[Token] = []
        start, was_unknown = 0, False
        while start < len(words):
            ends = range(min(len(words), start + 3), start + 1, -1)
            end = next((end for end in ends if self.names.has_name(" ".join(words[start:end]))), start + 1)
            token = self._get_word_token(" ".join(words[start:end]))
            is_unknown = token.kind == "name" and not self.names.has_name(token.text) and parse_side(token.text) is None
            if is_unknown and was_unknown:
                token = Token("name", f"{tokens.pop().text} {token.text}")
            tokens.append(token)
            start, was_unknown = end, is_unknown
        return tokens

    def _classify_word(self, text: str) -> Token:
        names = self.names
        if (meaning := names.keywords.get(text.casefold())) is not None:  # confirmed by the user
            if meaning in OPERATORS:
                return Token("op", OPERATORS[meaning])
            text = meaning or "the"
        lower = text.lower()
        is_keyword = lower in keywords.CONNECTIVES or lower in _OPERATOR_WORDS
        is_name = text in names.spellings or (names.has_name(text) and not is_keyword)
        if is_name or parse_column_number(text) is not None:
            return Token("name", text)
        if names.is_class_column(text):
            return Token("class_column", text)
        if "." in text and names.is_attribute(field := text.rpartition(".")[2]):
            return Token("name", field)
        if lower in keywords.CONNECTIVES:
            return Token(keywords.CONNECTIVES[lower], lower)
        if lower in _OPERATOR_WORDS:
            return Token("op", _OPERATOR_WORDS[lower])
        if re.fullmatch(r"[\d./]+", text):
            return Token("number", text)
        parts = set(split_identifier(text))
        content_parts = parts - keywords.FILLER
        if len(content_parts) == 1 and len(parts) > 1 and parse_side(side := min(content_parts)) is not None:
            return Token("name", side)
        for kind, kind_keywords in (("leaf", keywords.LEAF), ("test", keywords.ATTRIBUTE), ("cut", keywords.THRESHOLD)):
            if content_parts and content_parts <= kind_keywords:
                return Token(kind, lower)
        if content_parts & keywords.FALLBACK:
            return Token("fallback", lower)
        if (not content_parts and text != "A") or _RULE_LABEL.fullmatch(text):
            return Token("filler", lower)
        if content_parts and content_parts <= keywords.STATISTIC and parse_side(text) is None:
            return Token("statistic", text)
        return Token("other" if lower == "or" else "name", text)

    def _remove_brackets(self, tokens: list[Token]) -> list[Token]:
        levels: list[list[Token]] = [[]]
        for token in tokens:
            if token.kind in ("(", "[", "{") and len(levels) < 10:
                levels.append([])
            elif token.kind in (")", "]", "}") and len(levels) > 1:
                contents = levels.pop()
                levels[-1] += self._filter_bracket_contents(contents, levels[-1], token.kind)
            elif token.kind not in (")", "]", "}"):
                levels[-1].append(token)
        return self._remove_statistics([token for level in levels for token in level])

    def _filter_bracket_contents(self, contents: list[Token], preceding: list[Token], bracket: str) -> list[Token]:
        """Return the tokens of `contents` that belong to the tree, without counts, units and statistics."""
        names = self.names
        # `covers` starts the statistics of an exported rule.
        if contents and contents[0] == Token("statistic", "covers"):
            return []
        if (majority_class := self._find_majority_class(contents)) is not None:
            self._drop_caption(preceding)
            return [Token("counts", majority_class)]
        follows_name = bool(preceding) and preceding[-1].kind in _NAME_KINDS
        if follows_name and len(contents) == 1 and names.is_attribute(preceding[-1].text) and bracket == ")":
            is_unit = contents[0].kind == "name" and not names.has_name(contents[0].text)
            return [] if is_unit else contents
        if len(contents) == 1 and not follows_name:
            return contents
        if contents and all(token.kind in ("number", "and") for token in contents):
            self._drop_caption(preceding)
            return []
        contents = self._remove_statistics(contents, in_brackets=True)
        is_test = any(
            token.kind in ("cut", "leaf", "test")
            or (token.kind == "op" and (token.text != "=" or not index))
            or (token.kind == "name" and (names.is_attribute(token.text) or token.text.startswith("x[")))
            for index, token in enumerate(contents)
        )
        if is_test or not any(token.kind == "number" for token in contents):
            return [token for token in contents if token.kind != "statistic"]
        return [t for t in contents if t.kind == "counts" or (t.kind == "name" and names.has_name(t.text))]

    @staticmethod
    def _drop_caption(tokens: list[Token]) -> None:
        """Remove a trailing caption such as `counts =` from `tokens`."""
        is_caption = len(tokens) > 1 and tokens[-1] in _SEPARATORS and tokens[-2].text.lower() in keywords.STATISTIC
        if is_caption and tokens[-2].kind != "name":
            del tokens[-2:]
        while tokens and tokens[-1].kind != "number" and tokens[-1].text.lower() in ("counter", "counts", "weights"):
            tokens.pop()

    def _find_majority_class(self, tokens: list[Token]) -> str | None:
        """Parse class counts such as `{'yes': 3, 'no': 1}`, `No=0, Yes=4` or `9 yes, 5 no`."""
        items = [token for token in tokens if token.kind not in ("and", "then") and token != EQUALS]
        if not items or len(items) % 2:
            return None
        for classes, counts in ((items[::2], items[1::2]), (items[1::2], items[::2])):
            numbers = [number[0] for token in counts if (number := parse_number(token.text.rstrip("%")))]
            labels = [token.text for token in classes]
            are_paired = classes[0].kind == "name" or any(token.kind == "then" for token in tokens)
            if len(numbers) == len(classes) and are_paired and all(map(self.names.is_class, labels)):
                return self.names.find_majority_class(list(zip(labels, numbers, strict=True)))
        return None

    def _remove_statistics(self, tokens: list[Token], in_brackets: bool = False) -> list[Token]:
        """Remove `gain = 0.25`, `3 samples` and, in brackets, `majority: yes`."""
        result: list[Token] = []
        for token in tokens:
            start = len(result) - (bool(result) and result[-1] in _SEPARATORS)
            caption = result[start - 1] if start else THEN
            is_compared = start > 1 and result[start - 2].kind in ("op", "cut", "leaf")
            if token.kind == "number" and self._is_caption(caption, in_brackets) and not is_compared:
                while start > 1 and result[start - 2].kind == "statistic":
                    start -= 1
                del result[start - 1 :]
            elif token.kind == "name" and in_brackets and (caption.kind == "fallback" or caption.text == "default"):
                result[start - 1 :] = [Token("counts", token.text)]
            elif token.kind == "statistic" and self._ends_with_quantity(result):
                result.pop()
            elif not (token.kind == "leaf" and caption.kind == "fallback"):
                result.append(token)
        return result

    def _is_caption(self, token: Token, in_brackets: bool) -> bool:
        lower = token.text.lower()
        if token.kind != "name":
            return token.kind == "statistic" or (token.kind == "filler" and lower == "node")
        if (attribute := self.names.find_attribute(token.text)) is None:
            return token.text == "n" and (in_brackets or not self.names.has_name("n"))
        values = self.names.data.attributes[attribute].values
        return in_brackets and lower in keywords.STATISTIC and bool(values) and not any(map(parse_number, values or ()))

    @staticmethod
    def _ends_with_quantity(tokens: list[Token]) -> bool:
        is_operand = len(tokens) > 1 and tokens[-2].kind in ("op", "cut")
        return bool(tokens) and tokens[-1].kind == "number" and not is_operand

    def _normalize_tokens(self, tokens: list[Token]) -> Tokens:
        result: list[Token] = []
        previous = THEN
        for token, next_token in zip(tokens, [*tokens[1:], END], strict=False):
            is_absorbed = token in _SEPARATORS and previous.kind in ("filler", "leaf", "test", "cut", "fallback")
            previous = token
            if token.kind == "class_column":  # `play = yes`; on its own it may be a class label
                is_caption = next_token == EQUALS or next_token.kind == "then"
                previous = token = LEAF if is_caption else Token("name", token.text)
            is_final_number = token.kind == "number" and next_token.kind == "end"
            is_score = is_final_number and [each.kind for each in result[-2:]] == ["name", "question_mark"]
            if is_absorbed or is_score or token.kind == "filler":
                continue
            if token.kind == "number" and token.text.isdigit() and result and result[-1].kind == "test":
                token = Token("name", token.text if self.names.has_name(token.text) else f"column {token.text}")
            if token.kind == "op" and result and result[-1].kind == "op" and "=" in (result[-1].text, token.text):
                result[-1] = result[-1] if token == EQUALS else token  # `is not`, `not in`, `= <=75`
            elif token.kind == "if" and result and result[-1].kind == "else":
                result[-1] = Token("elif")
            else:
                result.append(Token(_FINAL_KINDS.get(token.kind, token.kind), token.text))
        return tuple(result)


def parse_side(text: str) -> bool | None:
    """Return True if `text` means yes or left, False if it means no or right, and otherwise None."""
    lower = text.lower()
    if lower in keywords.YES or lower in keywords.LEFT_WORDS:
        return True
    return False if lower in keywords.NO or lower in keywords.RIGHT_WORDS else None
