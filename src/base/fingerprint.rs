//! A quick 64-bit hash. Projects store it, so it never changes. It notices accidents, not forgery.

#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(pub u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprint {
    #[inline]
    pub fn add(&mut self, word: u64) {
        self.0 = (self.0 ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }

    pub fn add_text(&mut self, text: &str) {
        self.add(text.len() as u64);
        for byte in text.bytes() {
            self.add(byte.into());
        }
    }
}

/// One fingerprint for several. That of one alone is its own.
pub(crate) fn combined(fingerprints: impl IntoIterator<Item = u64>) -> u64 {
    let join = |so_far: u64, next: u64| {
        let mut both = Fingerprint::default();
        both.add(so_far);
        both.add(next);
        both.0
    };
    fingerprints.into_iter().reduce(join).unwrap_or_default()
}
