"""The lines of a typed list, each as a name with its count and points, nested as their indents and bullets say."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from game.armies import words
from game.armies.phrases import TextLine, split_outside_brackets, tidied, without_count, without_points

_ASIDE = re.compile(
    r"(?i)(grand |army |sub-?)?total\b|//|https?:|\W*$"
    r"|(army|list|name|player|faction|game|date|points|pts|notes?|warlord|enhancements?|wargear|upgrades?|strategy rating) ?:"
)
_JOINT = r"[,;]| (?:and|plus|\+|&) | (?:with|w/|in) (?=\d|(?:one|two|three|four|five|six) |transports?$)"
_LEAST_PRICE = 40  # a bare number after a name is a count below this, and points from here on
_MOST_MODELS = 100  # a larger number before a name is a price or a year
_DEEPEST = 5


@dataclass
class OutlineItem:
    line: TextLine
    name: str
    count: int | None
    points: int | None
    joint: str = ""  # the word that joins it to the item before it on its line
    copies: int = 1  # "2 squads of 10"
    doubt: str = ""
    heads: bool = False  # it is written as a heading
    beside: list[OutlineItem] = field(default_factory=list)
    below: list[OutlineItem] = field(default_factory=list)

    @property
    def counts(self) -> bool:
        return self.count is not None or any(item.counts for item in self.beside)


def _phrase(line: TextLine, text: str, joint: str = "") -> OutlineItem:
    text, points = without_points(text)
    if points is None and (price := re.search(r" ?[(\[](\d{1,4})[)\]]$", text)) and int(price[1]) >= _LEAST_PRICE:
        text, points = text[: price.start()], int(price[1])
    if points is None and (price := re.search(r" (\d{1,4})$", text)) and int(price[1]) >= _LEAST_PRICE and "x " not in text[-5:]:
        text, points = text[: price.start()], int(price[1])
    several = re.match(r"(?i)([2-9]) ?(?:[x×] ?|(?:squads|units|mobs|groups|teams) of )(?=\d+x? )", text)
    name, count = without_count(tidied(text[several.end() :] if several else text))
    if count and count > _MOST_MODELS and not re.match(r"\d+ ?[x×]", text):
        count, points = None, points or count
    return OutlineItem(line, re.sub(r"^an? ", "", name), count, points, joint, int(several[1]) if several else 1)


def _phrases(line: TextLine, text: str) -> list[OutlineItem]:
    items: list[OutlineItem] = []
    for joint, part in split_outside_brackets(text, _JOINT):
        item, last = _phrase(line, part, joint), items[-1] if items else None
        number = re.fullmatch(r"(?i)[x×]? ?(\d{1,4}) ?(?:[x×]|models?|stands?|units?)?", part)
        if last and number and last.count is None and int(number[1]) < _LEAST_PRICE:  # "Riders: 6"
            last.count = int(number[1])
        elif last and (number or not item.name):
            last.points = last.points or (int(number[1]) if number else item.points)
        elif last and joint in ("and", "&") and item.count is None and (last.count is None or re.search(" with | w/", last.name)):
            last.name, last.points = f"{last.name} {joint} {item.name}", last.points or item.points  # "with spear and shield"
        elif item.name:
            items.append(item)
    return items


def _item(line: TextLine) -> OutlineItem | None:
    text = re.sub(r"\*\*|__", "", line.text).lstrip("#").strip("=+*_- ")
    parts = [part for _, part in split_outside_brackets(re.sub(r"^(\d+[x×]?) ?[-–:] ", r"\1 ", text), r":| [-–—=] ")]
    if _ASIDE.match(text) or not parts:
        return None
    inner = re.fullmatch(r"([^(]+?) ?\((\d{1,2}[x×]? [^()]+)\)(.*)", parts[0])
    if inner and (whole := _phrase(line, f"{inner[1]} ({inner[2]})")).count is None and f"({inner[2][:2]}" in whole.name:
        parts[:1] = [inner[1] + inner[3], inner[2]]  # "Guard (6 Riders, 3 Trucks)"
    if not (items := _phrases(line, ", ".join(parts))):
        return None
    item, item.beside = items[0], items[1:]
    marked = text.endswith(":") or line.text.startswith(("#", "**"))
    item.heads = marked or (len(parts) > 1 and len(_phrases(line, parts[0])) == 1 and any(one.counts for one in item.beside))
    return item


def _is_deeper(line: TextLine, above: TextLine) -> bool:
    """One stray space is no indent."""
    if abs(line.indent - above.indent) > 1 and (line.indent > above.indent or above.bullet):
        return line.indent > above.indent
    if line.bullet and line.bullet == above.bullet:
        return line.indent > above.indent
    return bool(line.bullet) and (not above.bullet or (above.bullet in ("1.", "•") and line.bullet != "1."))


def _settle(item: OutlineItem, following: OutlineItem | None) -> None:
    """What only the next line can tell: "2) Guard" may head the lines after it, and "Guard 2" may be a name or a count."""
    if following and item.line.bullet == "1." and not item.counts and following.counts and not following.line.bullet:
        item.line, item.heads = replace(item.line, bullet=""), True
    heading = following and (_is_deeper(following.line, item.line) or (following.counts and not following.line.after_blank))
    bare = re.fullmatch(r"(.+) (\d{1,2})", item.name)
    if bare and not (item.counts or item.heads or (heading and not item.line.bullet) or words.is_formation(bare[1])):
        item.name, item.count, item.doubt = bare[1], int(bare[2]), f"'{item.name}' was taken for {bare[2]} models."


def outline(lines: list[TextLine]) -> list[OutlineItem]:
    """The items at the top level. Totals, remarks and rules across the page are left out."""
    items = [item for line in lines if (item := _item(line))]
    for item, following in zip(items, [*items[1:], None], strict=False):
        _settle(item, following)
    top: list[OutlineItem] = []
    above: list[OutlineItem] = []
    for item in items:
        while above and (len(above) == _DEEPEST or not _is_deeper(item.line, above[-1].line)):
            above.pop()
        (above[-1].below if above else top).append(item)
        above.append(item)
    return top
