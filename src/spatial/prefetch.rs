//! Asking for memory before it is read, so that the waits for several things overlap.

/// In bytes.
const CACHE_LINE: usize = 64;

/// Starts bringing a value into the cache, and does not wait for it. Only x86-64 is asked.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
        ask_for(start.wrapping_add(line * CACHE_LINE));
    }
    if size_of::<T>() > align_of::<T>() && align_of::<T>() < CACHE_LINE {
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
