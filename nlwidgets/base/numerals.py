"""The one grammar of numerals, for typed answers and for the cells of a table."""

import re
from decimal import Decimal

PLAIN_CHARACTERS = str.maketrans("\u00a0\u202f\u2009−–’０１２３４５６７８９．，－％", "   --'0123456789.,-%")
"""For `str.translate`: typographers' and full-width characters as a plain keyboard gives them."""

_NUMERAL = r"""[+-]?
    (?: (?: \d+
          | [1-9]\d{0,2} ([GROUP' ])\d{3} (?:\1\d{3})*  # thousands
          | [1-9]\d? (?:[GROUP]\d\d)+ [GROUP]\d{3} )      # lakhs and crores
        (?:[MARK]\d*)?
      | [MARK]\d+ )
    (?:[eE][+-]?\d{1,4})?"""
_STYLES = {
    mark: re.compile(_NUMERAL.replace("MARK", mark).replace("GROUP", group), re.VERBOSE | re.ASCII)
    for mark, group in ((".", ","), (",", "."))
}


def readings(numeral: str) -> dict[str, Decimal]:
    """The number under each decimal mark that could be meant, with the digits that were written.

    >>> readings("1 210,970"), readings("1,210")
    ({',': Decimal('1210.970')}, {'.': Decimal('1210'), ',': Decimal('1.210')})
    """
    return {
        mark: Decimal(re.sub(rf"[^\deE+\-{mark}]", "", numeral).replace(",", "."))
        for mark, style in _STYLES.items()
        if style.fullmatch(numeral)
    }
