from tests.support.club import Club, rank


def mingled(other="r2"):
    """Two ranks end to end."""
    return Club(rank("r1", 20, 20, 5), rank(other, 37.5, 20, 5), rank("b1", 20, 80), ruleset="netea")


def test_bases_that_were_dealt_the_wrong_way_round_go_with_their_true_groups():
    club = mingled()
    club.places["r1.5"], club.places["r2.1"] = club.places["r2.1"], club.places["r1.5"]
    club.move("r1", 0, 14)
    assert (club.kinds, club.fouls, club.questions) == (["r1 advance"], [], [])
    assert club.is_true_to_the_table
    assert club.move("b1", 0, -5).fouls == []


def test_a_straggler_is_still_one_when_a_neighbour_is_lifted():
    club = mingled().lift("r2.1", look=False).move("r1.1 r1.2 r1.3 r1.4", 0, 14)
    assert club.state.position.models["r1.5"].centre == (34, 20)


def test_a_straggler_is_still_one_when_a_neighbour_is_knocked():
    club = mingled().shift("r2.1", 0.5, -1.5).move("r1.1 r1.2 r1.3 r1.4", 0, 14)
    assert club.is_true_to_the_table


def test_enemies_never_change_bases():
    club = mingled("b2").move("r1.1 r1.2 r1.3 r1.4 b2.1", 0, 14)
    assert club.state.position.models["r1.5"].centre == (34, 20)
