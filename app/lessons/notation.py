"""How numbers, cells, sums and TeX in a lesson become HTML."""

import re
from collections.abc import Iterable
from html import unescape

from markupsafe import Markup

_TEX = re.compile(r"\$\$(.+?)\$\$|([(“]?)\$(.+?)\$(-\w+|[,.;:?)”]*)", re.DOTALL)
_TAKES_LIMITS = re.compile(r"(?:(?<=\\sum)|(?<=\\max)|(?<=argmax\}))(?=_)")


def fixed(number: float, decimals: int = 3) -> str:
    return f"{number:z,.{decimals}f}".replace("-", "−")


def rounded(number: float, decimals: int = 3) -> str:
    """Trailing zeros stay where they are digits of a longer number: 0.1, but 0.100 for 0.1002."""
    text, exact = fixed(number, decimals), abs(number - round(number, decimals)) < 1e-5
    return text.rstrip("0").rstrip(".") if decimals and exact else text


def figures(number: float, digits: int = 2) -> str:
    """To that many significant digits."""
    return rounded(float(f"{number:.{digits}g}"), 12)


def percent(share: float, decimals: int = 1) -> str:
    return f"{rounded(100 * share, decimals)}%"


def factor(number: float) -> str:
    """A number that follows a sign, and so needs brackets if it is negative."""
    text = rounded(number)
    return f"({text})" if text.startswith("−") else text


def shown(value: object) -> object:
    """What `{{ value }}` prints."""
    match value:
        case float() | int():
            return rounded(value)
        case (int(row), int(column)):
            return f"[{row},\N{NO-BREAK SPACE}{column}]"
    return value


def terms(items: Iterable[object], pattern: str, between: str = " + ", **more: object) -> Markup:
    """A sum written out: `pattern` with each item's fields. Lines break only between terms."""
    written = []
    for item in items:
        fields = vars(item) | more
        texts = {name: shown(value) for name, value in fields.items()}
        factors = {name: factor(v) for name, v in fields.items() if isinstance(v, float)}
        # A number that opens a term or a bracket needs no brackets of its own.
        opened = re.sub(r"(?<=[+−×] )\{(\w+)\}", r"{factors[\1]}", pattern)
        written.append(opened.format(factors=factors, **texts))
    written[1:] = [
        f"({text})" if "+" in between and text[0] == "−" else text for text in written[1:]
    ]
    return Markup(between).join(
        Markup('<span class="unbroken">{}</span>').format(t) for t in written
    )


def mark_tex(html: str) -> Markup:
    """Wraps `$...$` and `$$...$$` for the page to typeset. Punctuation stays on their line."""

    def mark(match: re.Match[str]) -> str:
        display, before, inline, after = match.groups()
        if display:
            # The page sets displays as inline maths, so that they can wrap on a phone.
            tex = _TAKES_LIMITS.sub(r"\\limits", unescape(display))
            return Markup('<span class="tex display">{}</span>').format(tex)
        tex = Markup('<span class="tex">{}</span>').format(unescape(inline))
        return Markup('<span class="unbroken">{}{}{}</span>').format(before, tex, after)

    return Markup(_TEX.sub(mark, html))


FILTERS = (fixed, rounded, figures, percent, factor, terms)
