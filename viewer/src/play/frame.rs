//! One frame of play: what the player sees, and the commands that they give.

use waystone_core::content::Content;
use waystone_core::{
    Command, Job, Length, Me, PlayerId, Point, Prop, PropId, Refusal, Unit, UnitId, View,
};

use crate::scene::{Fixture, Moment, SceneObject};

pub(super) struct PlayFrame<'a> {
    pub(super) view: &'a View,
    pub(super) me: &'a Me,
    pub(super) unit: &'a Unit,
    pub(super) content: &'a Content,
    /// The moment at which the player's own unit is shown.
    pub(super) now: Moment,
    /// The ground under the pointer.
    pub(super) pointed: Option<Point>,
    pub(super) commands: Vec<Command>,
}

impl<'a> PlayFrame<'a> {
    /// None if the view has no player of its own.
    pub(super) fn new(view: &'a View) -> Option<Self> {
        let (me, unit, content) = (view.me.as_ref()?, view.my_unit()?, view.island.content());
        let now = Moment { tick: view.own_tick(), fraction: 1.0 };
        Some(Self { view, me, unit, content, now, pointed: None, commands: Vec::new() })
    }

    pub(super) fn queue(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// Whether the rules would take `command`, or their words for why not.
    pub(super) fn may(&self, command: &Command) -> Result<(), String> {
        self.view.may(command).map_err(|refusal| refusal.words(self.content))
    }

    /// As [`Self::may`], for a job that will wait until the player is still and idle.
    pub(super) fn may_work(&self, job: Job) -> Result<(), String> {
        match self.view.may(&job.into()) {
            Ok(()) | Err(Refusal::Busy | Refusal::MustStandStill) => Ok(()),
            Err(refusal) => Err(refusal.words(self.content)),
        }
    }

    /// The prop that `entity` is, if it is one that players use.
    pub(super) fn usable(&self, entity: SceneObject) -> Option<PropId> {
        let SceneObject::Prop(id) = entity else { return None };
        self.view.island.prop(id)?.1.on_use.as_ref().map(|_| id)
    }

    /// Whether some recipe is crafted at `entity`.
    pub(super) fn is_station(&self, entity: SceneObject) -> bool {
        let kind = entity.fixture(self.view).map(|it| it.kind);
        kind.is_some() && self.content.recipes.values().any(|recipe| recipe.station == kind)
    }

    /// Where `entity` is. For a prop or a structure, that is just outside its nearest edge.
    pub(super) fn nearest(&self, entity: SceneObject) -> Option<Point> {
        let edge = |it: Fixture<'_>| it.rect.grown(Length::millimetres(50)).nearest(self.here());
        entity.fixture(self.view).map(edge).or_else(|| entity.place(self.view))
    }

    /// Whether the rules keep the player from an NPC or a pile that is near enough.
    pub(super) fn is_behind_wall(&self, entity: SceneObject) -> bool {
        let command = match entity {
            SceneObject::Npc(npc) => Command::Talk(npc),
            SceneObject::Pile(pile) => Command::PickUp(pile),
            _ => return false,
        };
        self.view.may(&command) == Err(Refusal::Obstructed)
    }

    /// Whether a click on `entity` means anything. Scenery lets clicks through.
    pub(super) fn is_clickable(&self, entity: SceneObject) -> bool {
        match entity {
            SceneObject::Prop(id) => {
                let is_shut = |prop: &Prop| prop.is_door && !self.view.prop_state(prop).is_open;
                self.usable(entity).is_some()
                    || self.is_station(entity)
                    || self.view.island.prop(id).is_some_and(|(prop, _)| is_shut(prop))
            }
            _ => entity != SceneObject::Unit(self.unit.id) && self.is_there(entity),
        }
    }

    /// Whether the world's rules have aimed casts, players as targets, and duels.
    pub(super) fn can_aim(&self) -> bool {
        self.view.island.rules().players_aim_and_duel()
    }

    /// How far from the player's centre that of `unit` is, when the two touch.
    pub(super) fn sizes(&self, unit: UnitId) -> Length {
        self.view.size(self.unit.id) + self.view.size(unit)
    }

    /// Whether to stop running at `place`, where `unit` may stand. That is well inside `reach`,
    /// because the server has the player a little behind where they are drawn.
    pub(super) fn has_arrived(&self, reach: Length, place: Point, unit: Option<UnitId>) -> bool {
        let sizes = unit.map_or(Length::ZERO, |unit| self.sizes(unit));
        self.reaches(reach.scaled(3, 4) + sizes, place)
    }

    pub(super) fn here(&self) -> Point {
        self.unit.body.position
    }

    pub(super) fn reaches(&self, reach: Length, place: Point) -> bool {
        self.here().within(reach, place)
    }

    /// Whether it is in view, and is not a dead monster.
    pub(super) fn is_there(&self, entity: SceneObject) -> bool {
        match entity {
            SceneObject::Unit(id @ UnitId::Monster(_)) => {
                self.view.unit(id).is_some_and(Unit::is_alive)
            }
            _ => entity.place(self.view).is_some(),
        }
    }

    pub(super) fn is_mate(&self, player: PlayerId) -> bool {
        self.me.company.party.iter().any(|mate| mate.id == player)
    }

    /// What to call a player who may be out of sight.
    pub(super) fn name(&self, player: PlayerId) -> &'a str {
        let seen = self.view.unit(UnitId::Player(player)).map(|unit| &unit.identity.name);
        let mate = self.me.company.party.iter().find(|mate| mate.id == player);
        seen.or(mate.map(|mate| &mate.name)).map_or("Someone", |name| name.0.as_str())
    }
}
