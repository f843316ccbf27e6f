//! The waiting tips, by the tick of their next step, so that slow ones cost nothing in between.

use super::tip::{LONGEST_WAIT, Tip};

const SLOTS: usize = (2.0 * LONGEST_WAIT) as usize + 2;
/// Tips are kept in pages of this many. A thread takes a page at a time.
const PAGE: usize = 64;

pub(super) type Page = Vec<Tip>;

#[derive(Clone, Default)]
struct Slot {
    pages: Vec<Page>,
    stems: usize,
}

pub(in crate::frost) struct TimingWheel {
    slots: Vec<Slot>,
    /// Empty pages. The last was read most lately, so it is still in the cache.
    spare: Vec<Page>,
    now: usize,
    pub tips: usize,
    pub stems: usize,
}

impl Default for TimingWheel {
    fn default() -> Self {
        Self { slots: vec![Slot::default(); SLOTS], spare: Vec::new(), now: 0, tips: 0, stems: 0 }
    }
}

impl TimingWheel {
    #[inline(always)]
    pub fn add(&mut self, tip: Tip) {
        let slot = &mut self.slots[(self.now + (tip.wait as usize).clamp(1, SLOTS - 1)) % SLOTS];
        self.tips += 1;
        self.stems += usize::from(tip.level == 0);
        slot.stems += usize::from(tip.level == 0);
        if slot.pages.last().is_none_or(|page| page.len() == PAGE) {
            slot.pages.push(self.spare.pop().unwrap_or_else(|| Page::with_capacity(PAGE)));
        }
        if let Some(page) = slot.pages.last_mut() {
            page.push(tip);
        }
    }

    /// Takes out the tips of the next tick.
    pub(super) fn next_tick(&mut self) -> Vec<Page> {
        self.now += 1;
        let Slot { pages, stems } = std::mem::take(&mut self.slots[self.now % SLOTS]);
        self.tips -= pages.iter().map(Vec::len).sum::<usize>();
        self.stems -= stems;
        pages
    }

    pub(super) fn recycle(&mut self, mut page: Page) {
        page.clear();
        self.spare.push(page);
    }
}
