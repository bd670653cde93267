//! The `draw` command.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::*;
use crate::command::{last_line, run};

/// A game in `game`, whose 20 m field has its two northern rows behind a wall with this `gap`.
fn walled(gap: u32) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    let wall = strip("name='walls' offsety='32'", &format!("{}{gap},{gap}", "1,".repeat(18)));
    let rat = object("type='spawn' x='80' y='240'", "monster=rat", "");
    fs::create_dir(dir.path().join("game")).unwrap();
    fs::write(dir.path().join("game/game.toml"), GAME).unwrap();
    let map = tmx(20, 20, &format!("{wall}<objectgroup>{rat}</objectgroup>"));
    fs::write(dir.path().join("game/a.tmx"), map).unwrap();
    dir
}

/// What `draw` says, and the colour that it gave each place.
fn draw(dir: &Path, arguments: &str) -> (Value, impl Fn(f64, f64) -> [u8; 3] + use<>) {
    let (code, output, errors) = run(dir, &format!("draw {arguments} --out a.png --json"));
    assert_eq!(code, 0, "{errors}");
    let mut reader =
        png::Decoder::new(fs::File::open(dir.join("a.png")).unwrap()).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    let said = last_line(&output);
    assert_eq!([&said["width"], &said["height"]], [frame.width, frame.height]);
    (said.clone(), move |east, south| {
        let number = |value: &Value| value.as_f64().unwrap();
        let [x, y] = [(0, east), (1, south)].map(|(axis, metres): (usize, f64)| {
            let along = (metres - number(&said["area"][axis])) * number(&said["scale"]);
            (number(&said["corner"][axis]) + along) as usize
        });
        pixels.as_chunks().0[y * frame.width as usize + x]
    })
}

#[test]
fn a_picture_shows_walls_monsters_leashes_and_what_is_cut_off() {
    let (open, shut) = (walled(0), walled(1));
    let ((reached, plain), (cut_off, marked)) =
        (draw(open.path(), "game --scale 20"), draw(shut.path(), "game --land yard --scale 20"));
    assert_eq!(
        (&reached["unreachable"], &reached["area"]),
        (&json!(0), &json!([-12.0, -12.0, 12.0, 12.0]))
    );
    assert!((25..=40).contains(&cut_off["unreachable"].as_u64().unwrap()), "{cut_off}");
    let ground = plain(5.0, 5.0);
    assert_eq!([plain(0.0, -9.0), marked(5.0, 5.0)], [ground; 2]);
    assert_ne!(marked(0.0, -9.0), ground);
    assert!(plain(0.0, -7.5).iter().all(|&part| part < 80), "a wall is dark");
    let [red, green, _] = plain(-5.0, 5.0);
    assert!(red > 200 && green < 80, "a monster is red");
    assert_eq!(plain(-5.0, 6.0), plain(-5.0, 5.0), "and so is its leash");
}

#[test]
fn a_generated_land_is_drawn_from_its_seed() {
    let dir = tempfile::tempdir().unwrap();
    let picture = |seed| {
        let (said, colour) = draw(dir.path(), &format!("--land crypt --scale 1 --seed {seed}"));
        assert_ne!(colour(said["area"][0].as_f64().unwrap(), 0.0), colour(20.0, 20.0));
        Vec::from_iter((-30..30).map(|east| colour(east.into(), 25.0)))
    };
    assert!(picture(1) == picture(1) && picture(1) != picture(2));
}

#[test]
fn a_refusal_says_why_and_writes_nothing() {
    let dir = walled(0);
    for (arguments, why) in [
        ("game --land yrad --out a.png", "there is no land \"yrad\"; the choices are `yard`"),
        ("game --out a.jpg", "does not end in .png"),
        ("game --scale 1 --out gone/a.png", "\"gone/a.png\" cannot be written"),
        ("--scale 64 --out a.png", "pixels across; use --scale"),
        ("--land crypt --map-only --out a.png", "has no map"),
        (". --out a.png", "holds no .toml file"),
    ] {
        let (code, _, errors) = run(dir.path(), &format!("draw {arguments}"));
        assert!(code == 1 && errors.contains(why), "{errors}");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
    }
}

#[test]
fn in_the_games_folder_it_replaces_only_its_own_pictures_that_the_game_does_not_use() {
    let dir = walled(0);
    let code = |out| run(dir.path(), &format!("draw game --scale 1 --out game/../game/{out}")).0;
    fs::write(dir.path().join("game/tiles.png"), "art").unwrap();
    assert_eq!([code("tiles.png"), code("h.png"), code("h.png")], [1, 0, 0]);
    fs::write(dir.path().join("game/game.toml"), format!("{GAME}heights = 'h.png'")).unwrap();
    assert_eq!([code("h.png"), code("i.png")], [1, 0]);
    assert_eq!(fs::read(dir.path().join("game/tiles.png")).unwrap(), b"art");
}
