"""The text that list builders export, for invented armies."""

import re

import pytest

from tests.support.armies import counts, summary

APP = """Friday Patrol (465 points)

Ash Wardens
Strike Force (2,000 points)
Ember Host


CHARACTERS

Marshal (80 points)
  • Warlord
  • 1x Sabre
    2x Marshal's pistol
  • Enhancement: Old Map

Seer (95 points)
  • 1x Seer
    • 1x Staff
  • 2x Novice
    • 2x Knife


BATTLELINE

Pike Squad (150 points)
  • 1x Pike Sergeant
    • 1x Sabre
      1x Pistol
  • 9x Pikeman
    • 9x Pike
      9x Knife


OTHER DATASHEETS

Mole (100 points)
  • 1x Drill
    6x Mole gun

Palisade (40 points)

Exported with App Version: v1.2.3 (4), Data Version: v5
"""
READ = "Marshal: 1 Marshal; Seer: 1 Seer, 2 Novice; Pike Squad: 1 Pike Sergeant, 9 Pikeman; Mole: 1 Mole; Palisade: 1 Palisade"
HOLLOW = re.sub(r"(?m)^    (\d)", r"  • \1", re.sub(r"(?m)^(    • |      )", "     ◦ ", APP)).replace("points", "Points")
ATTACHED = (
    APP.replace("CHARACTERS", "Attached Units\nAttached Unit 1")
    .replace("(80 points)", "(80 points)\n• Attached as: Leader (Character)")
    .replace("(150 points)", "(150 points)\n• Attached as: Bodyguard")
    .replace("Ember Host", "Ember Host (2 Detachment Points)\nForce Dispositions: Hold")
)
TRANSLATED = (
    ATTACHED.replace("Attached Units\nAttached Unit 1", "Unités Attachées\nUnité 1 Attachée")
    .replace("Strike Force (2,000", "Force de Frappe (2 000")
    .replace("2 Detachment Points", "2 Points de Détachement")
    .replace("Attached as:", "Attachée en tant que :")
    .replace("Enhancement:", "Optimisation :")
)
HEADER = """++++++++++++++++
+ FACTION KEYWORD: Ash Wardens
+ TOTAL ARMY POINTS: 465pts
& Old Map (on Char1: Marshal)
+ NUMBER OF UNITS: 5
++++++++++++++++
"""
COMPACT = f"""{HEADER}
Char1: 1x Marshal (80 pts): Warlord, Sabre, 2x Marshal's pistol
Enhancement: Old Map (+10 pts)
Leading Pike Squad[1]
Char2: 3x Seer (95 pts)
• 1x Seer: Staff
• 2x Novice: 2 with Knife

Infa1: 10x Pike Squad (150 pts)
• 1x Pike Sergeant: Sabre, Pistol
• 9x Pikeman: 8 with Pike, Knife
    1 with Horn
1x Mole (100 pts): Drill, 6x Mole gun
1x Palisade (40 pts)
"""
FULL = re.sub(r"(?<=[a-z]): (\d with )?(?=[SKP])(?!Seer)", r"\n    1 with ", COMPACT.replace("pts): ", "pts)\n1 with "))
SECTIONED = """Ash Wardens - Friday Patrol - [465 pts]

# ++ Army Roster ++ [465 pts]
## Configuration
Battle Size: Strike Force (2000 Point limit)
Show/Hide Options

## Character [175 pts]
Marshal [80 pts]: Warlord, Old Map [10 pts], 2 pistols (2x Marshal's pistol)
Seer [95 pts]:
• 1x Seer: Staff
• 2x Novice: Knife
## Battleline [150 pts]
Pike Squad [150 pts]:
• 1x Pike Sergeant [5 pts]: Sabre
  1 horn, 8 pikes
• 9x Pikeman: Pike, Knife
## Vehicle [140 pts]
Mole [100 pts]: Drill, 6x Mole gun
Palisade [40 pts]
"""


def unindented(text):
    return re.sub(r"(?m)^ +", "", text)


LAYOUTS = {
    "app": APP,
    "app, hollow bullets": HOLLOW,
    "app, attached units": ATTACHED,
    "app, translated": TRANSLATED,
    "app, indents lost": unindented(APP),
    "app, hollow bullets, indents lost": unindented(HOLLOW),
    "app, stars": APP.replace("•", "*"),
    "app, dashes": APP.replace("•", "-"),
    "app, no blank lines": re.sub(r"\n+", "\n", APP),
    "app, double spaced": APP.replace("\n", "\n\n"),
    "app, quoted in a mail": re.sub(r"(?m)^", "> ", APP),
    "app, hard spaces": APP.replace("  ", "\xa0\xa0"),
    "app, units alone": re.sub(r"(?m)^[A-Z ]+$|Exported.*", "", APP[APP.index("Marshal") :]),
    "app, no sections": re.sub(r"(?m)^[A-Z ]+$|Exported.*", "", APP),
    "app, title of two lines": "3x as many\n" + APP,
    "New Recruit, compact": COMPACT,
    "New Recruit, full": FULL,
    "New Recruit, sectioned": SECTIONED,
    "New Recruit, like the app": HEADER
    + re.sub(r"(?m)^  ", "", HOLLOW[HOLLOW.index("CHAR") :]).replace("◦", "•").replace("Points", "pts"),
    "BattleScribe": SECTIONED.replace("• 1x ", ". ")
    .replace("•", ".")
    .replace("## Character", "+ Character")
    .replace(" pts", "pts"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_army(read, text):
    table = read(text).json
    assert (summary(table), table["ruleset"]) == (READ, "homebrew-28mm")
    assert [group["points"] for group in table["groups"]] == [80, 95, 150, 100, 40]
    assert [note for note in table["unread"] if "no base is known" not in note] == []


def test_models_that_only_their_names_tell_from_weapons_are_said_to_be_a_guess(paste):
    reply = paste(unindented(HOLLOW).replace("◦", "•").replace("Pikeman", "Pike").replace("• 9x Pike\n• 9x Pike", "• 9x Pike"))
    assert "Pike Squad: 1 Pike Sergeant, 9 Pike; Mole: 1 Mole" in summary(reply["table"])
    assert any("Pike Sergeant has no weapons below it" in note for note in reply["unread"])


@pytest.mark.parametrize(
    ("text", "army"),
    [
        ("Mole (100 Points)\n  • 1x Cannon\n  • 2x Side gun", "Mole: 1 Mole"),
        ("1x Mole (100 pts): Drill, 2x Twin borer", "Mole: 1 Mole"),
        ("Crew: Alpha (90 points)\n  • 1x Boss\n    • 1x Saw\n  • 9x Digger\n  • 1x Lamp", "Crew: Alpha: 1 Boss, 9 Digger"),
    ],
)
def test_one_unit_pasted_alone(read, text, army):
    assert summary(read(text).json) == army


def test_a_list_that_was_cut_short_says_so(paste):
    reply = paste(COMPACT[: COMPACT.index("• 9x")])
    assert counts(reply["table"])[-1] == [9, 1]
    assert all(any(words in note for note in reply["unread"]) for words in ("5 units, and 3 were read", "10 models and names 1"))


@pytest.mark.parametrize(
    ("formation", "models"),
    [
        ("LINE DETACHMENT [275]\n6 Riflemen plus transport, Captain, 2 2x Heavy Tank", "6 Riflemen, 4 Heavy Tank"),
        ("SCOUT DETACHMENT [200]\nFour Scouts, Sniper, Trucks", "4 Scouts"),
        ("DROPSHIP [200]", "1 Dropship"),
        ("IRON GARGANT [650]\n3 Boomstikk, Warlord", "1 Iron Gargant"),
        ("HOUND TITAN PACK [500]\n2 Fire Gun, 2 Turbolaser, Veteran Princeps", "2 Hound Titan Pack"),
        ("GHOST TITANS [650]\n2 Ghost Titans", "2 Ghost Titans"),
        ("LAND CRAWLER [450]\n2 Quake Cannon", "1 Land Crawler"),
        ("GUNZMOB ('UGE) [125]\n5 Big Gunz, Oddboy", "5 Big Gunz"),
        ("ROCKET BATTERY [200]\n2 Long Rocket Launchers", "2 Long Rocket Launchers"),
        ("MOB [250]\n6 Ladz, 2 Ladz + Runtz, Bosses", "6 Ladz, 2 Ladz, 2 Runtz, 1 Bosses"),
        ("FOOT COMPANY [350]\nCommander, 12 Infantry, Tank Squadron (3 Ram), Commissar", "1 Commander, 12 Infantry, 3 Ram"),
        ("RETINUE [275]\n8 Reavers, (Blood), Dread Lord, Icon Bearer, Dark Pact, Crab", "8 Reavers, 1 Crab"),
        ("WALKERS [225]\n3 Strider (with 2x Guns, Saw and Hammer)", "3 Strider (with 2x Guns, Saw and Hammer)"),
    ],
)
def test_armyforge(read, formation, models):
    table = read(f"Incompertus, 675 POINTS \nSome List (1.0) \n================== \n\n{formation} \n").json
    assert (summary(table).partition(": ")[2], table["ruleset"]) == (models, "epic-ragnarok")


def test_armyforge_says_what_it_guessed(paste):
    reply = paste("LINE [275]\n6 Riflemen plus transport, Captain\n\nIRON GARGANT [650]\n3 Boomstikk\n\nDROPSHIP [200]")
    assert all(any(word in line for line in reply["unread"]) for word in ("transports", "Captain", "Boomstikk", "Dropship"))
    assert [model["base"] for model in reply["table"]["models"]] == ["40x12", "60", "30"]
    assert reply["guessed"] == ["Riflemen", "Iron Gargant", "Dropship"]
    assert "Iron Gargant: no base is known, so 60 mm is a guess, as for a titan." in reply["table"]["unread"]
