//! How things look and sound.

use waystone_core::content::{self, Colour, Figure, TreeShape};
use waystone_core::{Angle, Length, Ratio};

use super::filled;
use crate::read::{Icon, table};

table! {
    /// The colours and light of a land.
    LandLook {
        /// The colour of the sky and the fog.
        sky: Colour = "#9cc8ee",
        /// The distance at which fog begins, in metres.
        fog_near: Length = 60,
        /// The distance at which fog hides everything, in metres.
        fog_far: Length = 260,
        /// The colour of sunlight.
        sun: Colour = "#fff2d6",
        /// The colour of the ambient light, which also reaches the shade.
        ambient: Colour = "#6f7f98",
        /// The colour of the sea, which may stand for lava or ooze.
        sea: Colour = "#2a6fb0",
        /// How much the sea shines by itself, from 0 to 1.
        glow: Ratio = 0,
        /// The colour of the shore.
        beach: Colour = "#d8c890",
        /// The main colour of the ground.
        ground: Colour = "#5a9442",
        /// The colour of steep or high ground, and of standing stones.
        rock: Colour = "#85827c",
        /// The colour of tree trunks.
        trunk: Colour = "#6b4a2c",
        /// The colour of treetops.
        leaves: Colour = "#2f7035",
        /// The shape of trees.
        tree: TreeShape = "leafy",
        /// The path of a `.wav` file that loops in the land, in place of the built-in ambience.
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
        /// The figure's main colour.
        colour: Colour = "#ffffff",
        /// The figure's height, in metres. A `ball` uses `radius` instead.
        height: Length = 1.8,
        /// The radius of a `ball` figure, in metres.
        radius: Length = 0.5,
        /// A model to draw in place of the built-in shape.
        model: Option<Model>,
        /// The path of a `.wav` file that plays when the figure is hurt or dies, in place of its built-in voice.
        sound: Option<String>,
        /// The colour of the figure's eyes and markings. If left out, the default for its `figure`.
        accent: Option<Colour>,
        /// How the items in a monster's or an NPC's hands look: the main hand first, then the off hand.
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
        /// The name of a built-in icon, which also sets the shape of a held item.
        icon: Icon = "bag",
        /// The colour of the built-in icon, and of the item when it is held.
        tint: Option<Colour>,
        /// Multiplies the size of the item when it is held.
        scale: Ratio = 1,
        /// A model to draw for the held item, in place of the built-in shape.
        model: Option<Model>,
        /// The path of a `.png` file to draw in place of the built-in icon.
        image: Option<String>,
        /// The path of a `.wav` file that plays when the item is swung or used, the skill is cast, or the status is applied.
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
        /// The path of the `.glb` file inside the game's folder, with `/` between names.
        file: String,
        /// Which of the model's animation clips to play for each motion. Any left out is guessed from the clips' names.
        clips: Clips = {},
        /// The names of the model's nodes that are not drawn.
        hide: Vec<String>,
        /// How far to rotate the model so that it faces +z, in degrees from +z toward +x.
        turn: Angle = 0,
    }
}

table! {
    /// The names of a model's clips.
    Clips {
        /// The name of the animation clip for standing still.
        idle: Option<String>,
        /// The name of the animation clip for walking.
        walk: Option<String>,
        /// The name of the animation clip for running.
        run: Option<String>,
        /// The name of the animation clip for attacking.
        attack: Option<String>,
        /// The name of the animation clip for dying.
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
