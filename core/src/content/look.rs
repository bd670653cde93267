//! How things are drawn. No rule reads these.

use serde::{Deserialize, Serialize};

use crate::{Length, Ratio};
use waystone_kernel::tagged;

/// Red, green and blue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour(pub [u8; 3]);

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
        /// How tall a person, skeleton or model stands.
        3 => pub height: Length,
        /// How big a ball is.
        4 => pub radius: Length,
        /// A model to draw instead.
        5 => pub model: Option<Model>,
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
    }
}
