//! The waiting tips, by the tick of their next step, so that slow ones cost nothing in between.

use super::tip::{LONGEST_WAIT, Tip};

const DAYS: usize = (2.0 * LONGEST_WAIT) as usize + 2;

pub(in crate::frost) struct Calendar {
    days: Vec<Vec<Tip>>,
    today: usize,
    pub tips: usize,
    pub stems: usize,
}

impl Default for Calendar {
    fn default() -> Self {
        Self { days: vec![Vec::new(); DAYS], today: 0, tips: 0, stems: 0 }
    }
}

impl Calendar {
    #[inline]
    pub fn add(&mut self, tip: Tip) {
        self.tips += 1;
        self.stems += usize::from(tip.level == 0);
        self.days[(self.today + (tip.wait as usize).clamp(1, DAYS - 1)) % DAYS].push(tip);
    }

    /// Replaces `due` with the tips of the next tick.
    pub fn next_tick(&mut self, due: &mut Vec<Tip>) {
        self.today += 1;
        let mut spare = std::mem::replace(due, std::mem::take(&mut self.days[self.today % DAYS]));
        // Most tips are booked a few days ahead, so that is where the roomy list is put to use again.
        let soon = &mut self.days[(self.today + 24) % DAYS];
        if spare.capacity() > soon.capacity() {
            spare.clear();
            spare.append(soon);
            *soon = spare;
        }
        self.tips -= due.len();
        self.stems -= due.iter().filter(|tip| tip.level == 0).count();
    }
}
