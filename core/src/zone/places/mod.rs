//! What stands in a land beside its units: props, structures, and the work that players do at them.

mod obstacles;
mod props;
mod reactions;
mod structures;
mod work;

pub(super) use self::reactions::PropStimulus;
pub(super) use self::structures::Built;
