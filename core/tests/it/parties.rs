//! Parties, and the experience they share.

use waystone_core::{Command, PlayerId, Refusal};

use crate::world::{ANN, BOB, World, id, m};

const CY: PlayerId = PlayerId(3);

fn invite(name: &str) -> Command {
    Command::PartyInvite(id(name))
}

fn crowd(names: &[&str]) -> World {
    let mut world = World::new("");
    names.iter().for_each(|name| _ = world.join(name, m(0, 0)));
    world
}

#[test]
fn a_party_forms_when_an_invitation_is_accepted_and_ends_at_one_member() {
    let mut world = crowd(&["ann", "bob", "cy"]);
    world.tell(ANN, invite("bob")).unwrap();
    assert_eq!(
        (world.realm.party_of(ANN), world.realm.party(BOB).invited_by),
        (&[][..], Some(id("ann")))
    );
    world.tell(BOB, Command::PartyAccept).unwrap();
    world.form_party(BOB, CY);
    assert_eq!(world.realm.party_of(ANN), [ANN, BOB, CY]);
    world.tell(ANN, Command::PartyLeave).unwrap();
    assert_eq!(world.realm.party_of(CY), [BOB, CY]);
    world.leave(BOB);
    assert_eq!(world.tell(CY, Command::PartyLeave), Err(Refusal::NotInParty));
}

#[test]
fn a_party_has_up_to_five_players() {
    let mut world = crowd(&["ann", "p2", "p3", "p4", "p5", "p6"]);
    world.tell(ANN, invite("p6")).unwrap();
    (2..=5).for_each(|guest| world.form_party(ANN, PlayerId(guest)));
    assert_eq!(world.tell(PlayerId(6), Command::PartyAccept), Err(Refusal::PartyFull));
    assert_eq!(world.tell(BOB, invite("p6")), Err(Refusal::PartyFull));
    world.tell(BOB, Command::PartyLeave).unwrap();
    world.tell(PlayerId(6), Command::PartyAccept).unwrap();
}

#[test]
fn only_another_player_who_is_online_and_in_no_party_can_be_invited() {
    let mut world = crowd(&["ann", "bob", "cy"]);
    world.form_party(BOB, CY);
    assert_eq!(world.tell(ANN, invite("ann")), Err(Refusal::Yourself));
    assert_eq!(world.tell(ANN, invite("dee")), Err(Refusal::NotOnline));
    assert_eq!(world.tell(ANN, invite("bob")), Err(Refusal::AlreadyInParty(id("bob"))));
}

#[test]
fn an_invitation_ends_when_it_is_declined_or_its_sender_logs_out() {
    let mut world = crowd(&["ann", "bob"]);
    world.tell(ANN, invite("bob")).unwrap();
    world.tell(BOB, Command::PartyDecline).unwrap();
    assert_eq!(world.tell(BOB, Command::PartyAccept), Err(Refusal::NotInvited));
    world.tell(ANN, invite("bob")).unwrap();
    world.leave(ANN);
    assert_eq!(world.tell(BOB, Command::PartyAccept), Err(Refusal::NotInvited));
}

#[test]
fn the_living_members_near_a_kill_share_its_experience_and_the_killer_gets_the_loot() {
    let mut world = World::new(
        "world.party_reach = 20\nworld.party_size = 6
        spawn = [{ monster = 'mouse', at = [0, 20] }, { monster = 'reaper', at = [10, 20] }]",
    );
    let members = [
        world.join("killer", m(0, 19)),
        world.join("near", m(0, 0)),
        world.join("also_near", m(5, 15)),
        world.join("far", m(0, -1)),
        world.join_with("abroad", m(0, 19), |abroad, _| abroad.land = id("waste")),
        world.join("dead", m(10, 15)),
    ];
    members[1..].iter().for_each(|&guest| world.form_party(ANN, guest));
    let stranger = world.join("stranger", m(0, 19));
    world.run_to(members[5], m(10, 20));
    world.swing(ANN);
    assert_eq!(members.map(|member| world.sheet(member).experience), [18, 16, 16, 0, 0, 0]);
    assert_eq!(members.map(|member| world.sheet(member).gold), [7, 0, 0, 0, 0, 0]);
    assert_eq!(world.sheet(stranger).experience, 0);
}
