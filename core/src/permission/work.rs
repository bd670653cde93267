//! Whether a player may use a prop, craft, build or take down, and whether a requirement is met.

use super::{Asker, Surroundings, require};
use crate::content::{Barrier, ItemCount, PropUse, Recipe, Requirement, StructureKind};
use crate::inventory::{Bag, Stack};
use crate::{
    Action, Angle, Island, Job, Length, MonsterId, Motion, Point, Prop, PropId, RecipeId, Rect,
    Refusal, Sheet, Structure, StructureId, StructureKindId, Terrain, Ticks, UnitId, Word, caps,
};

/// How far from the edge of a structure its builder may stand.
const BUILD_REACH: Length = Length::metres(6);
/// A structure keeps this far from an NPC, a prop and wherever players appear.
const KEEP_CLEAR: Length = Length::millimetres(1_500);

/// Whether `needs` holds. Where no player is concerned, whatever it asks of one fails.
pub(crate) fn meets(
    needs: &Requirement,
    island: &Island,
    around: &impl Surroundings,
    sheet: Option<&Sheet>,
) -> Result<(), Refusal> {
    let Requirement { level, item, quest, open, slain } = *needs;
    let has_level = level <= 1 || sheet.is_some_and(|it| it.level(island.content()) >= level);
    require(has_level, Refusal::LevelTooLow { needed: level })?;
    if let Some(quest) = quest {
        require(
            sheet.is_some_and(|it| it.quests.has_finished(quest)),
            Refusal::FinishFirst(quest),
        )?;
    }
    if let Some(item) = item {
        require(sheet.is_some_and(|it| it.bag.count(item) > 0), Refusal::Needs { item, count: 1 })?;
    }
    let mut named = open.into_iter().flat_map(|name| island.props.named(name));
    if let Some(shut) = named.find(|prop| !around.prop_state(prop).is_open) {
        return Err(Refusal::StillShut(shut.kind));
    }
    if let Some(kind) = slain {
        let ours = (0..island.homes.len()).filter(|&index| island.homes.kind_id(index) == kind);
        let mut units =
            ours.filter_map(|index| around.unit(UnitId::Monster(MonsterId(index as u32 + 1))));
        require(!units.any(|unit| unit.is_alive()), Refusal::StillAlive(kind))?;
    }
    Ok(())
}

/// Whether the land has a place for a structure, whoever builds it and whoever stands there.
pub(crate) fn may_stand(
    island: &Island,
    terrain: &Terrain,
    kind: &StructureKind,
    rect: Rect,
) -> Result<(), Refusal> {
    let (land, content) = (island.land(), island.content());
    require(!island.is_dungeon(), Refusal::NotInDungeon)?;
    let props = island.props().iter().filter(|prop| prop.rect.overlaps(&rect.grown(KEEP_CLEAR)));
    let near = Vec::from_iter(props.map(|prop| (prop, &content.props[&prop.kind])));
    let is_barred = near.iter().any(|(prop, kind)| kind.no_building && prop.rect.overlaps(&rect));
    let is_invited =
        |(prop, _): &(&Prop, _)| kind.regions.contains(&prop.kind) && prop.rect.encloses(&rect);
    let is_allowed = kind.regions.is_empty() || near.iter().any(is_invited);
    require(!land.no_building && !is_barred && is_allowed, Refusal::NoBuildingHere)?;
    require(terrain.has_room_for(rect), Refusal::NoRoomToBuild)?;

    let is_near = |place: Point, gap: Length| place.within(gap, rect.nearest(place));
    let gate_gap = content.world.gate_exit + Length::metres(1);
    let is_in_the_way = is_near(land.start, KEEP_CLEAR)
        || island.gates().iter().any(|gate| is_near(gate.at, gate_gap))
        || island.npcs().iter().any(|npc| is_near(npc.at, KEEP_CLEAR))
        || near.iter().any(|(prop, kind)| prop.is_door || kind.on_use.is_some());
    require(!is_in_the_way, Refusal::MustKeepClear)?;
    let homes = island.homes.index.near(rect.centre(), StructureKind::LARGEST);
    let mut homes = homes.map(|index| island.homes.get(index).0);
    require(!homes.any(|home| Terrain::berth(rect).contains(home)), Refusal::MonsterLivesThere)?;
    // A door may shut at any time, so the way round must do without any.
    let is_harmless =
        kind.blocks == Barrier::NONE || terrain.stays_joined(rect, &island.shut, caps::SEARCH);
    require(is_harmless, Refusal::WouldCutOff)
}

impl<'a, S: Surroundings> Asker<'a, '_, S> {
    /// How long the job takes.
    pub(crate) fn may_begin_job(&self, job: Job) -> Result<Ticks, Refusal> {
        let time = match job {
            Job::Use(prop) => self.may_use_prop(prop)?.1.time,
            Job::Craft(recipe) => self.may_craft(recipe, None)?.time,
            Job::Build(kind, at, facing) => self.may_build(kind, at, facing)?.0.time,
        };
        require(!self.own_details().blocks.acting, Refusal::CannotAct)?;
        if time > Ticks(0) {
            let is_idle = self.unit.condition.action == Action::Idle;
            require(is_idle && !self.around.is_working(self.id), Refusal::Busy)?;
            require(self.unit.body.motion == Motion::Still, Refusal::MustStandStill)?;
        }
        Ok(time)
    }

    /// The prop, its part, and whether the use needs what the part says.
    pub(crate) fn may_use_prop(
        &self,
        id: PropId,
    ) -> Result<(&'a Prop, &'a PropUse, bool), Refusal> {
        let (prop, kind) = self.island.prop(id).ok_or(Refusal::NoSuchProp)?;
        let on_use = kind.on_use.as_ref().ok_or(Refusal::PropNotUsable(prop.kind))?;
        self.reaches_thing(prop.rect, self.content().world.npc_reach)?;
        let state = self.around.prop_state(prop);
        require(on_use.uses.is_none_or(|most| state.uses < most), Refusal::UsedUp(prop.kind))?;
        if prop.is_door && state.is_open && on_use.toggles {
            require(!self.around.is_occupied(Terrain::berth(prop.rect)), Refusal::Occupied)?;
            return Ok((prop, on_use, false));
        }
        if !state.is_unlocked {
            self.meets(&on_use.needs)?;
        }
        Ok((prop, on_use, !state.is_unlocked))
    }

    /// `product` is what the realm has made ready, once it has.
    pub(crate) fn may_craft(
        &self,
        id: RecipeId,
        product: Option<&Stack>,
    ) -> Result<&'a Recipe, Refusal> {
        let recipe = self.content().recipes.get(&id).ok_or(Refusal::UnknownRecipe(id))?;
        self.meets(&Requirement { level: recipe.level, ..Requirement::default() })?;
        let bag = self.bag_without(&recipe.takes)?;
        if let Some(station) = recipe.station {
            require(self.is_at(station), Refusal::NoStation(station))?;
        }
        let plain = || Stack::new(recipe.makes.item, recipe.makes.count);
        bag.with_all(self.content(), product.cloned().unwrap_or_else(plain)).map(|_| recipe)
    }

    /// Its kind, and the ground that it would cover.
    pub(crate) fn may_build(
        &self,
        id: StructureKindId,
        at: Point,
        facing: Angle,
    ) -> Result<(&'a StructureKind, Rect), Refusal> {
        let kind = self.content().structures.get(&id).ok_or(Refusal::UnknownStructure(id))?;
        self.meets(&Requirement { level: kind.level, ..Requirement::default() })?;
        self.bag_without(&kind.takes)?;
        let is_theirs =
            |it: &Structure| it.owner == self.sheet.name && it.kind == id && !it.is_stowed;
        let has = self.around.count_structures(&is_theirs);
        require(has < kind.limit as usize, Refusal::TooManyStructures { most: kind.limit })?;
        let rect = Rect::placed(at, kind.size, facing);
        self.reaches_thing(rect, BUILD_REACH)?;
        may_stand(self.island, self.around.terrain(), kind, rect)?;
        // One that stops nothing leaves no mark on the ground.
        let others = self.around.structures_near(rect);
        require(others.iter().all(|it| !it.rect.overlaps(&rect)), Refusal::NoRoomToBuild)?;
        require(!self.around.is_occupied(Terrain::berth(rect)), Refusal::Occupied)?;
        Ok((kind, rect))
    }

    pub(crate) fn may_dismantle(&self, id: StructureId) -> Result<(), Refusal> {
        let structure = self.around.structure(id).ok_or(Refusal::NoSuchStructure)?;
        require(structure.owner == self.sheet.name, Refusal::OwnedBy(structure.owner))?;
        let nearest = structure.rect.nearest(self.unit.body.position);
        if structure.is_stowed { Ok(()) } else { self.reaches(nearest, BUILD_REACH) }
    }

    pub(crate) fn meets(&self, needs: &Requirement) -> Result<(), Refusal> {
        meets(needs, self.island, self.around, Some(self.sheet))
    }

    /// Whether they are near enough to something to lay hands on it, with no wall between.
    pub(super) fn reaches_thing(&self, thing: Rect, reach: Length) -> Result<(), Refusal> {
        let here = self.unit.body.position;
        self.reaches(thing.nearest(here), reach)?;
        require(self.around.terrain().can_touch(here, thing), Refusal::Obstructed)
    }

    fn is_at(&self, station: Word) -> bool {
        let reach = self.content().world.npc_reach;
        let built = self.around.structures_near(Rect::from(self.unit.body.position).grown(reach));
        let built = built.iter().filter(|it| it.kind.0 == station).map(|it| it.rect);
        let props = self.island.props.named(station).map(|prop| prop.rect);
        props.chain(built).any(|rect| self.reaches_thing(rect, reach).is_ok())
    }

    fn bag_without(&self, materials: &[ItemCount]) -> Result<Bag, Refusal> {
        let mut bag = self.sheet.bag.clone();
        for &ItemCount { item, count } in materials {
            let shares = bag.shares(item, count).ok_or(Refusal::Needs { item, count })?;
            shares.into_iter().try_for_each(|(place, count)| bag.take(place, count).map(drop))?;
        }
        Ok(bag)
    }
}
