//! Asking for memory before it is read, so that the waits for several things overlap.

/// In bytes.
const CACHE_LINE: usize = 64;

/// Starts bringing a value into the cache, and does not wait for it. Only x86-64 is asked.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    prefetch_at(std::slice::from_ref(value), 0);
}

/// The same for an item of a list. One past its end does no harm.
#[inline(always)]
pub(crate) fn prefetch_at<T>(list: &[T], index: usize) {
    let start = list.as_ptr().wrapping_add(index).cast::<i8>();
    let lines = size_of::<T>().div_ceil(CACHE_LINE);
    for line in 0..lines {
        ask_for(start.wrapping_add(line * CACHE_LINE));
    }
    // It may start so late in a line that it reaches one more.
    if CACHE_LINE.saturating_sub(align_of::<T>()) + size_of::<T>() > lines * CACHE_LINE {
        ask_for(start.wrapping_add(size_of::<T>() - 1));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn ask_for(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_level: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(level) = fearless_simd::Level::baseline().as_sse2() {
        hint(level, address);
    }
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn ask_for(_: *const i8) {}
