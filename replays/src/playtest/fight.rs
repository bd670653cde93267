//! One match-up: bots of a level against one monster, alone on open ground.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::sync::Arc;

use serde::Serialize;
use waystone_content::analysis::Reach;
use waystone_content::{Source, SourceFile};
use waystone_core::bot::Profile;
use waystone_core::{
    Atlas, Content, Event, LandId, Length, MonsterId, MonsterKindId, PlayerClassId, Realm, Rng,
    Rules, Tick, UnitId,
};

use super::stats::{Rate, quantile, wilson};
use super::{Comparison, seconds};
use crate::Scenario;

/// The land that is added to the game. No id that a designer would choose.
const RING: &str = "playtest-ring-0";
/// A fight that lasts longer is not won.
const LONGEST: &str = "10m";

/// The details of a player that the fight itself gives.
const OWN_DETAILS: [&str; 6] = ["level", "experience", "class", "in", "at", "with"];

/// Who fights what.
pub struct Fight {
    game: Arc<Content>,
    reach: Reach,
    rules: Rules,
    monster: MonsterKindId,
    level: u32,
    party: u32,
    /// If not each in turn.
    class: Option<PlayerClassId>,
    /// More of each `player` line.
    details: String,
    profile: Profile,
}

/// How one fight went.
pub struct Bout {
    /// Its seed.
    pub seed: u64,
    /// When it ended.
    pub end: Tick,
    /// Whether the monster died.
    pub is_won: bool,
    /// Whether either side did.
    is_decided: bool,
    seconds: f64,
    /// The party's share of its health when the monster died, or else at the end.
    health_left: f64,
    /// Of a bot that fought alone.
    class: Option<PlayerClassId>,
}

/// How many fights went. Its fields are the keys of the command's JSON.
#[derive(Serialize)]
#[expect(missing_docs, reason = "docs/balancing.md explains each key")]
pub struct FightSummary {
    pub fights: usize,
    pub wins: usize,
    pub undecided: usize,
    pub win_rate: f64,
    pub interval: [f64; 2],
    pub seconds: f64,
    pub health_left: Option<f64>,
    pub classes: BTreeMap<PlayerClassId, f64>,
}

impl Fight {
    /// `ids` is the monster's, and the class's if all are of one. `details` is as in a scenario's `player` line.
    pub fn new(
        mut game: Content,
        rules: Rules,
        (monster, class): (&str, Option<&str>),
        (level, party): (u32, u32),
        details: &str,
    ) -> Result<Self, Box<dyn Error>> {
        let monster = find("monster", monster, &game.monsters, |kind| &kind.name)?;
        let class = class
            .map(|class| find("class", class, &game.classes, |class| &class.name))
            .transpose()?;
        if party > game.world.party_size {
            return Err(format!(
                "a party of this game has {} players at most",
                game.world.party_size
            )
            .into());
        }
        let details = details.split('#').next().unwrap_or_default().replace(['\n', '\r'], " ");
        let is_given =
            |own: &&str| details.split([' ', '\t', ',']).any(|it| it.eq_ignore_ascii_case(own));
        if let Some(own) = OWN_DETAILS.into_iter().find(is_given) {
            return Err(format!("--with cannot give `{own}`: the fight has its own ground, and its --level, --class and --party").into());
        }
        let (reach, ring) = (
            Reach::of(&game),
            waystone_content::parse(&format!(
                "land = [{{ id = '{RING}', hills = 0, woods = 0 }}]"
            ))?,
        );
        game.lands.extend(ring.lands);
        Ok(Self {
            game: game.into(),
            reach,
            rules,
            monster,
            level,
            party,
            class,
            details,
            profile: Profile::Fight,
        })
    }

    /// The same, with bots that never step out of a warning.
    #[must_use]
    pub fn standing_still(self) -> Self {
        Self { profile: Profile::Still, ..self }
    }

    /// The fight of one seed, at its start.
    pub fn scenario(&self, seed: u64) -> Result<Scenario, Box<dyn Error + Send + Sync>> {
        let Self { game, monster, level, details, profile, .. } = self;
        let (mut rng, mut text) = (Rng::new(seed, 0), String::new());
        let way = rng.angle();
        for number in 1..=self.party {
            let class = self.class_of(seed, number);
            let at = rng.point_near(way.step(Length::metres(12)), Length::metres(2));
            text += &format!(
                "player bot{number} {details} in {RING} at {:.1}, {:.1} level {level}",
                at.x.to_metres(),
                at.z.to_metres()
            );
            text.extend(class.map(|class| format!(" class {class}")));
            text.extend(
                self.reach.taught(game, *level, class).map(|skill| format!(" knows {skill}")),
            );
            text += &format!(
                "{}\n1s bot{number} bot {profile}\n",
                if number > 1 { " with bot1" } else { "" }
            );
        }
        text += &format!("0s operator spawn {monster} at 0, 0 in {RING}\nend {LONGEST}\n");
        let atlas = Atlas::under(self.rules, seed, Arc::clone(game))?;
        Ok(Scenario::on(&atlas, SourceFile::new(Source::new("--with", text))?)?)
    }

    /// Plays one seed to its end.
    pub fn play(&self, seed: u64) -> Result<Bout, Box<dyn Error + Send + Sync>> {
        let (mut scenario, ring) = (self.scenario(seed)?, LandId(RING.parse()?));
        let (mut foe, mut is_won, mut fallen) = (None::<MonsterId>, false, Vec::new());
        // A kill may bring a level, which heals, so in its tick only the events before it count.
        let mut healths = BTreeMap::<UnitId, (u32, u32)>::new();

        while !is_won && fallen.len() < self.party as usize && scenario.step()? {
            let realm = scenario.realm();
            let here = realm.events().iter().filter(|it| {
                it.zone.and_then(|id| realm.zone(id)).is_some_and(|it| it.land() == ring)
            });
            for happened in here {
                match happened.event {
                    Event::Spawned { monster, .. } => _ = foe.get_or_insert(monster),
                    Event::Hit { target, health, .. } => {
                        healths.entry(target).and_modify(|it| it.0 = health);
                    }
                    Event::Healed { player, amount }
                    | Event::HealedBy { unit: UnitId::Player(player), amount, .. } => {
                        let theirs = healths.entry(UnitId::Player(player));
                        theirs.and_modify(|it| it.0 = it.1.min(it.0.saturating_add(amount)));
                    }
                    Event::Died { unit: UnitId::Monster(id), .. } if Some(id) == foe => {
                        is_won = true;
                        break;
                    }
                    Event::Died { unit: unit @ UnitId::Player(_), .. }
                        if !fallen.contains(&unit) =>
                    {
                        fallen.push(unit)
                    }
                    _ => {}
                }
            }
            if !is_won {
                healths = healths_in(realm);
            }
        }
        let realm = scenario.realm();
        healths.retain(|unit, _| !fallen.contains(unit));
        let health: f64 =
            healths.values().map(|&(health, most)| f64::from(health) / f64::from(most)).sum();
        Ok(Bout {
            seed,
            end: realm.tick(),
            is_won,
            is_decided: is_won || fallen.len() == self.party as usize,
            seconds: (seconds(realm.tick()) - 1.0).max(0.0),
            health_left: health / f64::from(self.party),
            class: self.class_of(seed, 1).filter(|_| self.party == 1),
        })
    }

    fn class_of(&self, seed: u64, number: u32) -> Option<PlayerClassId> {
        let turn = seed.wrapping_add(number.into()).checked_rem(self.game.classes.len() as u64)?;
        self.class.or(self.game.classes.keys().nth(turn as usize).copied())
    }
}

/// Each player's health, and the most that it could be.
fn healths_in(realm: &Realm) -> BTreeMap<UnitId, (u32, u32)> {
    let units =
        realm.players().iter().filter_map(|&id| realm.zone_of(id)?.unit(UnitId::Player(id)));
    units.map(|it| (it.id, (it.condition.health, it.identity.max_health))).collect()
}

/// A row by its id, or by its name in any case.
fn find<K: Copy + ToString, V>(
    table: &str,
    typed: &str,
    rows: &BTreeMap<K, V>,
    name: fn(&V) -> &String,
) -> Result<K, String> {
    let by_name = || {
        rows.iter()
            .find(|(_, row)| name(row).to_lowercase() == typed.to_lowercase())
            .map(|(id, _)| id)
    };
    rows.keys().find(|id| id.to_string() == typed).or_else(by_name).copied().ok_or_else(|| {
        let ids = Vec::from_iter(rows.keys().map(K::to_string)).join(", ");
        format!(
            "there is no {table} {typed:?}; there are {}",
            if ids.is_empty() { "none" } else { &ids }
        )
    })
}

impl FightSummary {
    /// There is at least one bout.
    pub fn of(bouts: &[Bout]) -> Self {
        let median = |values: &mut dyn Iterator<Item = f64>| {
            let mut values = Vec::from_iter(values);
            values.sort_by(f64::total_cmp);
            quantile(&values, values.len(), 0.5)
        };
        let (fights, won) = (bouts.len(), || bouts.iter().filter(|bout| bout.is_won));
        let share = |class| {
            let count = |bouts: &mut dyn Iterator<Item = &Bout>| {
                bouts.filter(|it| it.class == Some(class)).count() as f64
            };
            count(&mut won()) / count(&mut bouts.iter())
        };
        Self {
            fights,
            wins: won().count(),
            undecided: bouts.iter().filter(|bout| !bout.is_decided).count(),
            win_rate: won().count() as f64 / fights as f64,
            interval: wilson(won().count(), fights),
            seconds: median(&mut bouts.iter().map(|bout| bout.seconds)).unwrap_or(0.0),
            health_left: median(&mut won().map(|bout| bout.health_left)),
            classes: bouts
                .iter()
                .filter_map(|bout| bout.class)
                .map(|class| (class, share(class)))
                .collect(),
        }
    }
}

impl Comparison {
    /// Both lists of bouts have the same seeds, in the same order.
    pub fn of_fights(sides: [&[Bout]; 2]) -> Self {
        let row = |class: Option<PlayerClassId>, measure: &str, of: fn(&Bout) -> f64| {
            // If the games' classes differ, a seed may play another class in each.
            let is_of_class =
                |at: &usize| class.is_none() || sides.iter().all(|side| side[*at].class == class);
            let rate = |side: &[Bout]| {
                Rate((0..side.len()).filter(is_of_class).map(|at| (of(&side[at]), 1.0)).collect())
            };
            let subject = class.map_or("the fight".into(), |class| format!("class {class}"));
            (subject, measure.into(), sides.map(rate))
        };
        let wins = |class| row(class, "wins in 100", |bout| 100.0 * f64::from(bout.is_won));
        let mut rows = vec![
            wins(None),
            row(None, "mean seconds", |bout| bout.seconds),
            row(None, "mean health left, won or lost, in 100", |bout| 100.0 * bout.health_left),
        ];
        // One class's gain can hide another's loss.
        let classes = BTreeSet::from_iter(sides[0].iter().filter_map(|bout| bout.class));
        if classes.len() > 1 {
            rows.extend(classes.into_iter().map(Some).map(wins));
        }
        Self::of_rates(rows)
    }
}
