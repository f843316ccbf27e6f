//! A glTF file's animations. One that cannot be read is left out, since the surface is whole without it.

use super::data::Data;
use super::field::Field;
use super::nodes::Tree;
use super::or_warn;
use crate::mesh::rig::{Channel, Clip, Interpolation, Track};
use crate::{Progress, Result};
use std::collections::HashMap;
use std::sync::Arc;

/// By accessor, since many tracks share their times.
type Arrays = HashMap<u64, Arc<[f64]>>;

pub(super) fn read(
    file: &Field,
    tree: &Tree,
    data: &mut Data,
    warnings: &mut Vec<String>,
    progress: &Progress,
) -> Result<Vec<Clip>> {
    let mut arrays = Arrays::new();
    let mut clips = Vec::new();
    for animation in file.items("animations") {
        progress.check()?;
        let mut tracks: Vec<Track> = Vec::new();
        for channel in animation.items("channels") {
            let read = track(&animation, &channel, tree, data, &mut arrays);
            tracks.extend(or_warn(read, "part of an animation is left out", data, warnings)?.flatten());
        }
        let duration = tracks.iter().map(|track| track.times[track.times.len() - 1]).fold(0.0, f64::max);
        clips.push(Clip { name: animation.value()["name"].as_str().unwrap_or_default().into(), duration, tracks });
    }
    Ok(clips)
}

fn array(reference: &Field, data: &mut Data, arrays: &mut Arrays) -> Result<Arc<[f64]>> {
    let index = reference.whole()?;
    if let Some(known) = arrays.get(&index) {
        return Ok(known.clone());
    }
    let numbers = data.read_flat(reference)?;
    if numbers.is_empty() || !numbers.iter().all(|number| number.is_finite()) {
        return Err(reference.fault("it has no keys, or one that is NaN or infinite"));
    }
    Ok(arrays.entry(index).or_insert(numbers.into()).clone())
}

/// The node that a channel moves, and the name of what of it.
fn aim<'a>(target: &Field<'a>) -> Option<(usize, &'a str)> {
    match target.value()["extensions"]["KHR_animation_pointer"]["pointer"].as_str() {
        Some(pointer) => {
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            Some((node.parse().ok()?, path))
        }
        None => Some((target.find("node")?.whole().ok()? as usize, target.value()["path"].as_str()?)),
    }
}

/// `None` if it moves nothing that has a shape.
fn track(
    animation: &Field,
    channel: &Field,
    tree: &Tree,
    data: &mut Data,
    arrays: &mut Arrays,
) -> Result<Option<Track>> {
    let Some((node, path)) = aim(&channel.get("target")?).filter(|aim| aim.0 < data.file.count("nodes")) else {
        return Ok(None);
    };
    let moved = match (path, tree.weights.get(&node)) {
        ("translation", _) => Channel::Translation(node),
        ("rotation", _) => Channel::Rotation(node),
        ("scale", _) => Channel::Scale(node),
        ("weights", Some(range)) if !range.is_empty() => Channel::Weights { first: range.start, count: range.len() },
        _ => return Ok(None),
    };
    data.spend(moved.width() as u64)?;
    let sampler = animation.item("samplers", channel.get("sampler")?.index(animation.count("samplers"))?);
    let ways = [Interpolation::Linear, Interpolation::Step, Interpolation::Cubic];
    let interpolation =
        sampler.optional("interpolation", |name| name.one_of(&["LINEAR", "STEP", "CUBICSPLINE"], &ways))?;
    let interpolation = interpolation.unwrap_or(Interpolation::Linear);
    let times = array(&sampler.get("input")?, data, arrays)?;
    let values = array(&sampler.get("output")?, data, arrays)?;
    let needed = times.len() * moved.width() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
    if values.len() < needed {
        return Err(sampler.fault(format!("its keys need {needed} numbers, and it has {}", values.len())));
    }
    Ok(Some(Track { channel: moved, interpolation, times, values }))
}
