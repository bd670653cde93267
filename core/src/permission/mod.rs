//! "May I?" The rules, bots and the viewer all ask here, so they cannot disagree.
//!
//! The order of the checks decides which [`Refusal`] is given, so it is part of the rules.

mod combat;
mod work;

pub(crate) use self::combat::{CastPlan, may_choose};
pub(crate) use self::work::{may_stand, meets};
use crate::content::{Barrier, NpcKind, Quest};
use crate::inventory::{BAG_SLOTS, Goods, Place, Stack};
use crate::ledger::{may_collect, may_receive};
use crate::{
    Action, Command, Content, Island, Job, Length, NpcId, Offer, Pile, PileId, PlayerId, Point,
    Prop, PropState, QuestId, QuestStage, Rect, Refusal, Rules, Sheet, SkillId, Structure,
    StructureId, Terrain, Tick, Ticks, Unit, UnitDetails, UnitId,
};

/// A player with this many piles on the ground may drop no more. Loot is never turned away.
const MOST_PILES: usize = 32;

/// Whether a player may give this kind of command at all.
pub(crate) fn may_command(command: &Command, is_alive: bool, rules: Rules) -> Result<(), Refusal> {
    let is_known = rules.players_aim_and_duel() || !command.kind().needs_rules_2();
    require(is_known, Refusal::NeedsLaterRules)?;
    require(is_alive || *command == Command::Respawn || command.is_chat(), Refusal::Dead)
}

/// What is around a player: all of a zone, or as much as is in a view.
pub(crate) trait Surroundings {
    fn unit(&self, id: UnitId) -> Option<Unit>;
    fn details(&self, id: UnitId) -> UnitDetails;
    fn pile(&self, id: PileId) -> Option<&Pile>;
    fn piles_of(&self, owner: PlayerId) -> usize;
    /// A unit within `reach` of the player that they may harm, with no `barrier` between.
    fn target_within(&self, player: PlayerId, reach: Length, barrier: Barrier) -> Option<UnitId>;
    fn terrain(&self) -> &Terrain;
    fn prop_state(&self, prop: &Prop) -> PropState;
    fn is_working(&self, player: PlayerId) -> bool;
    /// Whether anyone is in `rect`, or a spawned monster has its home there.
    fn is_occupied(&self, rect: Rect) -> bool;
    fn structure(&self, id: StructureId) -> Option<Structure>;
    /// The standing structures that overlap `rect`.
    fn structures_near(&self, rect: Rect) -> Vec<Structure>;
    fn count_structures(&self, counts: &dyn Fn(&Structure) -> bool) -> usize;
}

/// A player who wants to do something. Each check gives back what it looked up.
pub(crate) struct Asker<'a, 's, S> {
    pub(crate) island: &'a Island,
    /// The tick in which the command takes effect.
    pub(crate) now: Tick,
    pub(crate) id: PlayerId,
    pub(crate) unit: Unit,
    pub(crate) sheet: &'s Sheet,
    pub(crate) around: &'s S,
}

impl<'a, S: Surroundings> Asker<'a, '_, S> {
    /// Every check that needs nothing but this player and what they can see.
    pub(crate) fn may(&self, command: &Command) -> Result<(), Refusal> {
        may_command(command, self.unit.is_alive(), self.island.rules())?;
        let (content, bag) = (self.content(), &self.sheet.bag);
        match *command {
            Command::Target(monster) => self.may_target(monster),
            Command::Cast(skill) => self.may_cast(skill, None).map(drop),
            Command::CastAt(skill, aim) => self.may_cast(skill, Some(aim)).map(drop),
            Command::TargetPlayer(player) => self.may_target_player(player),
            Command::ChooseClass(class) => may_choose(content, self.sheet, class),
            Command::DuelAsk(with) => self.may_duel(with),
            Command::Respawn => self.may_respawn(),
            Command::Move { from, to, count } => bag.clone().shift(content, from, to, count),
            Command::Use(place) => self.may_use(place, None).map(drop),
            Command::UseAt(place, aim) => self.may_use(place, Some(aim)).map(drop),
            Command::Drop { place, count } => self.may_drop(place, count),
            Command::Destroy { place, count } => bag.peek(place, count).map(drop),
            Command::PickUp(pile) => self.may_pick_up(pile),
            Command::Talk(npc) => self.may_talk(npc).map(drop),
            Command::Buy { npc, item, count } => {
                content.check_count(item, count, 1)?;
                self.may_buy(npc, &Stack::new(item, count)).map(drop)
            }
            Command::Sell { npc, place, count } => self.may_sell(npc, place, count).map(drop),
            Command::Heal(npc) => self.may_be_healed(npc).map(drop),
            Command::Bind(npc) => self.may_bind(npc),
            Command::Learn { npc, skill } => self.may_learn(npc, skill).map(drop),
            Command::TradeAsk(with) => self.may_trade_with(with),
            Command::QuestTake { npc, quest } => self.may_take_quest(npc, quest),
            Command::QuestTurnIn { npc, quest } => self.may_turn_in(npc, quest).map(drop),
            Command::QuestAbandon(quest) => self.may_abandon(quest),
            Command::QuestCollect(quest) => may_collect(content, self.sheet, quest),
            Command::UseProp(prop) => self.may_begin_job(Job::Use(prop)).map(drop),
            Command::Craft(recipe) => self.may_begin_job(Job::Craft(recipe)).map(drop),
            Command::Build { kind, at, facing } => {
                self.may_begin_job(Job::Build(kind, at, facing)).map(drop)
            }
            Command::Dismantle(structure) => self.may_dismantle(structure),
            // These turn on what other players have done, or on the realm.
            Command::TradeOffer { .. }
            | Command::TradeAccept(_)
            | Command::TradeCancel
            | Command::DuelCancel
            | Command::PartyInvite(_)
            | Command::PartyAccept
            | Command::PartyDecline
            | Command::PartyLeave
            | Command::Say(..)
            | Command::Whisper(..) => Ok(()),
            Command::SetAppearance(_) => Ok(()),
        }
    }

    pub(crate) fn may_respawn(&self) -> Result<(), Refusal> {
        let Action::Dead { since } = self.unit.condition.action else {
            return Err(Refusal::NotDead);
        };
        ready((since + self.content().player.respawn_wait).since(self.now))
    }

    pub(crate) fn may_drop(&self, place: Place, count: u32) -> Result<(), Refusal> {
        let item = self.sheet.bag.peek(place, count)?.item;
        // Nobody could pick it up again.
        require(self.content().items.contains_key(&item), Refusal::UnknownItem(item))?;
        require(self.around.piles_of(self.id) < MOST_PILES, Refusal::TooManyPiles)
    }

    pub(crate) fn may_pick_up(&self, id: PileId) -> Result<(), Refusal> {
        let pile = self.around.pile(id).ok_or(Refusal::NoSuchPile)?;
        self.reaches_thing(pile.at.into(), self.content().world.pickup_reach)?;
        require(pile.is_open_to(self.id, self.now), Refusal::NotYours)?;
        may_receive(self.content(), self.sheet, &pile.goods)
    }

    /// How many lines the NPC has.
    pub(crate) fn may_talk(&self, npc: NpcId) -> Result<u32, Refusal> {
        self.approach(npc, |kind| Some(kind.talk.len() as u32).filter(|&lines| lines > 0))
    }

    /// The price of all of it.
    pub(crate) fn may_buy(&self, npc: NpcId, stack: &Stack) -> Result<u64, Refusal> {
        let price = u64::from(self.island.price(npc, stack.item)?) * u64::from(stack.count);
        self.approach(npc, Some)?;
        self.sheet.bag.clone().with_all(self.content(), stack.clone())?;
        self.affords(price)
    }

    /// What the merchant pays.
    pub(crate) fn may_sell(&self, npc: NpcId, place: Place, count: u32) -> Result<Goods, Refusal> {
        self.approach(npc, |kind| kind.merchant.as_ref())?;
        let Stack { item, count, .. } = self.sheet.bag.peek(place, count)?;
        let value = self.content().items.get(&item).and_then(|item| item.value);
        let pay = u64::from(value.ok_or(Refusal::Worthless { item, place })?) * u64::from(count);
        require(pay <= self.sheet.room_for_gold(), Refusal::TooRich)?;
        Ok(Goods::Gold(pay))
    }

    /// The fee.
    pub(crate) fn may_be_healed(&self, npc: NpcId) -> Result<u64, Refusal> {
        let healer = self.approach(npc, |kind| kind.healer.as_ref())?;
        self.is_hurt()?;
        self.affords(healer.price.into())
    }

    pub(crate) fn may_bind(&self, npc: NpcId) -> Result<(), Refusal> {
        self.approach(npc, |kind| kind.healer.as_ref())?;
        require(!self.island.is_dungeon(), Refusal::NotInDungeon)
    }

    /// The fee.
    pub(crate) fn may_learn(&self, npc: NpcId, id: SkillId) -> Result<u64, Refusal> {
        let content = self.content();
        let taught =
            |kind: &NpcKind| content.skills.get(&id).filter(|_| kind.trainer.contains(&id));
        let skill = self.approach(npc, taught)?;
        require(!self.sheet.knows(content, id), Refusal::AlreadyKnown(id))?;
        require(self.sheet.suits(skill), Refusal::WrongClass(id))?;
        let needed = skill.level;
        require(self.unit.identity.level >= needed, Refusal::LevelTooLow { needed })?;
        self.affords(skill.price.into())
    }

    pub(crate) fn may_trade_with(&self, with: PlayerId) -> Result<(), Refusal> {
        require(with != self.id, Refusal::Yourself)?;
        let other = self.around.unit(UnitId::Player(with)).filter(Unit::is_alive);
        let at = other.ok_or(Refusal::NoSuchPlayer)?.body.position;
        self.reaches(at, self.content().world.trade_reach)
    }

    /// The offer that these make, in a trade that is open.
    pub(crate) fn may_offer(&self, items: &[(Place, u32)], gold: u64) -> Result<Offer, Refusal> {
        let allowed = |(index, (place, _)): (usize, &(Place, u32))| {
            matches!(place, Place::Bag(_)) && items[..index].iter().all(|(other, _)| other != place)
        };
        let is_sound = items.len() <= BAG_SLOTS && items.iter().enumerate().all(allowed);
        require(is_sound, Refusal::BadOffer)?;
        self.affords(gold)?;
        let stack =
            |&(place, count): &(Place, u32)| Ok((place, self.sheet.bag.peek(place, count)?));
        let items = items.iter().map(stack).collect::<Result<_, Refusal>>()?;
        Ok(Offer { items, gold, accepted: false })
    }

    pub(crate) fn may_take_quest(&self, npc: NpcId, id: QuestId) -> Result<(), Refusal> {
        self.sheet.may_take(self.content(), id, self.ask_giver(npc, id)?)
    }

    pub(crate) fn may_turn_in(&self, npc: NpcId, id: QuestId) -> Result<&'a Quest, Refusal> {
        let quest = self.ask_giver(npc, id)?;
        match self.sheet.quest(self.content(), id).map(|status| status.stage) {
            Some(QuestStage::Ready) => Ok(quest),
            Some(QuestStage::UnderWay) => Err(Refusal::TasksLeft(id)),
            Some(QuestStage::RewardWaits) => Err(Refusal::RewardWaits(id)),
            Some(QuestStage::Offered) | None => Err(Refusal::NotOnQuest(id)),
        }
    }

    pub(crate) fn may_abandon(&self, id: QuestId) -> Result<(), Refusal> {
        require(self.sheet.quests.taken.contains_key(&id), Refusal::NotOnQuest(id))
    }

    fn ask_giver(&self, npc: NpcId, id: QuestId) -> Result<&'a Quest, Refusal> {
        let quest = self.island.quest(npc, id)?;
        self.approach(npc, |_| Some(quest))
    }

    /// The part of an NPC that the player has come for, if it has one and they are near enough.
    fn approach<T>(
        &self,
        id: NpcId,
        part: impl FnOnce(&'a NpcKind) -> Option<T>,
    ) -> Result<T, Refusal> {
        let (npc, kind) = self.island.npc(id).ok_or(Refusal::NoSuchNpc)?;
        self.reaches_thing(npc.at.into(), self.content().world.npc_reach)?;
        part(kind).ok_or(Refusal::NotOffered)
    }

    fn reaches(&self, place: Point, reach: Length) -> Result<(), Refusal> {
        require(self.unit.body.position.within(reach, place), Refusal::TooFar)
    }

    fn is_hurt(&self) -> Result<(), Refusal> {
        require(self.unit.condition.health < self.unit.identity.max_health, Refusal::Unhurt)
    }

    fn affords(&self, price: u64) -> Result<u64, Refusal> {
        require(price <= self.sheet.gold, Refusal::TooPoor { price }).map(|()| price)
    }

    fn content(&self) -> &'a Content {
        self.island.content()
    }
}

pub(crate) fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn ready(wait: Ticks) -> Result<(), Refusal> {
    require(wait == Ticks(0), Refusal::TooSoon(wait))
}
