//! What `reload` says that new content does.

use std::fs;

use net_proto::Proof;
use serde_json::json;
use waystone_core::Command::{QuestTake, QuestTurnIn, Talk};
use waystone_core::NpcId;

use crate::process::Server;
use crate::support::{act, log_out, words};
use crate::{ask, folder, log_in};

const GAME: &str = r#"
land = [{ id = "yard" }]
item = [{ id = "sword", equip.slot = "main_hand" }]
player = { experience_per_level = 100, kit = [{ item = "sword", worn = true }] }
npc = [{ id = "sage", talk = ["Hello."] }]
npc_spawn = [{ npc = "sage", at = [2, 0] }]
quest = [{ id = "chat", giver = "sage", tasks = [{ talk = "sage" }], reward.experience = 300 }]
"#;

#[test]
fn a_dry_run_names_who_loses_what_online_or_not_and_a_real_reload_says_the_same() {
    let (root, data) = folder();
    let game = root.path().join("game");
    let write =
        |text: &str| fs::create_dir_all(&game).and_then(|()| fs::write(game.join("a.toml"), text));
    write(GAME).unwrap();
    let server = Server::start(&data, &["--content", game.to_str().unwrap()]);
    let (mut alice, npc, quest) =
        (log_in(server.address, "Alice", Proof::Guest), NpcId(1), "chat".parse().unwrap());
    for command in [QuestTake { npc, quest }, Talk(npc), QuestTurnIn { npc, quest }] {
        act(&mut alice, command);
    }
    log_out(&data, alice);
    let _bob = log_in(server.address, "Bob", Proof::Guest);
    assert_eq!(words(&data, &["reload", "--dry-run"]), "the content is the same\n");

    write(
        &GAME.replace("sword", "blade").replace("= 100", "= 200").replace("[2, 0]", "[230, 230]"),
    )
    .unwrap();
    let expected = "added: item `blade`
removed: item `sword`
altered: player, NPC spawns
falls from level 3 to 2: Alice
loses the use of `sword`, which they wear: Alice, Bob
warning: Sage at (230, 230) in Yard is left out: that place is not walkable";
    let dry = words(&data, &["reload", "--dry-run"]);
    assert!(dry.starts_with(expected), "{dry}");
    assert_eq!(ask(&data, &["show", "alice"]).unwrap()["character"]["level"], 3);
    assert_eq!(
        ask(&data, &["reload", "--dry-run"]).unwrap()["losses"][1]["characters"],
        json!(["Alice", "Bob"])
    );

    let real = words(&data, &["reload"]);
    assert_eq!(real.split_once('\n').unwrap().1, dry.split_once("nothing was changed").unwrap().0);
    assert_eq!(ask(&data, &["show", "alice"]).unwrap()["character"]["level"], 2);
    write(&GAME.replace("yard", "field")).unwrap();
    assert!(ask(&data, &["reload", "--dry-run"]).unwrap_err().to_lowercase().contains("yard"));
}
