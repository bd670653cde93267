//! A game that loads must come back from its exported files unchanged.

use waystone_content::Source;
use waystone_core::Content;

pub(crate) fn check(game: &Content) {
    let files = waystone_content::export(game).into_iter().map(|(name, it)| Source::new(name, it));
    assert_eq!(&waystone_content::load_sources(files).unwrap(), game);
}
