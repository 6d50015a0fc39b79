"""Works out which column of a user's table is which."""

import re
from collections.abc import Collection, Sequence

from lexrel.errors import LexrelError
from lexrel.progress import note

_WORD_PAIRS = (
    "head/tail word1/word2 w1/w2 worda/wordb term1/term2 source/target src/tgt from/to left/right "
    "first/second subject/object entity1/entity2 e1/e2 headword/tailword concept/relatum "
    "sourceword/targetword firstword/secondword word/relatedword word/related item1/item2"
)
_RELATIONS = "relation label rel class category type relationtype relationship predicate gold"
_SCORES = "score probability confidence similarity weight"
_LEAST_KINDS_OF_TAIL = 8


def named_columns(names: Sequence[str]) -> list[str] | None:
    """lexrel's name for each column, if these cells are a header."""
    keys = [re.sub(r"[\W_]+", "", name).lower() for name in names]
    roles: dict[int, str] = {}
    for role, synonyms in (("relation", _RELATIONS), ("score", _SCORES)):
        if found := [keys.index(name) for name in synonyms.split() if name in keys]:
            roles[found[0]] = role
    pairs = (pair.split("/") for pair in _WORD_PAIRS.split())
    words = next(([keys.index(n) for n in pair] for pair in pairs if set(pair) <= set(keys)), None)
    others = [index for index, key in enumerate(keys) if key and index not in roles]
    if words is None and "relation" in roles.values() and len(others) == 2:
        words = others
    if words is None:
        return None
    roles.update(zip(words, ("head", "tail"), strict=True))
    columns: list[str] = []
    for index, name in enumerate(names):
        column = roles.get(index) or (keys[index] if keys[index] in {"gold", "review"} else name)
        taken = column in columns or (index not in roles and column in roles.values())
        columns.append(f"column {index + 1}" if taken or not column else column)
    return columns


def is_plain_pair(cells: Sequence[str]) -> bool:
    """Whether a possible header, such as "left right", is likelier to be a pair of words."""
    words = "/".join(filter(None, cells)).lower()
    return words in {"left/right", "first/second", "from/to", "subject/object"}


def guessed_columns(columns: Sequence[Collection[str]], source: str) -> list[str]:
    """Names for the columns of a table with no header, from the distinct cells of each."""
    width = len(columns)
    names = ["head", "tail", "relation", "score"][:width]
    names += [f"column {index + 1}" for index in range(len(names), width)]
    if width == 2:
        return names
    if width > 3 and not all(map(_is_number, filter(None, columns[3]))):
        names[3] = "column 4"
    if width == 3 and all(map(_is_number, columns[2])) and any("." in c for c in columns[2]):
        return ["head", "tail", "score"]
    # Labels repeat far more than words do.
    first, second, third = map(len, columns[:3])
    for place, kinds, others in ((0, first, min(second, third)), (1, second, min(first, third))):
        if 3 * kinds > others:
            continue
        if others < _LEAST_KINDS_OF_TAIL:
            raise LexrelError(
                f"{source}: either column {place + 1} or column 3 could be the relation. "
                "Add a header line that names head, tail and relation."
            )
        note(f"{source} has no header. Column {place + 1} is read as the relation.")
        names.insert(place, names.pop(2))
        break
    return names


def _is_number(text: str) -> bool:
    return re.fullmatch(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?", text) is not None
