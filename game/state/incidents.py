"""A finding as a game holds it: one for all the models that it goes for, with a key that lasts as long as it does."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from rules.findings import Distance, Finding, Verdict
from rules.table.schema import Strict


class Incident(Strict):
    rule: str
    verdict: Verdict
    subjects: list[str]
    text: str
    measured_cm: float | None = None
    error_cm: float | None = None
    limit_cm: float | None = None
    key: str
    action: int  # which of its activation's actions it is about
    waived: bool = False
    also: list[str] = Field(default_factory=list)
    waiting: Verdict | None = None  # what it will be when the activation closes, unless it is put right first
    fixed: bool = False  # in review: it was raised, and then put right

    @classmethod
    def of(cls, finding: Finding, key: str, action: int) -> Incident:
        return cls(**finding.to_json(), key=key, action=action)

    @property
    def finding(self) -> Finding:
        measured = None if self.measured_cm is None else Distance(self.measured_cm, self.error_cm or 0)
        return Finding(self.rule, self.verdict, tuple(self.subjects), self.text, measured, self.limit_cm)

    @property
    def is_raised(self) -> bool:
        return self.verdict.rank < Verdict.NOTICE.rank

    def but(self, **changes: Any) -> Incident:
        return self.model_copy(update=changes)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude={key for key in ("also", "waiting", "fixed") if not getattr(self, key)})
