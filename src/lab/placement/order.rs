//! The order in which objects are placed: each after those that its rules name, and the hardest first.

use super::Room;

/// Objects in `urgent` failed before, and go ahead of their equals along with all that they depend on.
pub(super) fn order(room: &Room, urgent: &[bool]) -> Vec<usize> {
    let objects = &room.objects;
    let mut is_urgent = urgent.to_vec();
    for index in (0..objects.len()).filter(|&index| urgent[index]) {
        std::iter::successors(Some(index), |&at| objects[at].partners().next())
            .take(16)
            .for_each(|at| is_urgent[at] = true);
    }
    let rank = |index: usize| {
        let object = &objects[index];
        let followers = object
            .followers
            .iter()
            .filter(|&&other| objects[other].stands())
            .map(|&other| objects[other].size.x * objects[other].size.z);
        let bulk = (object.size.x * object.size.z + followers.sum::<f64>())
            * if object.against_wall || object.zone.is_some() { 2.0 } else { 1.0 };
        (
            object.pinned.is_none(),
            !object.stands(),
            object.rests() && object.on.is_none(),
            !is_urgent[index],
            std::cmp::Reverse(bulk.to_bits()),
        )
    };
    let mut ranked: Vec<usize> = (0..objects.len()).collect();
    ranked.sort_by_cached_key(|&index| rank(index));

    // Depth first. An entry that is `ready` has had its partners put ahead of it.
    let (mut order, mut is_seen, mut is_done) = (Vec::new(), vec![false; objects.len()], vec![false; objects.len()]);
    let mut open: Vec<(usize, bool)> = ranked.iter().rev().map(|&index| (index, false)).collect();
    while let Some((index, ready)) = open.pop() {
        let object = &objects[index];
        if ready {
            is_done[index] = true;
            order.push(index);
            // What stands by it comes straight after, while there is still room.
            let is_next = |&other: &usize| {
                objects[other].stands()
                    && object.pinned.is_none()
                    && objects[other].partners().all(|partner| is_done[partner])
            };
            let mut followers: Vec<usize> = object.followers.iter().copied().filter(is_next).collect();
            followers.sort_by_cached_key(|&other| std::cmp::Reverse((rank(other), other)));
            open.extend(followers.into_iter().map(|other| (other, false)));
        } else if !std::mem::replace(&mut is_seen[index], true) {
            open.push((index, true));
            // Only a support must come first. A pinned object waits for nothing else, nor does furniture for a lamp.
            let goes_first = |other: &usize| {
                object.pinned.is_none()
                    && objects[*other].on != Some(index)
                    && (objects[*other].stands() || !object.stands())
            };
            open.extend(
                [object.facing, object.near]
                    .into_iter()
                    .flatten()
                    .filter(goes_first)
                    .chain(object.on)
                    .map(|other| (other, false)),
            );
        }
    }
    order
}
