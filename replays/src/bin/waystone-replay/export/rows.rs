//! Turns each tick into rows.

use rusqlite::{Connection, Result, Statement, params};
use waystone_core::inventory::Goods;
use waystone_core::{
    Event, Holder, Name, PlayerId, Point, RealmEvent, TICKS_PER_SECOND, UnitId, Zone,
};
use waystone_replay::{Line, ReplayWorld, When};

pub(super) struct Rows<'a> {
    event: Statement<'a>,
    goods: Statement<'a>,
    position: Statement<'a>,
    open_session: Statement<'a>,
    extend_session: Statement<'a>,
    every: u64,
    /// Those whose sessions are open, in order.
    online: Vec<PlayerId>,
}

/// The columns that most tables begin with.
struct Moment<'a> {
    world: &'a ReplayWorld,
    tick: i64,
    time: Option<String>,
}

/// SQLite has no unsigned numbers.
pub(super) fn signed(number: u64) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

impl<'a> Moment<'a> {
    fn of(world: &'a ReplayWorld) -> Self {
        Self {
            world,
            tick: signed(world.tick().0),
            time: world.time().map(|it| When::Time(it).to_string()),
        }
    }

    fn name(&self, player: PlayerId) -> String {
        self.world.name(player).as_ref().map_or_else(|| format!("player#{player}"), Name::to_string)
    }
}

impl<'a> Rows<'a> {
    pub(super) fn new(database: &'a Connection, every: u64) -> Result<Self> {
        let insert = |table: &str, columns| {
            database
                .prepare(&format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns].join(", ")))
        };
        Ok(Self {
            event: insert("events", 13)?,
            goods: insert("goods", 11)?,
            position: insert("positions", 9)?,
            open_session: database
                .prepare("INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?3, ?4, 0, 1)")?,
            extend_session: database.prepare(&format!(
                "UPDATE sessions SET last_tick = ?2, last_time = ?3, online = ?4,
                 seconds = (?2 - first_tick) / {TICKS_PER_SECOND}.0 WHERE id = ?1 AND online"
            ))?,
            every,
            online: Vec::new(),
        })
    }

    /// For those who are online where the journal begins.
    pub(super) fn open_sessions(&mut self, world: &ReplayWorld) -> Result<()> {
        self.sessions(&Moment::of(world))
    }

    pub(super) fn resume_sessions(&mut self, world: &ReplayWorld) {
        self.online = world.players().to_vec();
    }

    /// Brings the open sessions up to `world`.
    pub(super) fn extend_sessions(&mut self, world: &ReplayWorld) -> Result<()> {
        let Moment { tick, time, .. } = Moment::of(world);
        self.online.iter().try_for_each(|id| {
            self.extend_session.execute(params![id.0, tick, time, true]).map(drop)
        })
    }

    /// Call after each step.
    pub(super) fn add(&mut self, world: &ReplayWorld) -> Result<()> {
        let now = Moment::of(world);
        for happened in world.events() {
            let zone = happened.zone.and_then(|zone| world.zone(zone));
            self.event(&now, zone, happened)?;
            self.goods(&now, zone, happened)?;
        }
        if world.tick().0.checked_rem(self.every) == Some(0) {
            self.positions(&now)?;
        }
        self.sessions(&now)
    }

    fn event(
        &mut self,
        now: &Moment<'_>,
        zone: Option<&Zone>,
        happened: &RealmEvent,
    ) -> Result<()> {
        let (world, event, roles) = (now.world, &happened.event, happened.event.roles());
        let units = [roles.actor, roles.target];
        let [actor, target] =
            world.narrate(happened.zone, |narrator| units.map(|it| Some(narrator.unit(it?))));
        let [actor_kind, target_kind] = units.map(|unit| match unit? {
            UnitId::Player(_) => Some("player".into()),
            UnitId::Monster(id) => Some(zone?.monster_kind(id)?.to_string()),
        });
        let at =
            place(event).or_else(|| Some(zone?.unit(roles.target.or(roles.actor)?)?.body.position));
        self.event.execute(params![
            now.tick,
            now.time,
            happened.zone.map(|id| id.0),
            zone.map(|zone| zone.land().to_string()),
            event.kind().to_string(),
            actor,
            target,
            amount(event),
            at.map(|at| at.x.to_metres()),
            at.map(|at| at.z.to_metres()),
            Line::new(world, happened).text,
            actor_kind as Option<String>,
            target_kind,
        ])?;
        Ok(())
    }

    fn goods(
        &mut self,
        now: &Moment<'_>,
        zone: Option<&Zone>,
        happened: &RealmEvent,
    ) -> Result<()> {
        let (change, cause, holders, goods) = match happened.event {
            Event::Made { holder, ref goods, cause } => {
                ("made", cause.to_string(), [None, Some(holder)], goods)
            }
            Event::Destroyed { holder, ref goods, cause } => {
                ("destroyed", cause.to_string(), [Some(holder), None], goods)
            }
            Event::Passed { from, to, ref goods } => {
                let cause = match (from, to) {
                    (Holder::Pile(_), _) => "picked_up",
                    (_, Holder::Pile(_)) => "dropped",
                    _ => "trade",
                };
                ("passed", cause.into(), [Some(from), Some(to)], goods)
            }
            _ => return Ok(()),
        };
        let [giver, taker] = holders.map(|holder| match holder? {
            Holder::Player(id) => Some(now.name(id)),
            Holder::Pile(id) => Some(format!("pile#{id}")),
            _ => None,
        });
        self.goods.execute(params![
            now.tick,
            now.time,
            happened.zone.map(|id| id.0),
            zone.map(|zone| zone.land().to_string()),
            change,
            cause,
            giver,
            taker,
            if let Goods::Items(stack) = goods { stack.item.0.as_str() } else { "gold" },
            count(goods),
            goods.serial().map(|serial| serial.to_string()),
        ])?;
        Ok(())
    }

    fn positions(&mut self, now: &Moment<'_>) -> Result<()> {
        for zone in now.world.zones() {
            for unit in zone.players().iter().filter_map(|&id| zone.unit(UnitId::Player(id))) {
                self.position.execute(params![
                    now.tick,
                    now.time,
                    zone.id().0,
                    zone.land().0.as_str(),
                    unit.identity.name.0.as_str(),
                    unit.body.position.x.to_metres(),
                    unit.body.position.z.to_metres(),
                    unit.condition.health,
                    unit.identity.level,
                ])?;
            }
        }
        Ok(())
    }

    /// It goes by who is there, since a replay of one zone has no events for coming and going.
    fn sessions(&mut self, now: &Moment<'_>) -> Result<()> {
        let present = now.world.players();
        if self.online == present {
            return Ok(());
        }
        for id in self.online.iter().filter(|id| present.binary_search(id).is_err()) {
            self.extend_session.execute(params![id.0, now.tick, now.time, false])?;
        }
        for &id in present.iter().filter(|id| self.online.binary_search(id).is_err()) {
            self.open_session.execute(params![now.name(id), id.0, now.tick, now.time])?;
        }
        self.online = present.to_vec();
        Ok(())
    }
}

fn count(goods: &Goods) -> i64 {
    match goods {
        Goods::Gold(gold) => signed(*gold),
        Goods::Items(stack) => stack.count.into(),
    }
}

fn amount(event: &Event) -> Option<i64> {
    use Event::*;
    match *event {
        Hit { damage: amount, .. }
        | StructureHit { damage: amount, .. }
        | Healed { amount, .. }
        | HealedBy { amount, .. }
        | Shielded { amount, .. }
        | Gained { experience: amount, .. }
        | Levelled { level: amount, .. }
        | StatusApplied { stacks: amount, .. }
        | PhaseBegan { phase: amount, .. } => Some(amount.into()),
        Threatened { threat, .. } => Some(threat),
        Made { ref goods, .. } | Destroyed { ref goods, .. } | Passed { ref goods, .. } => {
            Some(count(goods))
        }
        _ => None,
    }
}

/// The place that an event itself names.
fn place(event: &Event) -> Option<Point> {
    use Event::*;
    match *event {
        Hit { at, .. }
        | Arrived { at, .. }
        | Spawned { at, .. }
        | AreaMade { at, .. }
        | Built { at, .. } => Some(at),
        _ => None,
    }
}
