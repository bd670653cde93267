//! Any game that came from files can be turned back into them.

use waystone_content::Source;

use crate::chaos::{Dice, invent};
use crate::determinism::bytes;

#[test]
fn invented_games_come_back_from_their_files_unchanged() {
    for seed in 0..200 {
        let game = waystone_content::parse(&invent(&mut Dice(&bytes(seed, 4_096)))).unwrap();
        let files =
            waystone_content::export(&game).into_iter().map(|(name, it)| Source::new(name, it));
        assert_eq!(waystone_content::load_sources(files).unwrap(), game, "seed {seed}");
    }
}
