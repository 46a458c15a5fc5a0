"""One self-contained web page on the mistakes that a class made."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...base.notes import counted
from ...charts.markup import Markup, show, table
from ...exercises.judging.mistakes import FEEDBACK
from ...exercises.prose import prose
from .hand_ins import HandIn
from .results import Result, answer_text

PAGE_START = '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta name="generator" content="nlwidgets">'
_UNNAMED = {
    "wrong": "Wrong in some other way.",
    "close": "Close, but with too few digits.",
    "incomplete": "Right as far as it went.",
}
_SYMBOLS = {"beta": "β", "lambda": "λ", "sigma": "σ", "sum": "Σ", "le": "≤", "ge": "≥", "times": "×", "cdot": "·"}


def mistakes_page(results: Mapping[HandIn, list[Result]], remarks: Sequence[str]) -> bytes:
    """Names appear only among the `remarks`, which are folded away so that the page can be shown in class."""
    by_question = [list(own) for own in zip(*results.values(), strict=True)]
    items = "".join(f"<li>{show(remark)}</li>" for remark in remarks)
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    parts = [
        PAGE_START,
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>What the class got wrong</title><style>{style}</style></head><body><h1>What the class got wrong</h1>",
        f"<p>{counted(len(results), 'student')}, {counted(len(by_question), 'question')}.</p>",
        f"<details><summary>{counted(len(remarks), 'note')} on the hand-ins</summary><ul>{items}</ul></details>"
        * bool(remarks),
        _commonest(results),
        "<h2>Questions, hardest first</h2>",
        *map(_section, sorted(by_question, key=_ease)),
        "</body></html>\n",
    ]
    return "\n".join(parts).encode(errors="replace")


def _ease(own: list[Result]) -> tuple[bool, bool, int]:
    is_untouched = not any(result.history.attempts for result in own)
    return is_untouched, own[0].task.points == 0, sum(result.verdict.correct for result in own)


def _commonest(results: Mapping[HandIn, list[Result]]) -> str:
    made = Counter(name for own in results.values() for name in {n for r in own for n in r.mistakes if n in FEEDBACK})
    rows = [
        [name, _bar(count, len(results)), _readable(FEEDBACK[name])]
        for name, count in sorted(made.items(), key=lambda pair: (-pair[1], pair[0]))[:5]
    ]
    return f"<h2>The commonest mistakes</h2>{table(['Mistake', 'Students', 'Feedback'], rows)}" if rows else ""


def _section(own: list[Result]) -> str:
    task, size = own[0].task, len(own)
    right, wrong = sum(r.verdict.correct for r in own), sum(r.verdict.is_attempt and not r.verdict.correct for r in own)
    shares = {"right": right, "wrong": wrong, "with no answer that counts": size - right - wrong}
    strip = "".join(f'<span class="{name.split()[0]}" style="flex:{count}"></span>' for name, count in shares.items())
    tally = ", ".join(f"{count} {name}" for name, count in shares.items() if count)
    hints, solutions = (sum(bool(result.history.count(kind)) for result in own) for kind in ("hint", "solution"))
    helped = f"; {hints} took a hint and {solutions} saw the solution" * bool(task.points and hints + solutions)
    varies = "<p class='faint'>One of several variants.</p>" * (len({id(result.task) for result in own}) > 1)
    rows = []
    for name, count in Counter(name for result in own for name in result.mistakes).most_common():
        maker = next(result for result in own if name in result.mistakes)
        example = Markup(f"<code>{show(answer_text(maker.mistakes[name], 90))}</code>")
        at_the_end = sum(result.verdict.mistake == name for result in own)
        rows.append([name, _bar(count, size), at_the_end, _readable(_feedback(maker, name)), example])
    header = ["Mistake", "In any attempt", "In the answer that counts", "Feedback", "An example"]
    return (
        f"<section><h3>{show(task.id)}</h3>{_readable(task.prompt)}{varies}<div class='strip'>{strip}</div>"
        f"<p class='faint'>{tally}{helped}.</p>{table(header, rows) if rows else ''}</section>"
    )


def _feedback(result: Result, name: str) -> str:
    assert result.task.judge
    known = {mistake.name: mistake.feedback for mistake in result.task.judge.mistakes}
    return known.get(name) or _UNNAMED.get(name) or result.task.judge(result.mistakes[name]).feedback


def _bar(count: int, size: int) -> Markup:
    return Markup(f'<span class="bar"><span style="width:{100 * count / size:.0f}%"></span></span> {count}')


def _readable(markdown: str) -> Markup:
    """Simple mathematics as HTML, since the page loads no typesetter."""

    def untex(match: re.Match[str]) -> str:
        text = re.sub(r"\\(?:mathrm|text|operatorname|left|right|[,;! ])", "", match[1])
        text = re.sub(r"\\([a-zA-Z]+)", lambda word: _SYMBOLS.get(word[1], f"{word[1]} "), text)
        for sign, tag in (("_", "sub"), (r"\^", "sup")):
            text = re.sub(rf"{sign}(\{{[^{{}}]*\}}|[^&<])", rf"<{tag}>\1</{tag}>", text)
        return f"<i>{text.replace('{', '').replace('}', '').replace('-', '−')}</i>"

    return Markup(re.sub(r"\\[(\[](.*?)\\[)\]]", untex, prose(markdown), flags=re.DOTALL))
