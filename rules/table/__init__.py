"""The table file's types, bases, rulesets and a position."""
