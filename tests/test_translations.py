"""Every message is translated with the same placeholders, and machine-readable output is not translated."""

import re
from io import BytesIO

import pytest
from babel.messages.pofile import read_po

from explorer.check.parse.examples import EXAMPLES, FormatExample
from explorer.check.report import check_tree
from explorer.cli import main
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.language import (
    ENGLISH,
    LANGUAGES,
    find_language,
    format_list,
    join_sentences,
    tr,
    trn,
    use_language,
)
from explorer.locale import extract
from tests.support.languages import CHINESE

CATALOGUES = [language.translations for language in LANGUAGES.values() if language is not ENGLISH]


def extract_placeholders(text):
    return set(re.findall(r"\{[^{}]*\}|%\(\w+\)[sr]|%s", text)), text.count("*")


def find_translation_errors(content):
    for entry in filter(lambda entry: entry.id, read_po(BytesIO(content))):
        english, forms = (entry.id[1], entry.string) if entry.pluralizable else (entry.id, [entry.string])
        if not all(forms) or entry.fuzzy:
            yield f"untranslated: {english}"
        elif any(extract_placeholders(form) != extract_placeholders(english) for form in forms):
            yield f"different placeholders: {english}"


@pytest.mark.parametrize("catalogue", CATALOGUES, ids=lambda catalogue: catalogue.path.name)
def test_every_message_is_translated_with_its_placeholders(catalogue):
    assert list(find_translation_errors(extract.update_po_content(catalogue.path))) == []


@pytest.mark.parametrize("translation", ["", "{nmae} 是叶结点", "是叶结点", "*{name}* 是叶结点"])
def test_a_missing_translation_or_a_wrong_placeholder_is_detected(translation):
    assert list(find_translation_errors(f'msgid "{{name}} is a leaf"\nmsgstr "{translation}"\n'.encode()))


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
@pytest.mark.parametrize("shape", ["dict", "conditions", "rules"])
def test_the_examples_on_check_can_be_pasted(language, shape):
    rows = "sky,wind,class\nclear,10,walk\nclear,30,walk\nclear,35,walk\ngrey,20,walk\ngrey,30,bus\ngrey,35,bus\n"
    with use_language(language):
        data = prepare_table(read_table({"a.csv": str(FormatExample(rows)).encode()})).dataset
        report = check_tree(str(FormatExample("\n".join(EXAMPLES[shape]))), learn_model(data, PRESETS["id3"]))
        assert str(report.submitted_nodes[0].title) == tr("sky")


def test_an_outline_may_be_typed_on_a_chinese_keyboard():
    model = learn_model(prepare_table(read_table(read_source_files("watermelon-3.0"))).dataset, PRESETS["id3"])
    outline = "纹理＝清晰\n｜　密度≤0.3815：否\n｜　密度＞0.3815：是\n"
    outline += "纹理＝稍糊\n｜　触感＝硬滑：否\n｜　触感＝软粘：是\n纹理＝模糊：否"
    assert check_tree(outline, model).is_same


def test_chinese_has_its_own_plurals_lists_and_spacing():
    assert [find_language(tag) for tag in ("zh-CN", "zh_TW", "en-US", "fr", None)] == [
        CHINESE,
        CHINESE,
        ENGLISH,
        None,
        None,
    ]
    with use_language(CHINESE):
        assert trn("{count} leaf", "{count} leaves", 1) == "1 个叶结点"
        assert (str(format_list("abc")), str(join_sentences("甲。", "乙。")), tr("Gain ratio")) == (
            "a、b 和 c",
            "甲。乙。",
            "增益率",
        )


@pytest.mark.parametrize(
    "command",
    [
        "tree weather --prune ebp",
        *(f"tree weather --format {name}" for name in ("rules", "dict", "json", "python")),
        *(f"steps weather --format {name}" for name in ("json", "csv")),
        "evaluate weather --format json",
        "predict golf --cases golf-missing",
    ],
)
def test_machine_readable_output_is_never_translated(command, capsysbinary):
    outputs = []
    for language in ([], ["--language", "zh"]):
        assert main([*command.split(), *language]) == 0
        outputs.append(capsysbinary.readouterr().out)
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("steps watermelon-2.0", "按“纹理”划分"),
        ("tree no-such-file", "没有"),
        ("predict weather", "缺少必需的参数"),
        ("evaluate iris", "准确率"),
    ],
)
def test_the_command_line_is_chinese_only_when_asked(command, expected, capsysbinary, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    for language in (["--language", "zh"], []):
        main([*language, *command.split()])
        assert (expected in b"".join(capsysbinary.readouterr()).decode()) == bool(language)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("纹理", "按纹理划分"),
        ("outlook", "按 outlook 划分"),
        ("纹 理", "按纹 理划分"),
        ("A型", "按 A型划分"),
        ("“甲”", "按“甲”划分"),
    ],
)
def test_only_non_chinese_values_are_padded_with_spaces(name, expected):
    assert tr("按 {name} 划分", name=name) == expected
