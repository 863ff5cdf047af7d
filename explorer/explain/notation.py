"""Each book's LaTeX symbols for the formulas in arithmetic.py.

$D is the set of scored cases and $v a branch number. The plain notation also has placeholders for translated words.
Where a book has no symbol, as for the error rate, one is coined in its style.
"""

from typing import NamedTuple

from explorer.engine.splits.criteria import Measure
from explorer.language import Message, lazy


class ImpuritySymbols(NamedTuple):
    before: str
    branch: str
    after: str
    gain: str


class Notation(NamedTuple):
    title: Message
    symbols: dict[Measure, ImpuritySymbols]
    split_info: str
    ratio: str


PLAIN_NOTATION = Notation(
    lazy("Plain symbols"),
    {
        Measure.ENTROPY: ImpuritySymbols("H", "H_{$v}", "H_{$after}", "$gain"),
        Measure.GINI: ImpuritySymbols(r"\text{Gini}", r"\text{Gini}_{$v}", r"\text{Gini}_{$after}", "$gain"),
        Measure.ERROR: ImpuritySymbols("E", "E_{$v}", "E_{$after}", "$gain"),
    },
    split_info="$split",
    ratio="$ratio",
)
_ZHOU = Notation(
    lazy("Zhou Zhihua"),
    {
        Measure.ENTROPY: ImpuritySymbols(
            r"\text{Ent}($D)",
            r"\text{Ent}($D^{$v})",
            r"\sum_v \frac{|$D^v|}{|$D|} \text{Ent}($D^v)",
            r"\text{Gain}(D, a)",
        ),
        Measure.GINI: ImpuritySymbols(
            r"\text{Gini}($D)", r"\text{Gini}($D^{$v})", r"\text{Gini_index}($D, a)", r"\text{ΔGini}(D, a)"
        ),
        Measure.ERROR: ImpuritySymbols("E($D)", "E($D^{$v})", "E($D, a)", r"\text{Δ}E(D, a)"),
    },
    split_info=r"\text{IV}(a)",
    ratio=r"\text{Gain_ratio}(D, a)",
)
_LI_HANG = Notation(
    lazy("Li Hang"),
    {
        Measure.ENTROPY: ImpuritySymbols("H($D)", "H(${D}_{$v})", "H($D|A)", "g(D, A)"),
        Measure.GINI: ImpuritySymbols(
            r"\text{Gini}($D)", r"\text{Gini}(${D}_{$v})", r"\text{Gini}($D, A)", r"\text{ΔGini}(D, A)"
        ),
        Measure.ERROR: ImpuritySymbols("E($D)", "E(${D}_{$v})", "E($D, A)", r"\text{Δ}E(D, A)"),
    },
    split_info="H_A(D)",
    ratio="g_R(D, A)",
)
_QUINLAN = Notation(
    lazy("Quinlan and Han"),
    {
        Measure.ENTROPY: ImpuritySymbols(
            r"\text{Info}($D)", r"\text{Info}(${D}_{$v})", r"\text{Info}_A($D)", r"\text{Gain}(A)"
        ),
        Measure.GINI: ImpuritySymbols(
            r"\text{Gini}($D)", r"\text{Gini}(${D}_{$v})", r"\text{Gini}_A($D)", r"\text{ΔGini}(A)"
        ),
        Measure.ERROR: ImpuritySymbols("E($D)", "E(${D}_{$v})", "E_A($D)", r"\text{Δ}E(A)"),
    },
    split_info=r"\text{SplitInfo}_A(D)",
    ratio=r"\text{GainRatio}(A)",
)
NOTATIONS = {"plain": PLAIN_NOTATION, "zhou": _ZHOU, "li-hang": _LI_HANG, "quinlan": _QUINLAN}
