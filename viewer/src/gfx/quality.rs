//! How much is drawn.

use std::path::Path;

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
    /// Low under software rendering. It is a guess, because the number of samples must be chosen
    /// before there is a context to ask.
    pub(crate) fn guess() -> Self {
        let devices = ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"];
        let has_gpu = devices.iter().any(|device| Path::new(device).exists());
        let is_software = !has_gpu || std::env::var_os("LIBGL_ALWAYS_SOFTWARE").is_some();
        if cfg!(target_os = "linux") && is_software { Self::Low } else { Self::High }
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
