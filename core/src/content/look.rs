//! How things look and sound. No rule reads these.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Angle, Length, Ratio, Rng};
use waystone_kernel::tagged;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// The colour that is written `#rrggbb`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').filter(|it| it.len() == 6 && !it.starts_with('+'))?;
        u32::from_str_radix(digits, 16).ok().map(Self::of)
    }

    const fn of(number: u32) -> Self {
        let [_, red, green, blue] = number.to_be_bytes();
        Self([red, green, blue])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

tagged! {
    /// The colours and light of a land.
    pub struct LandLook {
        /// The sky, and the fog.
        1 => pub sky: Colour,
        /// Where fog begins.
        2 => pub fog_near: Length,
        /// Where fog hides everything.
        3 => pub fog_far: Length,
        /// Light from the sun.
        4 => pub sun: Colour,
        /// Light from everywhere.
        5 => pub ambient: Colour,
        /// The sea, lava or ooze.
        6 => pub sea: Colour,
        /// How much the sea shines by itself.
        7 => pub glow: Ratio,
        /// Ground by the sea.
        8 => pub beach: Colour,
        /// Most of the ground.
        9 => pub ground: Colour,
        /// Steep and high ground, and standing stones.
        10 => pub rock: Colour,
        /// The trunks of trees.
        11 => pub trunk: Colour,
        /// The tops of trees.
        12 => pub leaves: Colour,
        /// The shape of trees.
        13 => pub tree: TreeShape,
        /// A sound file that loops there, in place of the built-in ambience.
        14 => pub sound: Option<String>,
    }
}

/// What stands where the terrain has a tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TreeShape {
    /// A trunk and a crown.
    #[default]
    Leafy,
    /// A trunk and dead branches.
    Bare,
    /// A stone column.
    Pillar,
}

tagged! {
    /// How a player, monster or NPC is drawn.
    pub struct FigureLook {
        /// The built-in shape, used when there is no model.
        1 => pub figure: Figure,
        /// Its main colour.
        2 => pub colour: Colour,
        /// How tall it stands, unless it is a ball.
        3 => pub height: Length,
        /// How big a ball is.
        4 => pub radius: Length,
        /// A model to draw instead.
        5 => pub model: Option<Model>,
        /// A sound file for when it is hurt or dies, in place of its figure's own voice.
        6 => pub sound: Option<String>,
        /// The colour of its eyes and markings, if not its figure's own.
        7 => pub accent: Option<Colour>,
        /// What a monster or an NPC holds in its main hand, and then in the other.
        8 => pub holds: Vec<ItemLook>,
    }
}

/// The built-in shapes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Figure {
    /// A jointed person.
    #[default]
    Person,
    /// A jointed skeleton.
    Skeleton,
    /// A ball.
    Ball,
    /// A wolf, on four legs.
    Wolf,
    /// A boar, on four legs.
    Boar,
    /// A spider, on eight.
    Spider,
    /// A bat, which hovers.
    Bat,
    /// A slime, which hops.
    Slime,
    /// A giant of boulders.
    Golem,
    /// A hooded shade, with no legs.
    Wraith,
}

tagged! {
    /// A `.glb` file.
    pub struct Model {
        /// Its path inside the content folder, with `/` between names.
        1 => pub file: String,
        /// Clips chosen by name. The others are found by a keyword in their names.
        2 => pub clips: Clips,
        /// Nodes not to draw.
        3 => pub hide: Vec<String>,
        /// How far to turn it so that it faces +z.
        4 => pub turn: Angle,
    }
}

tagged! {
    /// The names of a model's clips.
    pub struct Clips {
        /// Standing still.
        1 => pub idle: Option<String>,
        /// Walking.
        2 => pub walk: Option<String>,
        /// Running.
        3 => pub run: Option<String>,
        /// Swinging.
        4 => pub attack: Option<String>,
        /// Dying.
        5 => pub death: Option<String>,
    }
}

tagged! {
    /// How an item or a skill is drawn.
    pub struct ItemLook {
        /// The name of one of the viewer's icons.
        1 => pub icon: String,
        /// Colours the icon, and the item in a hand.
        2 => pub tint: Option<Colour>,
        /// Its size in a hand, relative to the default.
        3 => pub scale: Ratio,
        /// A model to hold instead of the built-in one.
        4 => pub model: Option<Model>,
        /// A PNG file to draw in place of the icon.
        5 => pub image: Option<String>,
        /// A sound file for when it is swung, cast or used, in place of the built-in sound.
        6 => pub sound: Option<String>,
    }
}

tagged! {
    /// How a player has chosen to look.
    #[derive(Copy)]
    pub struct Appearance {
        /// The colour of their skin.
        1 => pub skin: Colour,
        /// The colour of their hair.
        2 => pub hair: Colour,
        /// How they wear it.
        3 => pub hairstyle: Hairstyle,
        /// The colour of their cape, if they have one.
        4 => pub cape: Option<Colour>,
    }
}

impl Appearance {
    /// The colours of skin that a player is offered. Any other is allowed too.
    #[doc(hidden)]
    pub const SKINS: [Colour; 6] =
        palette([0xfadcc0, 0xeab98f, 0xcf9567, 0xa06a44, 0x7a4e32, 0x503424]);
    /// The same for hair.
    #[doc(hidden)]
    pub const HAIRS: [Colour; 6] =
        palette([0x2a211d, 0x573820, 0x8c5a2b, 0xdcb45c, 0xb04a22, 0xcfcfcf]);
    /// The same for capes.
    #[doc(hidden)]
    pub const CAPES: [Colour; 6] =
        palette([0x2f62c4, 0x2c9470, 0xe0a82e, 0x7a48b8, 0xe8e2d2, 0xb83030]);

    /// One that is drawn from those colours.
    #[doc(hidden)]
    pub fn random(rng: &mut Rng) -> Self {
        let hairstyle = rng.pick(Hairstyle::ALL).map(|it| it.1).unwrap_or_default();
        let [skin, hair, cape] = [Self::SKINS, Self::HAIRS, Self::CAPES]
            .map(|colours| rng.pick(&colours).copied().unwrap_or_default());
        Self { skin, hair, hairstyle, cape: Some(cape) }
    }
}

const fn palette<const N: usize>(numbers: [u32; N]) -> [Colour; N] {
    let (mut colours, mut index) = ([Colour([0; 3]); N], 0);
    while index < N {
        colours[index] = Colour::of(numbers[index]);
        index += 1;
    }
    colours
}

/// The ways to wear hair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Hairstyle {
    #[default]
    Short,
    Long,
    Topknot,
    Bearded,
    Bald,
}

impl Hairstyle {
    /// Each of them, with its name.
    #[doc(hidden)]
    pub const ALL: &[(&str, Self)] = &[
        ("short", Self::Short),
        ("long", Self::Long),
        ("topknot", Self::Topknot),
        ("bearded", Self::Bearded),
        ("bald", Self::Bald),
    ];
}
