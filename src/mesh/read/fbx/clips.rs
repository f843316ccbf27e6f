//! An FBX file's takes, which ufbx samples into plain keys. Each starts at 0 seconds.

use super::{limited, vector};
use crate::base::text::excerpt;
use crate::mesh::rig::{Channel, Clip, Interpolation, Rig, Track};
use crate::{Progress, Result};

/// Keys a second, along a curve that is not straight.
const SAMPLE_RATE: f64 = 60.0;
/// The most that one span between two of the file's keys is cut into.
const MOST_SAMPLES_A_SPAN: usize = 256;

/// `numbers` is how many the rig has so far, and `allowance` is the memory that sampling one take may have.
pub(super) fn read(
    scene: &ufbx::Scene,
    mut numbers: u64,
    allowance: usize,
    warnings: &mut Vec<String>,
    progress: &Progress,
) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for take in &scene.anim_stacks {
        progress.check()?;
        let options = ufbx::BakeOpts {
            temp_allocator: limited(allowance),
            result_allocator: limited(allowance),
            trim_start_time: true,
            resample_rate: SAMPLE_RATE,
            max_keyframe_segments: MOST_SAMPLES_A_SPAN,
            ..Default::default()
        };
        let Ok(baked) = ufbx::bake_anim(scene, &take.anim, options) else {
            warnings.push(format!(
                "the animation `{}` cannot be read, and is left out",
                excerpt(take.element.name.as_bytes())
            ));
            continue;
        };
        let tracks = tracks(scene, &baked);
        numbers += tracks.iter().map(|track| (track.times.len() + track.values.len()) as u64).sum::<u64>();
        Rig::check_size(numbers)?;
        // Many files have a take with nothing in it.
        if !tracks.is_empty() {
            let duration = if baked.playback_duration > 0.0 { baked.playback_duration } else { baked.key_time_max };
            clips.push(Clip { name: take.element.name.to_string(), duration: duration.max(0.0), tracks });
        }
    }
    Ok(clips)
}

fn tracks(scene: &ufbx::Scene, baked: &ufbx::BakedAnim) -> Vec<Track> {
    let mut tracks = Vec::new();
    let vectors = |keys: &[ufbx::BakedVec3]| keys.iter().map(|key| (key.time, vector(key.value).to_array())).collect();
    for node in &baked.nodes {
        let index = node.typed_id as usize;
        let turns =
            node.rotation_keys.iter().map(|key| (key.time, [key.value.x, key.value.y, key.value.z, key.value.w]));
        tracks.extend(track(Channel::Translation(index), vectors(&node.translation_keys)));
        tracks.extend(track(Channel::Rotation(index), turns.collect()));
        tracks.extend(track(Channel::Scale(index), vectors(&node.scale_keys)));
    }
    for element in &baked.elements {
        let moved = &scene.elements[element.element_id as usize];
        let percent = element.props.iter().find(|property| &*property.name == "DeformPercent");
        if let Some(percent) = percent.filter(|_| moved.type_ == ufbx::ElementType::BlendChannel) {
            let weights = percent.keys.iter().map(|key| (key.time, [key.value.x / 100.0])).collect();
            tracks.extend(track(Channel::Weights { first: moved.typed_id as usize, count: 1 }, weights));
        }
    }
    tracks
}

fn track<const N: usize>(channel: Channel, keys: Vec<(f64, [f64; N])>) -> Option<Track> {
    let times = keys.iter().map(|key| key.0).collect();
    let values = keys.iter().flat_map(|key| key.1).collect();
    (!keys.is_empty()).then_some(Track { channel, interpolation: Interpolation::Linear, times, values })
}
