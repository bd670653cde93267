//! How things look and sound.

use waystone_core::content::{self, Colour, Figure, TreeShape};
use waystone_core::{Angle, Length, Ratio};

use super::filled;
use crate::read::{Icon, table};

table! {
    /// The colours and light of a land.
    LandLook {
        /// The sky, and the fog.
        sky: Colour = "#9cc8ee",
        /// Where fog begins, in metres.
        fog_near: Length = 60,
        /// Where fog hides everything, in metres.
        fog_far: Length = 260,
        /// Light from the sun.
        sun: Colour = "#fff2d6",
        /// Light from everywhere.
        ambient: Colour = "#6f7f98",
        /// The sea, lava or ooze.
        sea: Colour = "#2a6fb0",
        /// How much the sea shines by itself, from 0 to 1.
        glow: Ratio = 0,
        /// Ground by the sea.
        beach: Colour = "#d8c890",
        /// Most of the ground.
        ground: Colour = "#5a9442",
        /// Steep and high ground, and standing stones.
        rock: Colour = "#85827c",
        /// The trunks of trees.
        trunk: Colour = "#6b4a2c",
        /// The tops of trees.
        leaves: Colour = "#2f7035",
        /// The shape of trees.
        tree: TreeShape = "leafy",
        /// A `.wav` file that loops there, in place of the built-in ambience.
        sound: Option<String>,
    }
}

impl From<LandLook> for content::LandLook {
    fn from(look: LandLook) -> Self {
        filled!(Self {
            sky: look.sky,
            fog_near: look.fog_near,
            fog_far: look.fog_far,
            sun: look.sun,
            ambient: look.ambient,
            sea: look.sea,
            glow: look.glow,
            beach: look.beach,
            ground: look.ground,
            rock: look.rock,
            trunk: look.trunk,
            leaves: look.leaves,
            tree: look.tree,
            sound: look.sound,
        })
    }
}

table! {
    /// How a player, monster or NPC is drawn.
    FigureLook {
        /// The built-in shape. If left out, a person for a player, a skeleton for a monster and a ball for an NPC.
        figure: Option<Figure>,
        /// Its main colour.
        colour: Colour = "#ffffff",
        /// How tall it stands, in metres, unless it is a ball.
        height: Length = 1.8,
        /// How big a ball is, in metres.
        radius: Length = 0.5,
        /// A model to draw in place of the built-in shape.
        model: Option<Model>,
        /// A `.wav` file for when it is hurt or dies, in place of its figure's own voice.
        sound: Option<String>,
        /// The colour of its eyes and markings. If left out, its figure's own.
        accent: Option<Colour>,
        /// What a monster or an NPC holds in its main hand, and then in the other.
        holds: Vec<ItemLook>,
    }
}

impl FigureLook {
    pub(super) fn compile(self, usual: Figure) -> content::FigureLook {
        let Self { figure, colour, height, radius, model, sound, accent, holds } = self;
        let holds = holds.into_iter().map(Into::into).collect();
        let (figure, model) = (figure.unwrap_or(usual), model.map(Into::into));
        filled!(content::FigureLook { figure, colour, height, radius, model, sound, accent, holds })
    }
}

table! {
    /// How an item or a skill is drawn.
    ItemLook {
        /// The name of one of the viewer's icons.
        icon: Icon = "bag",
        /// Colours the icon, and the item in a hand.
        tint: Option<Colour>,
        /// Its size in a hand, where 1 is the usual.
        scale: Ratio = 1,
        /// A model to hold in place of the built-in one.
        model: Option<Model>,
        /// A `.png` file to draw in place of the icon.
        image: Option<String>,
        /// A `.wav` file for when it is swung, cast or used, in place of the built-in sound.
        sound: Option<String>,
    }
}

impl From<ItemLook> for content::ItemLook {
    fn from(ItemLook { icon, tint, scale, model, image, sound }: ItemLook) -> Self {
        filled!(Self {
            icon: icon.0.into(),
            tint,
            scale,
            model: model.map(Into::into),
            image,
            sound
        })
    }
}

table! {
    /// A `.glb` file.
    Model {
        /// Its path inside the content folder, with `/` between names.
        file: String,
        /// Clips chosen by name. The others are found by word.
        clips: Clips = {},
        /// The names of nodes not to draw.
        hide: Vec<String>,
        /// How far to turn it so that it faces +z, in degrees from +z toward +x.
        turn: Angle = 0,
    }
}

table! {
    /// The names of a model's clips.
    Clips {
        /// The clip for standing still.
        idle: Option<String>,
        /// The clip for walking.
        walk: Option<String>,
        /// The clip for running.
        run: Option<String>,
        /// The clip for swinging.
        attack: Option<String>,
        /// The clip for dying.
        death: Option<String>,
    }
}

impl From<Model> for content::Model {
    fn from(Model { file, clips, hide, turn }: Model) -> Self {
        let Clips { idle, walk, run, attack, death } = clips;
        filled!(Self {
            file,
            clips: filled!(content::Clips { idle, walk, run, attack, death }),
            hide,
            turn
        })
    }
}
