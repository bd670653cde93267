//! Writes inputs as the lines that would give them.

use waystone_core::content::{Appearance, Colour, Hairstyle, Prize};
use waystone_core::inventory::Place;
use waystone_core::{
    Aim, Angle, Channel, Command, Content, Edit, Gait, Input, Intent, Name, NpcId, PlayerId, Point,
    UnitId, Zone, ZoneId, ZoneInput,
};

pub(crate) struct Speller<'a> {
    pub(crate) content: &'a Content,
    pub(crate) name: &'a dyn Fn(PlayerId) -> Option<Name>,
    pub(crate) zone_of: &'a dyn Fn(PlayerId) -> Option<&'a Zone>,
}

/// The player who gave an input, or whom it is for.
pub(crate) fn giver(input: &Input) -> Option<PlayerId> {
    use Input::*;
    match *input {
        Intent(id, _) | Command(id, _) | Join(id, _) | JoinAt(id, ..) | Leave(id) | LogOut(id) => {
            Some(id)
        }
        Give(id, ..) | Intervene(id, ..) | Muted(id) => Some(id),
        _ => None,
    }
}

/// What a realm passes on to `zone` as `input`, if it passes that on as it is.
pub(crate) fn as_input(zone: ZoneId, input: &ZoneInput) -> Option<Input> {
    Some(match input.clone() {
        ZoneInput::Intent(id, intent) => Input::Intent(id, intent),
        ZoneInput::Command(id, command) => Input::Command(id, command),
        ZoneInput::Leave(id) => Input::Leave(id),
        ZoneInput::LogOut(id) => Input::LogOut(id),
        ZoneInput::Edit(edit) => Input::Edit(zone, edit),
        _ => return None,
    })
}

/// The reverse of [`as_input`].
pub(super) fn as_zone_input(input: Input) -> Option<ZoneInput> {
    Some(match input {
        Input::Intent(id, intent) => ZoneInput::Intent(id, intent),
        Input::Command(id, command) => ZoneInput::Command(id, command),
        Input::Leave(id) => ZoneInput::Leave(id),
        Input::LogOut(id) => ZoneInput::LogOut(id),
        Input::Edit(_, edit) => ZoneInput::Edit(edit),
        _ => return None,
    })
}

impl Speller<'_> {
    /// What follows a line's time, if there is a verb for `input`. It may mean something else, such as a
    /// nearer NPC, so whoever needs the very input must try it.
    pub(crate) fn line(&self, input: &Input) -> Option<String> {
        let name = || (self.name)(giver(input)?);
        Some(match input {
            Input::Intent(_, intent) => format!("{} hold {}", name()?, keys(*intent)),
            Input::Command(id, command) => format!("{} {}", name()?, self.command(*id, command)?),
            Input::LogOut(_) => format!("{} logout", name()?),
            Input::Leave(_) => format!("operator kick {}", name()?),
            Input::Announce(text) => format!("operator announce {text}"),
            Input::Give(_, Prize::Item(item), count) => {
                format!("operator give {} {count} {item}", name()?)
            }
            Input::Give(_, _, count) => format!("operator give {} {count} gold", name()?),
            _ => return None,
        })
    }

    /// What any input is about, in a few words.
    pub(crate) fn gist(&self, input: &Input) -> String {
        let name =
            giver(input).and_then(self.name).map_or("someone".into(), |name| name.to_string());
        match input {
            Input::Join(_, character) | Input::JoinAt(_, character, _) => {
                format!("{} joins", character.sheet.name)
            }
            Input::Command(_, command) => format!("{name} asks to {}", command.kind()),
            Input::Intent(..) => format!("{name} changes keys"),
            Input::Leave(_) | Input::LogOut(_) => format!("{name} leaves"),
            Input::Muted(_) => format!("{name} speaks while muted"),
            Input::Give(..) | Input::Intervene(..) => format!("the operator changes {name}"),
            Input::Reseed { .. } => "the loot is reseeded".into(),
            Input::Reload(_) => "the operator reloads the content".into(),
            Input::Adopt(rules) => format!("the world adopts rules {rules}"),
            Input::Edit(zone, edit) => match **edit {
                Edit::Spawn(kind, at) => {
                    format!("the operator spawns {kind} at {at} in zone {zone}")
                }
                _ => format!("the operator edits zone {zone}"),
            },
            _ => "the operator acts".into(),
        }
    }

    fn command(&self, player: PlayerId, command: &Command) -> Option<String> {
        use Command::*;
        let npc = |id: NpcId| Some((self.zone_of)(player)?.island().npc(id)?.0.kind);
        let some = |count: u32, place| {
            let place = self.place(place)?;
            Some(if count == 0 { place } else { format!("{count} {place}") })
        };
        Some(match *command {
            Target(None) => "target none".into(),
            Target(Some(id)) => format!("target monster {id}"),
            TargetPlayer(id) => format!("target player {}", (self.name)(id)?),
            Cast(skill) => format!("cast {skill}"),
            CastAt(skill, aim) => format!("cast {skill} at {}", self.aim(aim)?),
            Respawn => "respawn".into(),
            Move { from, to, count } => {
                format!("move {} to {}", some(count, from)?, self.place(to)?)
            }
            Use(place) => format!("use {}", self.place(place)?),
            UseAt(place, aim) => format!("use {} at {}", self.place(place)?, self.aim(aim)?),
            Drop { place, count } => format!("drop {}", some(count, place)?),
            Destroy { place, count } => format!("destroy {}", some(count, place)?),
            PickUp(pile) => format!("take pile {pile}"),
            Talk(id) => format!("talk to {}", npc(id)?),
            Buy { npc: id, item, count } => format!("buy {count} {item} from {}", npc(id)?),
            Sell { npc: id, place, count } => {
                format!("sell {} to {}", some(count, place)?, npc(id)?)
            }
            Heal(id) => format!("heal at {}", npc(id)?),
            Bind(id) => format!("bind at {}", npc(id)?),
            Learn { npc: id, skill } => format!("learn {skill} from {}", npc(id)?),
            TradeAsk(id) => format!("trade with {}", (self.name)(id)?),
            TradeOffer { ref items, gold } => {
                let stacks =
                    items.iter().map(|&(place, count)| Some(format!(" {}", some(count, place)?)));
                let gold = if gold == 0 { String::new() } else { format!(" {gold} gold") };
                format!("trade offer{gold}{}", stacks.collect::<Option<String>>()?)
            }
            TradeAccept(_) => "trade accept".into(),
            TradeCancel => "trade cancel".into(),
            PartyInvite(name) => format!("party invite {name}"),
            PartyAccept => "party accept".into(),
            PartyDecline => "party decline".into(),
            PartyLeave => "party leave".into(),
            Say(Channel::Party, ref text) => format!("party say {text}"),
            Say(_, ref text) => format!("say {text}"),
            Whisper(name, ref text) => format!("whisper {name} {text}"),
            SetAppearance(Appearance { skin, hair, hairstyle, cape, .. }) => {
                let (style, _) = Hairstyle::ALL.iter().find(|it| it.1 == hairstyle)?;
                let cape = cape.map(|colour| format!(" cape {}", digits(colour)));
                format!(
                    "look {style} skin {} hair {}{}",
                    digits(skin),
                    digits(hair),
                    cape.unwrap_or_default()
                )
            }
            QuestTake { npc: id, quest } => format!("quest take {quest} from {}", npc(id)?),
            QuestTurnIn { npc: id, quest } => format!("quest finish {quest} at {}", npc(id)?),
            QuestAbandon(quest) => format!("quest abandon {quest}"),
            QuestCollect(quest) => format!("quest collect {quest}"),
            ChooseClass(class) => format!("class {class}"),
            DuelAsk(id) => format!("duel with {}", (self.name)(id)?),
            DuelCancel => "duel cancel".into(),
            UseProp(prop) => format!("use prop {prop}"),
            Craft(recipe) => format!("craft {recipe}"),
            Build { kind, at, facing } => {
                format!("build {kind} at {} facing {}", point(at), degrees(facing))
            }
            Dismantle(id) => format!("dismantle structure {id}"),
            _ => return None,
        })
    }

    fn place(&self, place: Place) -> Option<String> {
        match place {
            Place::Bag(slot) => Some(format!("slot {}", u32::from(slot) + 1)),
            Place::Worn(slot) => {
                self.content.worn_slots().find(|it| it.0 == slot).map(|it| it.1.into())
            }
        }
    }

    fn aim(&self, aim: Aim) -> Option<String> {
        match aim {
            Aim::Unit(UnitId::Player(id)) => Some(format!("player {}", (self.name)(id)?)),
            Aim::Unit(UnitId::Monster(id)) => Some(format!("monster {id}")),
            Aim::Point(at) => Some(point(at)),
            _ => None,
        }
    }
}

fn keys(Intent { gait, heading, attack }: Intent) -> String {
    let going = match gait {
        Gait::Still if heading == Angle::default() => "still".into(),
        Gait::Still => format!("still {}", degrees(heading)),
        Gait::Walk => format!("walk {}", degrees(heading)),
        Gait::Run => format!("run {}", degrees(heading)),
    };
    if attack { going + " attack" } else { going }
}

fn degrees(angle: Angle) -> f64 {
    shortest(angle.0.into(), 65_536.0 / 360.0)
}

fn point(Point { x, z }: Point) -> String {
    format!("{}, {}", shortest(x.bits(), 65_536.0), shortest(z.bits(), 65_536.0))
}

/// The number with the fewest decimals that is read back as `steps`.
fn shortest(steps: i32, per_unit: f64) -> f64 {
    let (steps, scales) = (f64::from(steps), [1.0, 1e1, 1e2, 1e3, 1e4, 1e5]);
    let mut numbers =
        scales.into_iter().map(|scale| (steps / per_unit * scale).round() / scale + 0.0);
    numbers.find(|number| (number * per_unit).round() == steps).unwrap_or(steps / per_unit)
}

/// A `#` would begin a comment.
fn digits(colour: Colour) -> String {
    colour.to_string().split_off(1)
}
