"""Epic: NetEA, with or without the EA:Ragnarök house rules."""

from __future__ import annotations

from rules.forms import Forms, UnitKind, Vocabulary
from rules.system import Question, System
from rules.systems.epic import assaults, barrages, cover, crossfire, hits, melee, morale, portals, scenario, shooting, zones
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.ruleset import EpicRuleset

_VOCABULARY = Vocabulary(
    model_traits=(
        *("infantry", "vehicle", "light-vehicle", "war-engine", "aircraft", "mounted", "walker", "transport", "unbased"),
        *(
            "scout",
            "skimmer",
            "jump-packs",
            "infiltrator",
            "fearless",
            "reinforced-armour",
            "no-firefight",
            "popped-up",
            "landed",
        ),
    ),
    group_traits=("broken", "marched", "rallied", "just-landed", "garrison", "overwatch"),
    weapon_rules=("macro", "titan-killer", "ignore-cover", "lance", "indirect", "small-arms", "sniper"),
)
_UNIT_KINDS = (
    UnitKind("Infantry", ("infantry",), 15),
    UnitKind("Scouts", ("infantry", "scout"), 15),
    UnitKind("Jump packs", ("infantry", "jump-packs"), 30),
    *(UnitKind("Vehicles", ("vehicle",), speed_cm) for speed_cm in (15, 20, 25, 30, 35)),
    UnitKind("Skimmers", ("vehicle", "skimmer"), 35),
    UnitKind("Transports", ("vehicle", "transport"), 30),
    UnitKind("War engine", ("war-engine",), 15),
    UnitKind("Aircraft", ("aircraft",)),
)


class Epic(System):
    name = "epic"
    ruleset, position, given = EpicRuleset, EpicPosition, Given
    checks = {
        **System.checks,
        "zone-of-control": zones.check_zones,
        "scout-screen": zones.check_scout_screens,
        "portal-entry": portals.check_portal,
        "contact-limit": assaults.check_contacts,
        "aircraft-standoff": assaults.check_standoff,
        "counter-charge": assaults.check_counter_charges,
        "barging": assaults.check_barging,
        "withdrawal": assaults.check_withdrawal,
        "deployment": scenario.check_deployment,
    }
    whole_group_rules = System.whole_group_rules | {"portal-entry", "scout-screen"}
    questions = {
        **System.questions,
        "cover": Question(cover.ask_cover),
        "shoot": Question(shooting.ask_shoot, takes=("indirect",), ignores=("bs",)),
        "crossfire": Question(crossfire.ask_crossfire),
        "barrage": Question(barrages.ask_barrage, takes=("bp", "at", "indirect")),
        "hits": Question(
            hits.ask_hits, takes=("hits", "assault", "first", "killed", "barrage_hits", "barrage_killed", "barrage")
        ),
        "intermingled": Question(assaults.ask_intermingled),
        "assault": Question(melee.ask_assault),
        "counter-charge": Question(melee.ask_counter_charge),
        "orbital": Question(barrages.ask_orbital, 1, ("bp", "at")),
        "blast-markers": Question(
            morale.ask_blast_markers, 1, ("shot_at", "kills", "crossfire", "flies_off", "flak", "other_edge")
        ),
        "objectives": Question(scenario.ask_objectives, 0),
    }

    def vocabulary(self, rules: EpicRuleset) -> Vocabulary:
        return _VOCABULARY

    def forms(self, rules: EpicRuleset) -> Forms:
        return Forms("formation", _UNIT_KINDS, ("advance", "double", "march", "engage"), ("dc", "bp", "arc", "blast_markers"))


SYSTEM = Epic()
