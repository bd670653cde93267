//! Where a file is found, with a real server on a loopback port.

use std::cell::Cell;
use std::fs;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use net_proto::{Credentials, MemoryCache, Proof};
use net_server::{Config, Running};
use net_udp::{AssetCache, Remote};
use tempfile::TempDir;

use super::*;

const GAME: &str = r#"
land = [{ id = "yard" }]
player.look.model.file = "elf.glb"
item = [{ id = "cap", look.image = "gone.png" }]
"#;

struct World {
    server: Running,
    root: TempDir,
    visits: Cell<u32>,
}

impl World {
    fn start(model: &[u8]) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::write(root.path().join("game.toml"), GAME).unwrap();
        fs::write(root.path().join("elf.glb"), model).unwrap();
        let mut config = Config::new(root.path().join("data"));
        config.listen = Some((Ipv4Addr::LOCALHOST, 0).into());
        config.content = Some(root.path().into());
        Self { server: Running::start(config).unwrap(), root, visits: Cell::new(0) }
    }

    /// Joins, and reads the model. Also returns the bytes received, and the player's warnings.
    fn visit(&self, assets: &Assets) -> (Vec<u8>, u64, Vec<String>) {
        let name = format!("guest{}", self.visits.replace(self.visits.get() + 1));
        let guest = Credentials { name: name.parse().unwrap(), proof: Proof::Guest };
        let cache = Arc::new(MemoryCache::default());
        let mut remote = Remote::connect(self.server.address(), Some(guest), None, cache).unwrap();
        let (mut downloader, mut warnings) = (Downloader::new(assets), Vec::new());
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            remote.poll();
            warnings.extend(downloader.poll(&mut remote.client));
            if let (Some(model), Some(icon)) = (assets.read("elf.glb"), assets.read("gone.png")) {
                assert!(icon.unwrap_err().contains("the server does not send it"));
                assert_eq!(assets.progress(), None);
                remote.leave();
                return (model.unwrap(), remote.traffic().received, warnings);
            }
            assert!(Instant::now() < deadline, "it never came");
            std::thread::park_timeout(Duration::from_millis(5));
        }
    }
}

fn model(fill: u8) -> Vec<u8> {
    [&b"glTF"[..], &[fill; 60_000]].concat()
}

fn assets(folder: Option<&Path>, home: &Path) -> Assets {
    Assets::with_cache(folder.map(Path::to_owned), Cache::on(AssetCache::inside(home)))
}

#[test]
fn a_file_is_downloaded_once_again_if_it_is_damaged_and_is_there_for_a_replay() {
    let (world, home) = (World::start(&model(1)), tempfile::tempdir().unwrap());
    let is_downloaded = || {
        let (bytes, received, warnings) = world.visit(&assets(None, home.path()));
        assert!(bytes == model(1) && warnings.is_empty(), "{warnings:?}");
        received > 60_000
    };
    assert!(is_downloaded() && !is_downloaded());
    let kept = home.path().join("assets").join(Asset::of(&model(1)).hash().to_string());
    fs::write(kept, model(2)).unwrap();
    assert!(is_downloaded() && !is_downloaded());

    let replay = assets(None, home.path());
    assert!(replay.read("elf.glb").unwrap().unwrap_err().contains("no --content folder"));
    replay.recall(&waystone_content::load(world.root.path()).unwrap());
    assert!(replay.generation() == 1 && replay.read("elf.glb") == Some(Ok(model(1))));
}

#[test]
fn the_players_own_folder_comes_first_and_another_server_brings_its_own_files() {
    let (worlds, home) = ([1, 2].map(|it| World::start(&model(it))), tempfile::tempdir().unwrap());
    let (bytes, received, _) = worlds[0].visit(&assets(Some(worlds[1].root.path()), home.path()));
    assert!(bytes == model(2) && received < 60_000);

    let assets = assets(None, home.path());
    assert!(worlds[0].visit(&assets).0 == model(1));
    assert_eq!(assets.generation(), 1);
    assert!(worlds[1].visit(&assets).0 == model(2));
}

#[test]
fn with_nowhere_to_cache_it_a_file_still_comes_and_the_player_is_told_once() {
    let world = World::start(&model(1));
    let (bytes, _, warnings) = world.visit(&assets(None, &world.root.path().join("game.toml")));
    assert!(bytes == model(1));
    assert!(matches!(&warnings[..], [only] if only.contains("cannot be cached")), "{warnings:?}");
}

#[test]
fn a_changed_file_outdates_what_was_read_and_a_standby_with_no_files_does_not() {
    let home = tempfile::tempdir().unwrap();
    let assets = assets(None, home.path());
    let _downloader = Downloader::new(&assets);
    let list = |models: &[&[u8]]| {
        let files = models.iter().map(|bytes| ("elf.glb".to_owned(), Asset::of(bytes)));
        let manifest = Manifest::from((waystone_core::Hash(1), files.collect()));
        assets.0.borrow_mut().on_manifest(&manifest).unwrap();
        (assets.generation(), assets.read("elf.glb"))
    };
    assets.0.borrow_mut().cache.keep(Asset::of(b"old"), b"old".into()).unwrap();
    assert_eq!(assets.read("elf.glb"), None);
    assert_eq!(list(&[b"old"]), (0, Some(Ok(b"old".into()))));
    assert_eq!(list(&[]), (0, Some(Ok(b"old".into()))));
    assert_eq!(list(&[b"new"]), (1, None));
    assert_eq!(assets.progress().unwrap(), "Downloading 0.1 MB");
}

#[test]
fn a_manifest_cannot_learn_what_lies_outside_the_players_folder() {
    let home = tempfile::tempdir().unwrap();
    let (folder, private) = (home.path().join("game"), home.path().join("private"));
    fs::create_dir(&folder).unwrap();
    fs::write(&private, "secret").unwrap();
    for name in ["../private", private.to_str().unwrap()] {
        let (assets, asset) = (assets(Some(&folder), home.path()), Asset::of(b"bait"));
        let manifest = Manifest::from((waystone_core::Hash(1), [(name.into(), asset)].into()));
        let mut files = assets.0.borrow_mut();
        files.on_manifest(&manifest).unwrap();
        assert!(files.server.as_ref().unwrap().missing.contains_key(&asset), "{name}");
    }
}
