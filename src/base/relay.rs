//! Work in two stages, of which only the second must be done in order.

use std::sync::{Mutex, PoisonError};

/// Prepares the items on every thread, and finishes them in order on this one, which prepares only while none is ready for it.
/// So what `finish` writes stays in one core's cache.
pub(crate) fn relay<T: Send>(
    items: impl ExactSizeIterator<Item = T> + Send,
    prepare: impl Fn(&mut T) + Sync,
    mut finish: impl FnMut(T),
) {
    let count = items.len();
    let ready: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    let slot = |index: usize| ready[index].lock().unwrap_or_else(PoisonError::into_inner);
    let waiting = Mutex::new(items.enumerate());
    let prepare_next = || {
        let (index, mut item) = waiting.lock().unwrap_or_else(PoisonError::into_inner).next()?;
        prepare(&mut item);
        *slot(index) = Some(item);
        Some(())
    };
    let mut finished = 0;
    let mut finish_ready = || {
        while finished < count {
            let Some(item) = slot(finished).take() else { break };
            finish(item);
            finished += 1;
        }
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..rayon::current_num_threads().min(count) {
            scope.spawn(|_| while prepare_next().is_some() {});
        }
        while prepare_next().is_some() {
            finish_ready();
        }
    });
    finish_ready();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_is_prepared_and_then_finished_in_order_on_any_number_of_threads() {
        for threads in [1, 2, 7] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for count in [0, 1, 2, 500] {
                let mut finished = Vec::new();
                let square = |item: &mut u32| {
                    if item.is_multiple_of(3) {
                        std::thread::yield_now();
                    }
                    *item *= *item;
                };
                pool.install(|| relay(0..count, square, |item| finished.push(item)));
                assert_eq!(finished, (0..count).map(|item| item * item).collect::<Vec<_>>());
            }
        }
    }
}
