//! Vectors for the instructions that every processor of the target has, so that they can be stored and need no dispatch.

use fearless_simd::SimdFrom;

cfg_select! {
    target_arch = "x86_64" => {
        type Baseline = fearless_simd::Sse2;

        #[inline(always)]
        fn baseline() -> Baseline {
            fearless_simd::Level::baseline().as_sse2().expect("x86-64 has SSE2")
        }
    }
    target_arch = "aarch64" => {
        type Baseline = fearless_simd::Neon;

        #[inline(always)]
        fn baseline() -> Baseline {
            fearless_simd::Level::baseline().as_neon().expect("AArch64 has NEON")
        }
    }
    _ => {
        type Baseline = fearless_simd::Fallback;

        #[inline(always)]
        fn baseline() -> Baseline {
            Baseline::new()
        }
    }
}

pub(crate) type F32x4 = fearless_simd::f32x4<Baseline>;
pub(crate) type F32x8 = fearless_simd::f32x8<Baseline>;
pub(crate) type I32x8 = fearless_simd::i32x8<Baseline>;
pub(crate) type U32x8 = fearless_simd::u32x8<Baseline>;
pub(crate) type Mask8 = fearless_simd::mask32x8<Baseline>;
pub(crate) type F64x2 = fearless_simd::f64x2<Baseline>;
pub(crate) type F64x4 = fearless_simd::f64x4<Baseline>;

pub(crate) trait Vector<T> {
    /// From an array, or from one number for every lane.
    fn of(lanes: T) -> Self;
}

impl<T, V: SimdFrom<T, Baseline>> Vector<T> for V {
    #[inline(always)]
    fn of(lanes: T) -> Self {
        Self::simd_from(baseline(), lanes)
    }
}
