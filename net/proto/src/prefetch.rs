//! A crowd's state fits no cache, and each client's is read once a tick. So the server asks for the
//! next client's while it works on this one's.

const CACHE_LINE: usize = 64;

/// Starts to bring `value` into the cache.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for offset in (0..size_of_val(value)).step_by(CACHE_LINE) {
        branches::prefetch_read_data::<u8, 0>(start.wrapping_add(offset));
    }
}
