//! Placement: its time, how that scales, and the tree search against a greedy one with as many candidates.

use crate::Outcome;
use crate::inputs::Inputs;
use crate::timing::{alone, longer};
use frostwork::placement::{Layout, Method, Options, Room};

const SEEDS: u64 = 10;

fn place(room: &Room, seed: u64, iterations: Option<usize>, method: Method) -> frostwork::Result<Layout> {
    let mut options = Options::default();
    (options.seed, options.iterations, options.method) = (seed, iterations, method);
    room.place(&options, &Default::default())
}

pub fn run(inputs: &Inputs) -> Outcome {
    for name in ["bedroom", "living-room", "cafe"] {
        let room = Room::load(inputs.rooms.join(name).with_extension("json"))?;
        let trees =
            (1..=SEEDS).map(|seed| place(&room, seed, None, Method::TreeSearch)).collect::<Result<Vec<_>, _>>()?;
        let greedy_for = |(tree, seed): (&Layout, u64)| {
            place(&room, seed, None, Method::Greedy(tree.stats.candidates.div_ceil(tree.stats.total_objects)))
        };
        let greedy = trees.iter().zip(1..).map(greedy_for).collect::<Result<Vec<_>, _>>()?;
        alone(
            &format!("Furnish the {name}, slowest of {SEEDS} seeds"),
            trees.iter().map(|layout| layout.stats.seconds).fold(0.0, f64::max),
        );
        let [ours, theirs] = [trees, greedy].map(|layouts| {
            let mean = |of: fn(&Layout) -> f64| layouts.iter().map(of).sum::<f64>() / SEEDS as f64;
            format!(
                "score {:.3}, {:.1} placed",
                mean(|layout| layout.stats.score),
                mean(|layout| layout.objects.len() as f64)
            )
        });
        println!("| The same, mean result | {ours} | greedy, as many candidates: {theirs} | |");
    }
    let stores = ["store-100.json", "store-1000.json"].map(|name| inputs.rooms.join(name));
    if stores.iter().all(|store| store.exists()) {
        for (budget, iterations) in [("default budgets", None), ("24 iterations each", Some(24))] {
            let time = |store| {
                Ok::<_, frostwork::Error>(place(&Room::load(store)?, 1, iterations, Method::TreeSearch)?.stats.seconds)
            };
            longer(&format!("Place 1,000 crates, {budget}"), time(&stores[1])?, "100 crates", time(&stores[0])?);
        }
    }
    Ok(())
}
