//! ALSA, loaded at run time, so that the viewer builds without its headers and runs without it.

use std::ffi::{CStr, c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::ptr;
use std::sync::Weak;
use std::time::{Duration, Instant};

use libloading::Library;

use super::Output;

pub(in crate::sound) const RATE: u32 = 48_000;
/// How many frames are mixed at a time: 10 ms.
const PERIOD: usize = 480;
/// How much the device holds. Less runs dry while software rendering has every core.
const LATENCY: Duration = Duration::from_millis(60);

const STREAM_PLAYBACK: c_int = 0;
const FORMAT_S16: c_int = if cfg!(target_endian = "little") { 2 } else { 3 };
const ACCESS_RW_INTERLEAVED: c_int = 3;

type Handle = *mut c_void;
type Logger = extern "C" fn(*const c_char, c_int, *const c_char, c_int, *const c_char, *mut c_void);
type SetLogger = unsafe extern "C" fn(Logger) -> *mut c_void;
type Open = unsafe extern "C" fn(*mut Handle, *const c_char, c_int, c_int) -> c_int;
type SetParams = unsafe extern "C" fn(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
type Write = unsafe extern "C" fn(Handle, *const c_void, c_ulong) -> c_long;
type Recover = unsafe extern "C" fn(Handle, c_int, c_int) -> c_int;
type Close = unsafe extern "C" fn(Handle) -> c_int;

extern "C" fn say_nothing(
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: c_int,
    _: *const c_char,
    _: *mut c_void,
) {
}

/// An open device, which takes 16-bit stereo at [`RATE`].
pub(in crate::sound) struct Pcm {
    handle: Handle,
    write: Write,
    recover: Recover,
    close: Close,
}

#[expect(unsafe_code, reason = "ALSA is a C library")]
impl Pcm {
    /// None if ALSA or the device is missing.
    pub(in crate::sound) fn open(name: &CStr) -> Option<Self> {
        // SAFETY: Loading libasound has no preconditions. It is never unloaded, so its functions
        // stay valid, and each type above is that function's declaration in its headers.
        let (set_logger, open, set_params, write, recover, close) = unsafe {
            let library = std::mem::ManuallyDrop::new(Library::new("libasound.so.2").ok()?);
            (
                *library.get::<SetLogger>(b"snd_lib_error_set_local").ok()?,
                *library.get::<Open>(b"snd_pcm_open").ok()?,
                *library.get::<SetParams>(b"snd_pcm_set_params").ok()?,
                *library.get::<Write>(b"snd_pcm_writei").ok()?,
                *library.get::<Recover>(b"snd_pcm_recover").ok()?,
                *library.get::<Close>(b"snd_pcm_close").ok()?,
            )
        };
        let (mut handle, latency) = (ptr::null_mut(), LATENCY.as_micros() as c_uint);
        // SAFETY: The logger reads none of its arguments. Without it, ALSA prints a page of errors
        // when there is no card. `name` ends in a zero, and `handle` is used only once it is open.
        unsafe {
            set_logger(say_nothing);
            if open(&raw mut handle, name.as_ptr(), STREAM_PLAYBACK, 0) < 0 {
                return None;
            }
            let pcm = Self { handle, write, recover, close };
            let set = set_params(handle, FORMAT_S16, ACCESS_RW_INTERLEAVED, 2, RATE, 1, latency);
            (set >= 0).then_some(pcm)
        }
    }

    /// Waits until the device has taken `frames`. Returns false if it is gone.
    pub(in crate::sound) fn write(&mut self, frames: &[[f32; 2]]) -> bool {
        let frames = Vec::from_iter(frames.iter().map(|it| it.map(|it| (it * 32_767.0) as i16)));
        let (mut left, mut failures) = (frames.as_slice(), 0);
        while !left.is_empty() && failures < 4 {
            // SAFETY: The handle is open, and `left` has that many frames in the device's format.
            let taken = unsafe { (self.write)(self.handle, left.as_ptr().cast(), left.len() as _) };
            if taken > 0 {
                left = left.get(taken as usize..).unwrap_or_default();
            } else {
                failures += 1;
                // SAFETY: The handle is open. This restarts a device that ran dry, or slept.
                unsafe { (self.recover)(self.handle, taken as c_int, 1) };
            }
        }
        left.is_empty()
    }
}

impl Drop for Pcm {
    #[expect(unsafe_code, reason = "ALSA is a C library")]
    fn drop(&mut self) {
        // SAFETY: The handle is open, and is not used again.
        unsafe { (self.close)(self.handle) };
    }
}

/// Plays on the default device until that or `output` is gone.
pub(super) fn play(output: &Weak<Output>) {
    let Some(mut pcm) = Pcm::open(c"default") else { return };
    let (mut frames, mut due) = ([[0.0; 2]; PERIOD], Instant::now());
    while let Some(output) = output.upgrade() {
        output.render(&mut frames, RATE);
        if !pcm.write(&frames) {
            return;
        }
        // A file or a null device never makes a writer wait. This pace is a little faster than
        // any real device, so that it holds back only those.
        let now = Instant::now();
        due = due.max(now) + Duration::from_secs_f32(0.995 * PERIOD as f32 / RATE as f32);
        std::thread::sleep((due - now).saturating_sub(2 * LATENCY));
    }
}
