//! What belongs close to what, and what apart: the wishes that tie a room's groups of furniture to each other.

use super::arrangement::Arrangement;
use super::footprint::Footprint;
use super::room::Object;
use super::wish::{APART, Gap, Wish};
use std::collections::HashSet;

/// The penalty for a wish that is wholly missed, beside the other soft costs.
const WEIGHT: f64 = 5.0;
/// A room with more pieces for one use is no home, and they have no usual wishes.
const MOST_OF_A_USE: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Cooking,
    Eating,
    Sleeping,
    Dressing,
    Lounging,
    Working,
}

/// The last word of an id that is listed here decides. A chair, a lamp or a shelf goes with whatever it is near.
const WORDS: &[(&str, Option<Use>)] = &[
    (
        "stove oven hob cooker range fridge refrigerator freezer dishwasher counter kitchen kitchenette worktop",
        Some(Use::Cooking),
    ),
    ("dining dinner breakfast", Some(Use::Eating)),
    ("bed cot bunk crib", Some(Use::Sleeping)),
    ("wardrobe closet dresser", Some(Use::Dressing)),
    ("sofa couch settee", Some(Use::Lounging)),
    ("desk", Some(Use::Working)),
    ("chair stool seat bench lamp shelf plant bin nightstand", None),
];

const USUAL: &[(Use, Gap, Use)] = &[
    (Use::Cooking, Gap::AtMost(0.3), Use::Cooking),
    (Use::Eating, Gap::AtMost(1.6), Use::Cooking),
    (Use::Dressing, Gap::AtMost(2.0), Use::Sleeping),
    (Use::Sleeping, Gap::AtLeast(APART), Use::Cooking),
    (Use::Sleeping, Gap::AtLeast(1.5), Use::Eating),
    (Use::Dressing, Gap::AtLeast(1.5), Use::Cooking),
    (Use::Lounging, Gap::AtLeast(1.2), Use::Cooking),
    (Use::Working, Gap::AtLeast(1.0), Use::Cooking),
];

fn use_of(object: &Object) -> Option<Use> {
    let id = object.id.to_lowercase();
    let words: Vec<&str> = id.split(|letter: char| !letter.is_alphabetic()).collect();
    let listed = |word: &&str| WORDS.iter().find(|(words, _)| words.split(' ').any(|known| known == *word));
    let named = words.iter().rev().find_map(listed)?.1.filter(|_| object.stands());
    // A kitchen's table is eaten at, and a bed's is not slept in.
    match (named, words.contains(&"table")) {
        (Some(Use::Cooking | Use::Eating), true) => Some(Use::Eating),
        (_, true) => None,
        (named, false) => named,
    }
}

/// The wishes that go with the objects' ids. An object that `has_own` gets none, and no pair that the `given` wishes tie.
pub(super) fn usual(objects: &[Object], has_own: &[bool], given: &[Wish]) -> Vec<Wish> {
    let uses: Vec<Option<Use>> = objects.iter().map(use_of).collect();
    let tied: HashSet<[usize; 2]> = given.iter().map(|wish| [wish.others[0], wish.owner]).collect();
    let all_for = |wanted: Use| {
        let found: Vec<usize> = (0..objects.len()).filter(|&index| uses[index] == Some(wanted)).collect();
        if found.len() <= MOST_OF_A_USE { found } else { Vec::new() }
    };
    let mut wishes = Vec::new();
    for &(first, gap, second) in USUAL {
        let candidates = all_for(second);
        for owner in all_for(first).into_iter().filter(|&owner| !has_own[owner]) {
            // A zone or a rule that the file gives has already said where the two go.
            let is_free = |&other: &usize| {
                let [a, b] = [&objects[owner], &objects[other]];
                let is_ruled = a.near == Some(other) || b.near == Some(owner) || a.zone.and(b.zone).is_some();
                other != owner
                    && !tied.contains(&[owner, other])
                    && !(is_ruled && (a.zone != b.zone || matches!(gap, Gap::AtLeast(_))))
            };
            let others: Vec<usize> = candidates.iter().copied().filter(is_free).collect();
            if !others.is_empty() {
                wishes.push(Wish { owner, others, gap });
            }
        }
    }
    wishes
}

impl Arrangement {
    /// How much worse an object makes the wishes that it is in.
    pub(super) fn by_wishes(&self, index: usize, print: &Footprint) -> f64 {
        let with_it = |other: usize| if other == index { Some(*print) } else { self.print_of(other) };
        let without_it = |other: usize| self.print_of(other).filter(|_| other != index);
        let wishes = self.room.objects[index].wishes.iter().map(|&wish| &self.room.wishes[wish]);
        WEIGHT * wishes.map(|wish| (wish.miss(with_it) - wish.miss(without_it)).max(0.0)).sum::<f64>()
    }

    /// Something placed that an object should be close to. `choice` picks among them.
    pub(super) fn attraction(&self, index: usize, choice: impl FnOnce(usize) -> usize) -> Option<Footprint> {
        let wishes = self.room.objects[index].wishes.iter().map(|&wish| &self.room.wishes[wish]);
        let close = wishes.filter(|wish| matches!(wish.gap, Gap::AtMost(_)));
        let others = close
            .flat_map(|wish| if wish.owner == index { &wish.others[..] } else { std::slice::from_ref(&wish.owner) });
        let placed: Vec<Footprint> = others.filter_map(|&other| self.print_of(other)).collect();
        (!placed.is_empty()).then(|| placed[choice(placed.len())])
    }
}
