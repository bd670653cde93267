//! Using props, crafting and building.

use net_proto::Outcome;
use waystone_core::{Angle, Command, CommandKind, Job, Refusal, StructureKindId};

use super::{Controls, Need, PlayFrame};
use crate::play::errand::Errand;
use crate::play::placing::Placement;
use crate::scene::SceneObject;

/// The windows in which things are made.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::play) enum Workshop {
    Crafting,
    Building,
}

impl Controls {
    /// Opens one, in place of an NPC's window, or closes it.
    pub(in crate::play) fn open_workshop(&mut self, workshop: Option<Workshop>) {
        (self.workshop, self.open_npc, self.placement) = (workshop, None, None);
    }

    pub(in crate::play) fn toggle_workshop(&mut self, workshop: Workshop) {
        self.open_workshop((self.workshop != Some(workshop)).then_some(workshop));
    }

    /// Stops running and fighting, and does `job` so many times.
    pub(in crate::play) fn work(&mut self, frame: &PlayFrame<'_>, job: Job, times: u32) {
        (self.destination, self.goal, self.is_fighting, self.cast) = (None, None, false, None);
        self.errand = Some(Errand::new(frame, job, times));
    }

    pub(in crate::play) fn place(&mut self, kind: StructureKindId) {
        self.open_workshop(None);
        self.placement = Some(Placement::new(kind));
    }

    /// Builds what is being placed, if it may go where it is. `more` keeps another on the pointer.
    pub(in crate::play) fn build(&mut self, frame: &PlayFrame<'_>, more: bool) {
        if let Some(job) = self.placement.as_ref().and_then(Placement::accepted) {
            self.work(frame, job, 1);
            self.placement.take_if(|_| !more);
        }
    }

    /// Sends the errand if its time has come, or returns the heading on which to run to it.
    pub(super) fn run_errand(
        &mut self,
        frame: &mut PlayFrame<'_>,
        is_steering: bool,
    ) -> Option<Angle> {
        self.errand.take_if(|errand| errand.left == 0 || !frame.unit.is_alive());
        let errand = self.errand.as_mut().filter(|errand| !errand.is_sent)?;
        if is_steering {
            // The keys have the player's feet, which ends an errand. One that was asked for on the
            // move is sent as it is: a door opens, and for the rest the rules say why not.
            let command = Command::from(errand.job);
            if self.errand.take().is_some_and(|errand| errand.is_new()) {
                frame.queue(command);
            }
            return None;
        }
        match errand.need(frame, self.stopped) {
            Need::RunTo(goal) => return Some(self.steer(frame, goal)),
            Need::Nothing => errand.send(frame),
            Need::StandStill | Need::Patience => {}
        }
        None
    }

    /// Asks again for a job that reached the server ahead of the player's stop, and says if so.
    pub(super) fn retries_errand(&mut self, kind: CommandKind, outcome: Outcome) -> bool {
        let retries = self.errand.as_mut().is_some_and(|errand| errand.retries(kind, outcome));
        self.stopped.take_if(|_| retries);
        retries
    }
}

/// The props and structures in reach that E could use, or craft at.
pub(super) fn at_hand<'a>(frame: &'a PlayFrame<'_>) -> impl Iterator<Item = SceneObject> + 'a {
    let (view, reach) = (frame.view, frame.content.world.npc_reach);
    let props = view.island.props().iter().map(|prop| (SceneObject::Prop(prop.id), prop.rect));
    let built = view.structures().map(|(id, it)| (SceneObject::Structure(id), it.rect));
    let near = props
        .chain(built)
        .filter(move |(_, rect)| frame.reaches(reach, rect.nearest(frame.here())));
    near.map(|(entity, _)| entity).filter(move |&entity| match frame.usable(entity) {
        Some(prop) => !matches!(
            view.may(&Command::UseProp(prop)),
            Err(Refusal::Obstructed | Refusal::UsedUp(_) | Refusal::Occupied)
        ),
        None => {
            let is_open = |at| !view.is_screened(frame.here(), at, false);
            frame.is_station(entity) && frame.nearest(entity).is_some_and(is_open)
        }
    })
}
