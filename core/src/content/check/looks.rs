//! Checks of looks. A client opens the files that these name, so paths must stay in one folder.

use super::{At, limits};
use crate::Ratio;
use crate::content::{AssetKind, FigureLook, ItemLook, LandLook, Model};

pub(super) fn land(at: &mut At<'_>, look: &LandLook) {
    if at.key("fog_near").millimetres(look.fog_near, 0..=1_000_000)
        && at.key("fog_far").millimetres(look.fog_far, 1_000..=1_000_000)
    {
        at.key("fog_far").require(look.fog_far > look.fog_near, "must be further than fog_near");
    }
    at.key("glow").range(look.glow, Ratio(0)..=Ratio::ONE);
    file_of_type(&mut at.key("sound"), look.sound.as_deref(), ".wav");
}

pub(super) fn figure(at: &mut At<'_>, look: &FigureLook) {
    at.key("height").millimetres(look.height, 100..=20_000);
    at.key("radius").millimetres(look.radius, 50..=10_000);
    model(&mut at.key("model"), look.model.as_ref());
    file_of_type(&mut at.key("sound"), look.sound.as_deref(), ".wav");
    at.each("holds", &look.holds, 2, item);
}

pub(super) fn item(at: &mut At<'_>, look: &ItemLook) {
    at.key("icon").text(&look.icon, limits::NAME_BYTES);
    at.key("scale").range(look.scale, Ratio(100)..=Ratio(10_000));
    model(&mut at.key("model"), look.model.as_ref());
    file_of_type(&mut at.key("image"), look.image.as_deref(), ".png");
    file_of_type(&mut at.key("sound"), look.sound.as_deref(), ".wav");
}

fn path(at: &mut At<'_>, file: &str) {
    at.text(file, limits::TEXT_BYTES);
    let inside = AssetKind::stays_inside(file);
    at.require(inside, "must be a path inside the content folder, with `/` between names");
}

fn file_of_type(at: &mut At<'_>, file: Option<&str>, extension: &str) {
    let Some(file) = file else { return };
    path(at, file);
    let is_of_type = file.to_ascii_lowercase().ends_with(extension);
    at.require(is_of_type, format!("must be a `{extension}` file"));
}

fn model(at: &mut At<'_>, model: Option<&Model>) {
    let Some(Model { file, clips, hide, .. }) = model else { return };
    path(&mut at.key("file"), file);
    for (key, name) in [
        ("idle", &clips.idle),
        ("walk", &clips.walk),
        ("run", &clips.run),
        ("attack", &clips.attack),
        ("death", &clips.death),
    ] {
        if let Some(name) = name {
            at.key("clips").key(key).text(name, limits::TEXT_BYTES);
        }
    }
    at.each("hide", hide, limits::LIST, |at, name| at.text(name, limits::TEXT_BYTES));
}
