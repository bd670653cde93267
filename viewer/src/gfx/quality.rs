//! How much is drawn.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Quality {
    Low,
    High,
}

/// What a [`Quality`] allows. Distances are from the camera, in metres.
#[derive(Clone, Copy)]
pub(crate) struct QualitySettings {
    pub(crate) samples: i32,
    /// How far the finest and the medium level of ground detail reach.
    pub(crate) ground: [f32; 2],
    /// The greatest distance at which fog hides everything.
    pub(crate) horizon: f32,
    /// How many figures have all their parts, and cast their true shadows.
    pub(crate) fine_figures: usize,
}

impl Quality {
    pub(crate) fn guess() -> Self {
        if crate::platform::is_software_rendered() { Self::Low } else { Self::High }
    }

    pub(crate) fn settings(self) -> QualitySettings {
        match self {
            Self::Low => QualitySettings {
                samples: 1,
                ground: [32.0, 70.0],
                horizon: 150.0,
                fine_figures: 8,
            },
            Self::High => QualitySettings {
                samples: 4,
                ground: [70.0, 150.0],
                horizon: 600.0,
                fine_figures: 48,
            },
        }
    }
}
