import numpy as np
import pytest

from rules.table.bases import parse_base
from vision.detection.candidates import Candidate
from vision.detection.network import Proposal
from vision.tracking.splitting import with_pairs_split

STAND = parse_base("40x12")


def rectangle(y_cm, width_cm):
    proposal = Proposal(np.zeros(2), 0.9, 48, 12 * width_cm, 0, 0, 5, 0, 1, 0.03, 0.5, 1)
    return Candidate(proposal, np.array([10, y_cm, 0, 4, width_cm]), 0, 0, 0.05, np.ones((4, 4)), np.zeros(3), 5)


LONE_AND_PAIR = [rectangle(10, 1.2), rectangle(13, 2.4)]


def test_two_stands_that_pass_for_one_are_split_when_the_roster_lacks_them():
    found = with_pairs_split(LONE_AND_PAIR, [STAND] * 3)
    assert sorted(candidate.centre[1] for candidate in found) == pytest.approx([10, 12.4, 13.6])
    assert all(candidate.outline[3:] == pytest.approx([4, 1.2]) for candidate in found)


@pytest.mark.parametrize("roster", [[], [STAND] * 2, [STAND] * 3 + [parse_base("40x24")]])
def test_a_wide_base_stays_whole_when_the_roster_does_not_say_otherwise(roster):
    assert with_pairs_split(LONE_AND_PAIR, roster) == LONE_AND_PAIR
