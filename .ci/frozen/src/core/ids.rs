//! Ids and text.

use std::fmt::Display;
use std::str::FromStr;
use std::{error, hash};

use waystone_core::{
    GateId, ItemId, LandId, MonsterId, MonsterKindId, Name, NpcId, NpcKindId, PartyId, PileId,
    PlayerId, QuestId, SkillId, UnitId, Word, WordError, ZoneId, clean_text,
};

use crate::released::{Plain, Serde};

released! {
    struct PlayerId(u32);
    impl PlayerId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct MonsterId(u32);
    impl MonsterId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct NpcId(u32);
    impl NpcId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct PileId(u32);
    impl PileId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct ZoneId(u32);
    impl ZoneId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct PartyId(u32);
    impl PartyId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;

    struct Name(Word);
    impl Name: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct LandId(Word);
    impl LandId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct GateId(Word);
    impl GateId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct ItemId(Word);
    impl ItemId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct SkillId(Word);
    impl SkillId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct MonsterKindId(Word);
    impl MonsterKindId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display;
    impl MonsterKindId: FromStr<Err = WordError>;

    struct NpcKindId(Word);
    impl NpcKindId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    struct QuestId(Word);
    impl QuestId: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;

    enum UnitId { Player(PlayerId), Monster(MonsterId) }
    impl UnitId: Plain, Copy, Ord, hash::Hash, Serde;

    fn clean_text(text: &str, most_bytes: usize) -> String;

    impl Word: Plain, Copy, Default, Ord, hash::Hash, Serde, Display, FromStr<Err = WordError>;
    impl Word {
        const MOST_BYTES: usize;
        fn as_str(&self) -> &str;
    }

    enum WordError { Empty, Long(usize), Character(char), .. }
    impl WordError: Plain, Copy, error::Error;
}
