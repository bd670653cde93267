//! The window, and the loop that draws its frames.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use egui_macroquad::egui::Context;
use egui_macroquad::egui::output::OutputEvent;
use macroquad::input::{KeyCode, is_key_pressed, is_quit_requested, prevent_quit};
use macroquad::miniquad::conf::{Conf, Platform};
use macroquad::window::{next_frame, screen_dpi_scale, screen_height, screen_width};
use serde_json::{Map, Value};

use crate::assets::Assets;
use crate::gfx::Gpu;
use crate::meter::{Meter, ThreadTime};
use crate::platform::{self, Instant};
use crate::scene::Scene;
use crate::settings::{Caveats, Settings, Store};
use crate::sound::{Cue, Signal};
use crate::ui::{images, keyboard, theme};
use crate::{Error, Options};

/// Panels find their size in one frame and their place in the next.
const SETTLING_FRAMES: u32 = 4;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The window's content: the game, or a replay.
pub(crate) trait Screen {
    /// Takes input, moves on by `passed` seconds, and composes `scene` and the panels.
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress;

    /// Ends it, and returns what there is to report.
    fn finish(self) -> Result<Map<String, Value>, Error>;
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    /// Something that belongs in a screenshot is still on its way.
    Loading,
    Ready,
    /// The user has asked to leave.
    Over,
}

/// Opens a window and then a screen, and shows that until it is over or the window is closed.
pub(crate) fn show<S: Screen + 'static>(
    options: &Options,
    open: impl FnOnce(&Options) -> Result<S, Error> + 'static,
) -> Result<(), Error> {
    let store = Store::of_user();
    let conf = Conf {
        window_title: "Waystone".into(),
        window_width: options.size[0].into(),
        window_height: options.size[1].into(),
        high_dpi: true,
        sample_count: options.quality(store.known.quality).samples,
        platform: Platform { swap_interval: options.frames.map(|_| 0), ..Platform::default() },
        ..Conf::default()
    };
    let options = options.clone();
    platform::run_window(conf, async move { run(&options, store, open).await })
}

async fn run<S: Screen>(
    options: &Options,
    mut store: Store,
    open: impl FnOnce(&Options) -> Result<S, Error>,
) -> Result<(), Error> {
    let mut screen = open(options)?;
    let measured = frames(options, &mut store, &mut screen).await;
    egui_macroquad::cfg(|ctx| store.save(&Settings::of(ctx)));
    let mut report = screen.finish()?;
    report.extend(measured?);
    let mut out = std::io::stdout().lock();
    // Whoever closed the pipe does not want the report.
    let _ = if options.json {
        writeln!(out, "{}", Value::Object(report))
    } else {
        report.iter().try_for_each(|(key, value)| {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            writeln!(out, "{}: {text}", key.replace('_', " "))
        })
    };
    Ok(())
}

async fn frames(
    options: &Options,
    store: &mut Store,
    screen: &mut impl Screen,
) -> Result<Map<String, Value>, Error> {
    prevent_quit();
    // If the handler cannot be set, a signal still ends the program, and a journal survives that.
    #[cfg(feature = "signals")]
    let _ = ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Ordering::Relaxed));
    egui_macroquad::cfg(theme::install);
    egui_macroquad::cfg(|ctx| Settings::edit(ctx, |it| it.clone_from(&store.known)));
    let gpu = Gpu::new().map_err(|error| Error::NoWindow(error.to_string()))?;
    let assets = Assets::new(options.content.clone());
    images::install(assets.clone());
    let mut scene = Scene::new(gpu, options.quality(store.known.quality), assets);
    if options.screenshot.is_none() {
        scene.sound.open_device();
    }
    let (mut meter, mut ready_frames, mut last) =
        (options.frames.map(Meter::new), 0, Instant::now());
    loop {
        if meter.is_none() {
            platform::wait_for_frame(last);
        }
        let passed = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f32();
        let (began, mut progress) = (ThreadTime::now(), Progress::Loading);
        egui_macroquad::cfg(fit_zoom);
        egui_macroquad::ui(|ctx| {
            keyboard::add_missing_events(ctx);
            keep_settings(ctx, options, store, &mut scene);
            progress = screen.frame(ctx, &mut scene, passed.min(0.5));
            play_sounds(ctx, &mut scene, passed.min(0.5));
            platform::end_frame(ctx);
        });
        let own_work = began.elapsed();
        if !platform::is_hidden() {
            scene.draw();
        }
        egui_macroquad::draw();

        ready_frames += u32::from(progress == Progress::Ready && ready_frames < SETTLING_FRAMES);
        let is_settled = ready_frames == SETTLING_FRAMES;
        let measured = match &mut meter {
            Some(meter) if is_settled => meter.count(own_work, scene.load()),
            _ => (is_settled && options.screenshot.is_some()).then(Map::new),
        };
        if let Some(measured) = measured {
            options.screenshot.as_deref().map(save_screenshot).transpose()?;
            return Ok(measured);
        }
        if is_key_pressed(KeyCode::F12) {
            let path = platform::unused_path("screenshot", "png");
            match save_screenshot(&path) {
                Ok(()) => eprintln!("saved {}", path.display()),
                Err(error) => platform::warn(&error.to_string()),
            }
        }
        if progress == Progress::Over
            || is_quit_requested()
            || IS_INTERRUPTED.load(Ordering::Relaxed)
        {
            return Ok(Map::new());
        }
        next_frame().await;
    }
}

/// egui's backend tells it the screen's density only once that has changed.
fn fit_zoom(ctx: &Context) {
    let untold = screen_dpi_scale() / ctx.native_pixels_per_point().unwrap_or(1.0);
    ctx.set_zoom_factor(theme::zoom(screen_width(), screen_height()) * untold);
}

/// Applies and saves any change to the settings, once no slider is being dragged.
fn keep_settings(ctx: &Context, options: &Options, store: &mut Store, scene: &mut Scene) {
    let settings = Settings::of(ctx);
    if !ctx.input(|input| input.pointer.any_down()) {
        if settings.quality != store.known.quality {
            scene.set_quality(options.quality(settings.quality));
        }
        store.save(&settings);
    }
    let (has_quality_flag, lacks_device) = (options.quality.is_some(), !scene.sound.has_device());
    Caveats { file: store.trouble.clone(), has_quality_flag, lacks_device }.publish(ctx);
}

fn play_sounds(ctx: &Context, scene: &mut Scene, passed: f32) {
    let is_click = |event: &OutputEvent| matches!(event, OutputEvent::Clicked(_));
    if ctx.output(|output| output.events.iter().any(is_click)) {
        scene.sound.play(Cue::Signal(Signal::Click));
    }
    for warning in scene.sound.finish_frame(Settings::of(ctx).volume, passed) {
        platform::warn(&warning);
    }
}

fn save_screenshot(path: &Path) -> Result<(), Error> {
    // Nothing asks for one in a browser, and this leaves the encoder out of the download.
    if platform::IS_BROWSER {
        return Ok(());
    }
    let image = macroquad::texture::get_screen_data();
    // OpenGL's rows run upward, and its alpha is left over from blending.
    let rows = image.bytes.chunks(image.width() * 4).rev();
    let pixels: Vec<u8> =
        rows.flat_map(|row| row.chunks(4)).flat_map(|pixel| &pixel[..3]).copied().collect();
    let write = || {
        let mut encoder = png::Encoder::new(
            BufWriter::new(File::create(path)?),
            image.width.into(),
            image.height.into(),
        );
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Default);
        encoder.set_adaptive_filter(png::AdaptiveFilterType::Adaptive);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&pixels)?;
        writer.finish()
    };
    write().map_err(|cause| Error::Write { path: path.to_owned(), cause: cause.to_string() })
}
