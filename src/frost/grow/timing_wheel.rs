//! The waiting tips, by the tick of their next step, so that slow ones cost nothing in between.

use super::tip::{LONGEST_WAIT, Tip};

const SLOTS: usize = (2.0 * LONGEST_WAIT) as usize + 2;

pub(in crate::frost) struct TimingWheel {
    slots: Vec<Vec<Tip>>,
    now: usize,
    pub tips: usize,
    pub stems: usize,
}

impl Default for TimingWheel {
    fn default() -> Self {
        Self { slots: vec![Vec::new(); SLOTS], now: 0, tips: 0, stems: 0 }
    }
}

impl TimingWheel {
    #[inline]
    pub fn add(&mut self, tip: Tip) {
        self.tips += 1;
        self.stems += usize::from(tip.level == 0);
        self.slots[(self.now + (tip.wait as usize).clamp(1, SLOTS - 1)) % SLOTS].push(tip);
    }

    /// Replaces `due` with the tips of the next tick.
    pub fn next_tick(&mut self, due: &mut Vec<Tip>) {
        self.now += 1;
        let mut spare = std::mem::replace(due, std::mem::take(&mut self.slots[self.now % SLOTS]));
        // Most tips are booked a few ticks ahead, so that is where the roomy list is put to use again.
        let soon = &mut self.slots[(self.now + 24) % SLOTS];
        if spare.capacity() > soon.capacity() {
            spare.clear();
            spare.append(soon);
            *soon = spare;
        }
        self.tips -= due.len();
        self.stems -= due.iter().filter(|tip| tip.level == 0).count();
    }
}
