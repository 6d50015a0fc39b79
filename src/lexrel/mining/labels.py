"""Readable names for relations: the one place in mining that reads spelling."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Postfix, Prefix

_LEAST_SHARE = 0.3
_LEAST_STEM = 2
_PAIRS_READ = 200


def label(pairs: Sequence[tuple[str, str]]) -> str:
    """The clearest of the pairs, given best first, and the change of spelling that they share."""
    changes = [_change(head.lower(), tail.lower()) for head, tail in pairs[:_PAIRS_READ]]
    change, count = max(Counter(filter(None, changes)).items(), key=lambda c: c[1], default=("", 0))
    if count < max(_LEAST_SHARE * len(changes), 2):
        return ":".join(pairs[0])
    return f"{':'.join(pairs[changes.index(change)])} ({change})"


def distinct_labels(labels: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    numbered = []
    for name in labels:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return numbered


def _change(head: str, tail: str) -> str:
    """Such as "…s", "un…", "…ing → …ed" or "…s… → …z…". Empty if the words share no stem."""
    start = Prefix.similarity(head, tail)
    end = Postfix.similarity(head[start:], tail[start:])
    if (whole_end := Postfix.similarity(head, tail)) == min(len(head), len(tail)):
        start, end = 0, whole_end
    old, new = head[start : len(head) - end], tail[start : len(tail) - end]
    if start + end < _LEAST_STEM or not (old + new).strip("0123456789"):
        return ""
    before, after = "…" * bool(start), "…" * bool(end)
    added = f"{before}{new}{after}" if new else "…"
    return f"{before}{old}{after} → {added}" if old else added
