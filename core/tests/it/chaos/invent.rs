//! Turns dice into a game: `game.toml`, with random statuses, areas, skills, classes and monsters.
//!
//! It writes TOML, so the reader is tried too. It keeps to what the check allows, and within that it
//! makes what no designer would, such as statuses that spread and adds that bring adds.

use std::fmt::Write;

use super::{Dice, GAME};

/// How many there are of each kind of row.
const ROWS: usize = 6;

/// Where an effect is written, which decides what it may be.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Enemies,
    Allies,
    Own,
    Holder,
    AfterHit,
    AfterDeath,
}

pub(crate) fn invent(dice: &mut Dice<'_>) -> String {
    let mut writer = Inventor { dice, text: GAME.into(), castable: ROWS };
    for row in 0..ROWS {
        writer.castable = row;
        writer.skill(row);
        writer.castable = ROWS;
        writer.status(row);
        writer.area(row);
        writer.monster(row);
    }
    writer.others();
    writer.text
}

struct Inventor<'a, 'b> {
    dice: &'a mut Dice<'b>,
    text: String,
    /// Effects may cast only the skills before this one, since a loop within a tick is a fault.
    castable: usize,
}

impl Inventor<'_, '_> {
    /// One of the choices that `|` parts. In it, `#` becomes a row's number, `%` a share, `@` a time,
    /// `~` a length and `$` an amount.
    fn any(&mut self, choices: &str) -> String {
        let choice = self.dice.pick(choices.split('|')).unwrap();
        let fill = |mark: char| match mark {
            '#' => self.dice.below(ROWS).to_string(),
            '%' => self.any("0.5|0.9|0.25|0.05"),
            '@' => self.any("500|1000|50|200|3000"),
            '~' => self.any("3|8|1|0.5|32"),
            '$' => self.any("3|1|9|25|2|5|1000000000"),
            other => other.into(),
        };
        choice.chars().map(fill).collect()
    }

    fn line(&mut self, choices: &str) {
        let line = self.any(choices);
        _ = writeln!(self.text, "{line}");
    }

    fn sometimes(&mut self, choices: &str) {
        if self.dice.below(4) == 3 {
            self.line(choices);
        }
    }

    fn effect(&mut self, setting: Setting) -> String {
        use Setting::*;
        let at_a_place = "summon = 'm#'|summon = 'm#', count = 24|area = 'a#'";
        let help = "heal = $|heal.health = %|shield = $|apply = 's#'|apply = 's#'|remove = 's#'|resource = $";
        let harm =
            "damage = $|damage.weapon = %|damage.health = %|push = ~|throw = ~|interrupt = true";
        let body = match (self.dice.below(12), setting) {
            // The last skill dashes, so no effect may cast it.
            (0 | 1, _) if self.castable > 0 => {
                format!("cast = 'k{}'", self.dice.below(self.castable.min(ROWS - 1)))
            }
            (2, _) | (_, AfterDeath) => return format!("{{ {} }}", self.any(at_a_place)),
            (3, AfterHit) => self.any("damage.hit = %|heal.hit = %, on = 'self'"),
            (4, _) => self.any(help) + ", on = 'self'",
            (5..7, _) | (_, Allies) => self.any(help),
            (7 | 8, Enemies | Holder | AfterHit) => {
                self.any("pull = ~|threat = $|threat = -$|taunt = true")
            }
            _ => self.any(harm),
        };
        let limit = "|||||, chance = %|, if.has = 's#'|, if.lacks = 's#'|, if.health_below = %|, if.health_above = %";
        format!("{{ {body}{} }}", self.any(limit))
    }

    fn effects(&mut self, key: &str, setting: Setting) {
        let effects = Vec::from_iter((0..=self.dice.below(3)).map(|_| self.effect(setting)));
        _ = writeln!(self.text, "{key} = [{}]", effects.join(", "));
    }

    /// A cast has one target, so only its first step may need one.
    fn step(&mut self, may_need_a_target: bool) {
        let shapes = "'self'|{ circle = ~ }|{ circle = ~ }\nat = 'point'|{ cone = 90 }\nfollows = true|{ cone = 360 }\
            |{ line = ~ }|{ projectile = 10 }|{ projectile = 30 }";
        let aimed =
            if may_need_a_target { "|'unit'|'unit'|{ circle = ~ }\nat = 'target'" } else { "" };
        let (shape, is_for_allies) =
            (self.any(&format!("{shapes}{aimed}")), self.dice.below(4) == 3);
        let side = if is_for_allies { "allies" } else { "enemies" };
        _ = writeln!(self.text, "shape = {shape}\naims_at = '{side}'");
        let setting = if is_for_allies { Setting::Allies } else { Setting::Enemies };
        self.effects("effects", if shape == "'self'" { Setting::Own } else { setting });
    }

    fn skill(&mut self, row: usize) {
        self.line(&format!("[[skill]]\nid = 'k{row}'\ninnate = true\ncast_ms = @\nreach = ~"));
        for key in ["cooldown_ms = @", "cost = $", "weapon_time = %", "combo.next = 'k#'"] {
            self.sometimes(key);
        }
        let dashes = row == ROWS - 1;
        self.sometimes(if dashes { "broken_by = ['hit']" } else { "broken_by = ['hit', 'move']" });
        self.step(true);
        if self.dice.below(3) == 2 {
            self.line("[[skill.step]]\nlands_ms = 50");
            self.step(false);
        }
        if dashes {
            self.line("[[skill.step]]\nlands_ms = 50\nshape = 'self'\naims_at = 'enemies'\neffects = [{ dash = ~ }]");
        }
    }

    fn status(&mut self, row: usize) {
        self.line(&format!("[[status]]\nid = 's{row}'"));
        self.line("lasts_ms = 3000|lasts_ms = 6000");
        if self.dice.below(2) == 1 {
            self.line("every_ms = @");
            self.effects("effects", Setting::Holder);
        }
        self.sometimes("pace = %|pace = 10|blocks = ['move']|blocks = ['act', 'push']|blocks = ['skills', 'damage']");
        for key in [
            "stacks = 3|stacks = 100",
            "damage = -$|armour = $",
            "deals = 10|takes = %",
            "haste = 10|haste = 0.1",
            "immune = ['s#']",
        ] {
            self.sometimes(key);
        }
        use Setting::*;
        for (key, setting) in [
            ("on_hit", AfterHit),
            ("on_hurt", AfterHit),
            ("on_death", AfterDeath),
            ("on_end", Holder),
        ] {
            if self.dice.below(3) == 2 {
                self.effects(key, setting);
            }
        }
    }

    fn area(&mut self, row: usize) {
        self.line(&format!("[[area]]\nid = 'a{row}'\nradius = ~\nlasts_ms = 3000\nevery_ms = @"));
        let is_for_allies = self.dice.below(3) == 2;
        self.line(if is_for_allies { "aims_at = 'allies'" } else { "" });
        self.effects("effects", if is_for_allies { Setting::Allies } else { Setting::Enemies });
    }

    fn monster(&mut self, row: usize) {
        self.line(&format!("[[monster]]\nid = 'm{row}'\nsight = 5\nleash = 5\nrespawn_ms = @"));
        self.line("health = 20|health = 60|health = 300");
        _ = writeln!(self.text, "boss = {}", row.is_multiple_of(2));
        self.line(
            "attack.damage = 2|attack = { damage = 3, reach = 8, swing_ms = @, projectile = 15 }",
        );
        for key in [
            "size = 1",
            "skills = ['k#', 'k#']",
            "immune = ['s#']",
            "statuses = ['always']",
            "credit = %",
        ] {
            self.sometimes(key);
        }
        // These two keep the rules that name a phase or a signal valid.
        self.line(
            "[[monster.rule]]\nwhen.health_below = %\ndo = [{ phase = 2 }, { signal = 'cry' }]",
        );
        self.rule("when.signal = 'cry'\ncooldown_ms = @", 2);
        for _ in 0..self.dice.below(5) {
            let in_a_fight = "when = 'engaged'|when = 'hit'|when.every_ms = @|when.after_ms = @|when.within = ~\
                |when.beyond = ~|when.ally_below = %|when.missing = 's#'";
            match self.dice.below(6) {
                0 => self.rule("when = 'death'", 0),
                1 => self.rule("when = 'spawned'|when.resting_ms = @", 1),
                _ => self.rule(in_a_fight, 2),
            }
        }
        let land = ["field", "waste", "pit"][row % 3];
        self.line(&format!(
            "[[spawn]]\nmonster = 'm{row}'\nland = '{land}'\nat = [{}, 7]",
            -2 - 2 * (row as i32 / 3)
        ));
    }

    /// `scope` is 0 for a monster that is dead, 1 for one at rest and 2 for one that fights.
    fn rule(&mut self, when: &str, scope: usize) {
        let always = "say = 'Hm.'|announce = 'Ho!'|summon = 'm#'|signal = 'cry'|despawn = true";
        let deeds = [
            "cast = 'k#'|cast = 'k#'|call_for_help = ~",
            "cast = 'rite'|apply = 's#'|remove = 's#'|keep_range = ~",
            "cast = 'k#'|cast = 'k#'|cast = 'lob', at = 'random'|cast = 'lob', at = 'furthest'|flee_ms = @\
                |keep_range = ~|call_for_help = ~|apply = 's#'|remove = 's#'|phase = 1",
        ];
        self.line("[[monster.rule]]");
        self.line(when);
        self.sometimes("chance = %|phase = 1|phase = 2");
        let deeds = [(); 2].map(|()| self.any(&format!("{}|{always}", deeds[scope])));
        _ = writeln!(self.text, "do = [{{ {} }}]", deeds.join(" }, { "));
    }

    fn others(&mut self) {
        self.line("[[status]]\nid = 'always'");
        self.sometimes("pace = %|blocks = ['push']");
        self.effects("on_hurt", Setting::AfterHit);
        self.effects("on_death", Setting::AfterDeath);
        self.line("[[skill]]\nid = 'rite'\nshape.circle = ~\naims_at = 'enemies'");
        self.effects("effects", Setting::Enemies);
        self.line("[[skill]]\nid = 'lob'\nreach = ~\naims_at = 'enemies'");
        self.effects("effects", Setting::Enemies);
        self.line("[[item]]\nid = 'scroll'\nstack = 9\nuse.skill = 'k#'");
        self.effects("use.effects", Setting::Own);
        self.line("[[item]]\nid = 'band'\nequip = { slot = 'ring', statuses = ['always'] }");
        self.line("[[class]]\nid = 'mage'\nresource.regen = $\nrun = 5\nsize = 0.5\nregen = $");
        self.line("kit = [{ item = 'scroll', count = 9 }, { item = 'band', worn = true }, { item = 'blade', worn = true }]");
        self.line(
            "[[class]]\nid = 'brute'\nhealth = 300\nresource.regen = -$\nunarmed.projectile = 20",
        );
    }
}
