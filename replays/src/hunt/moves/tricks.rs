//! What players try in order to get round a limit: waiting, leaving and coming back, and a second character.

use waystone_core::content::LandKind;
use waystone_core::{ItemId, Name};

use super::Mover;

impl Mover<'_> {
    pub(super) fn pause(&mut self) -> Option<()> {
        let seconds = self.choose(vec![1, 3, 10, 30])?;
        self.play(format_args!("wait {seconds}s"))
    }

    pub(super) fn let_a_bot_play(&mut self) -> Option<()> {
        let minutes = self.choose(vec![1, 2, 5, 10])?;
        self.play("bot")?;
        self.play(format_args!("wait {minutes}m"))?;
        self.play("stop")
    }

    /// Does something that might put the world or a quest back as it was, and then tries for a gain.
    pub(super) fn reset(&mut self) -> Option<()> {
        let (land, gates) = (self.zone()?.land(), self.zone()?.island().gates().to_vec());
        match self.rng.below(4) {
            0 => {
                self.play("logout")?;
                self.pause_briefly();
                self.play("login")?;
            }
            1 => {
                let quest = self.choose(self.sheet()?.quests.taken().collect())?;
                self.play(format_args!("quest abandon {quest}"))?;
            }
            _ => {
                let beyond = self.choose(gates)?.leads_to;
                self.travel(beyond)?;
                match self.other() {
                    Some(other) => self.pass_on_copies(other),
                    None if self.game.lands[&land].kind == LandKind::Dungeon => {
                        let seconds = self.game.world.copy_kept.to_seconds_ceil().min(3_600) + 1;
                        self.play(format_args!("wait {seconds}s"))
                    }
                    None => self.pause_briefly(),
                };
            }
        }
        self.travel(land)?;
        let props = self.zone()?.island().props().iter().map(|prop| prop.kind);
        let pays = |kind: &_| {
            self.game.props[kind]
                .on_use
                .as_ref()
                .is_some_and(|it| !it.loot.is_empty() || it.experience > 0)
        };
        let kind = self.choose(props.filter(pays).collect())?;
        self.use_prop(kind, 1, 0)
    }

    fn pause_briefly(&mut self) -> Option<()> {
        let seconds = self.choose(vec![0, 3, 20]).filter(|&seconds| seconds > 0)?;
        self.play(format_args!("wait {seconds}s"))
    }

    /// Leaves a party, whose last member keeps its dungeons, and forms another.
    fn pass_on_copies(&mut self, other: Name) -> Option<()> {
        self.play("party leave")?;
        self.one_in(2).then(|| self.form_party(other))?
    }

    fn form_party(&mut self, other: Name) -> Option<()> {
        self.play(format_args!("party invite {other}"))?;
        self.play_as(other, "party accept")
    }

    pub(super) fn handle_the_bag(&mut self) -> Option<()> {
        let item = self.choose(self.sheet()?.bag.iter().map(|(_, stack)| stack.item).collect())?;
        match self.rng.below(4) {
            0 if self.game.items.get(&item)?.equip.is_some() => {
                self.play(format_args!("wear {item}"))
            }
            1 => self.play(format_args!("move 1 {item} to slot 24")),
            2 => self.play("take pile"),
            _ => self.play(format_args!("drop {item}")),
        }
    }

    /// Forms or leaves a party, duels, or trades.
    pub(super) fn deal_with_another(&mut self) -> Option<()> {
        let (other, name) = (self.other()?, self.name);
        let deal =
            self.choose(vec!["party", "party", "leave", "duel", "trade", "trade", "trade"])?;
        match deal {
            "party" => return self.form_party(other),
            "leave" => return self.play("party leave"),
            _ => {}
        }
        self.travel(self.trail.zone_of(other)?.land())?;
        self.play(format_args!("run to player {other}"))?;
        self.play(format_args!("{deal} with {other}"))?;
        self.play_as(other, format_args!("{deal} with {name}"))?;
        if deal == "duel" {
            self.play(format_args!("target player {other}"))?;
            return ["attack", "wait 20s", "stop"]
                .into_iter()
                .try_for_each(|action| self.play(action));
        }
        // What opens a way is what players most want from each other.
        let held = Vec::from_iter(self.sheet()?.bag.iter().map(|(_, stack)| stack.item));
        let keys = held.iter().copied().filter(|&item| self.is_a_key(item)).collect();
        let item = self.choose(keys).filter(|_| !self.one_in(4)).or_else(|| self.choose(held))?;
        self.play(format_args!("trade offer {item}"))?;
        self.play("trade accept")?;
        self.name = other;
        self.play("trade accept")?;
        self.try_key(item)
    }

    fn is_a_key(&self, item: ItemId) -> bool {
        let of_props = self.game.props.values().flat_map(|kind| &kind.on_use).map(|it| it.needs);
        of_props
            .chain(self.game.gates.values().map(|gate| gate.needs))
            .any(|needs| needs.item == Some(item))
    }

    /// Goes through a gate, or uses a prop, that needs `item`.
    fn try_key(&mut self, item: ItemId) -> Option<()> {
        let game = self.game.clone();
        let gates = game.gates.values().filter(|gate| gate.needs.item == Some(item));
        if let Some(gate) = self.choose(gates.collect()) {
            self.travel(gate.land)?;
            return self.travel(game.gates[&gate.twin].land);
        }
        let props = game
            .props
            .iter()
            .filter(|(_, kind)| kind.on_use.iter().any(|it| it.needs.item == Some(item)));
        let (&kind, _) = self.choose(props.collect())?;
        let name = self.go_to_prop(kind)?;
        self.play(format_args!("use prop {name}"))
    }

    fn other(&mut self) -> Option<Name> {
        let mut others = self.trail.rehearsal.players();
        others.retain(|&name| name != self.name);
        self.choose(others)
    }
}
