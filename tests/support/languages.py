import re

from explorer.language import LANGUAGES

CHINESE, INDONESIAN = LANGUAGES["zh"], LANGUAGES["id"]


def find_unlocalized_numbers(text):
    """Find decimal points, except in C4.5 and in node numbers such as 1.2, and decimals in comma-separated lists."""
    text = re.sub(r"C4\.5|(?<![\d.])1(\.\d)+(?!\d)", "", text)
    return re.findall(r"\d+\.\d+|\d+,\d+, \d+|\d+, \d+,\d+", text)
