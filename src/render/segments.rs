//! Turns frost into the records that the shaders read, a piece at a time as it grows. No GPU is needed here.

use crate::frost::{Foothold, Lineage, Sides, Sliver, Veil, Vertex};
use crate::scene::ice::USUAL_PACE;
use crate::scene::look::Style;
use crate::{Frost, Mesh, Progress, Result, Settings};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

/// How long a needle or a grain takes to extend, as a share of the timeline.
const SLIVER_EXTENSION: f32 = 0.08;

/// In place of a level.
pub(super) const GRAIN: u16 = 8;
pub(super) const NEEDLE: u16 = 9;

/// Mirrors `Segment` in `lib/segment.wgsl`. There is one for each point; a nucleus has one of no length.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Segment {
    start: [f32; 3],
    offset: [i16; 3],
    level: u16,
    normal: u32,
    arrival: u32,
    /// A grain's or a needle's birth; for a line, how many segments of its branch come before it.
    birth: u16,
    frond: u16,
}

/// Mirrors `Anchors` in `raster/pose.wgsl`: where a segment's start and end are fixed to the surface.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Anchors {
    weights: [[f32; 2]; 2],
    triangles: [u32; 2],
}

impl Anchors {
    fn new(ends: [Foothold; 2]) -> Self {
        Self { weights: ends.map(|end| [end.weights.y, end.weights.z]), triangles: ends.map(|end| end.triangle) }
    }
}

/// What is sent of some segments. The last two lists may be empty.
#[derive(Default)]
pub(super) struct Records {
    pub segments: Vec<Segment>,
    /// For the last so many of all that have been sent.
    pub tapers: Vec<Taper>,
    /// One for each segment, if the model has a clip.
    pub anchors: Vec<Anchors>,
}

/// What depends on the future of a segment's branch: the steps still to come, the time until the next, its death, and its
/// thickness in 4096ths. Mirrors `Taper` in `lib/segment.wgsl`.
pub(super) type Taper = [u16; 4];

/// News of the frost for the GPU.
pub(crate) struct Update {
    /// The index of the first of `lines`. At 0, the frost starts afresh.
    pub(super) first: usize,
    /// Their tapers are estimates, until the last update sends them all.
    pub(super) lines: Records,
    /// Needles and then grains of haze, which come with the last update, and how many are needles.
    pub(super) rime: Records,
    pub(super) needles: usize,
    /// For ice, it comes with the last update, in place of the grains.
    pub(super) veil: Option<Veil>,
    pub(super) style: Style,
    pub(super) sides: Sides,
    pub(super) step: f32,
    pub(super) total: usize,
}

impl Update {
    /// The number of points in the finished frost, or an estimate of it.
    pub fn total(&self) -> usize {
        self.total
    }

    /// The number of points sent so far.
    pub fn count(&self) -> usize {
        self.first + self.lines.segments.len()
    }
}

/// Remembers how much of one growing frost has been sent.
pub(crate) struct Streamer {
    style: Style,
    /// For ice, by branch.
    lineages: Vec<Lineage>,
    sent: usize,
    step: f32,
}

impl Streamer {
    pub fn new(style: Style) -> Self {
        Self { style, lineages: Vec::new(), sent: 0, step: 0.0 }
    }

    /// Grows frost, and sends it a piece at a time.
    pub fn grow(
        mut self,
        mesh: &Mesh,
        settings: &Settings,
        known_step: Option<f32>,
        progress: &Progress,
        send: impl Fn(Update) + Sync,
    ) -> Result<Frost> {
        let frost = Frost::grow_watched(mesh, settings, known_step, progress, &mut |frost| send(self.news(frost)))?;
        // The lines need not wait for the haze.
        send(self.news(&frost));
        let last = self.finish(&frost, progress);
        progress.check()?;
        send(last);
        Ok(frost)
    }

    /// The points that are new since the last call.
    pub fn news(&mut self, frost: &Frost) -> Update {
        let first = if frost.local_step() == self.step && self.sent <= frost.vertex_count() { self.sent } else { 0 };
        (self.sent, self.step) = (frost.vertex_count(), frost.local_step());
        // Worked out here, once, and not by whichever thread comes first.
        frost.mesh().surface().corner_normals();
        if self.style == Style::Ice {
            if first == 0 {
                self.lineages.clear();
            }
            frost.trace_lineages(first, &mut self.lineages);
        }
        let new = || (first..frost.vertex_count()).into_par_iter().with_min_len(1024).map(|index| frost.vertex(index));
        let anchors = |end: Vertex| Anchors::new([end.parent().unwrap_or(end), end].map(Vertex::anchor));
        let lines = Records {
            segments: new().map(|vertex| segment(vertex, frost.local_step(), &self.lineages)).collect(),
            tapers: new().map(usual_taper).collect(),
            anchors: if can_move(frost) { new().map(anchors).collect() } else { Vec::new() },
        };
        Update {
            first,
            lines,
            style: self.style,
            rime: Records::default(),
            needles: 0,
            veil: None,
            sides: frost.settings().sides,
            step: frost.local_step(),
            total: frost.full_count().max(self.sent),
        }
    }

    /// The last points, and the true taper of all of them. If the job is cancelled, it ends soon and is not whole.
    pub fn finish(&mut self, frost: &Frost, progress: &Progress) -> Update {
        let deaths = frost.deaths();
        let haze = || match self.style {
            _ if progress.check().is_err() => (Vec::new(), None),
            Style::Ice => (Vec::new(), Some(frost.veil(&deaths))),
            Style::Lines => (frost.grains(progress), None),
        };
        let ((grains, veil), (tapers, needles)) = rayon::join(haze, || (true_tapers(frost, &deaths), frost.needles()));
        let slivers = needles.iter().map(|needle| (needle, NEEDLE)).chain(grains.iter().map(|grain| (grain, GRAIN)));
        let mut rime = Records::default();
        for ((sliver, kind), index) in slivers.zip(0..) {
            let step = frost.local_step();
            let death = Sliver::death_on(deaths[sliver.point as usize]);
            let thickness = in_4096ths(frost.vertex(sliver.point as usize).thickness());
            rime.segments.push(sliver_record(sliver, kind, index, step));
            rime.tapers.push([in_4096ths(sliver.width / step), share(SLIVER_EXTENSION), share(death), thickness]);
            if can_move(frost) {
                let weights = frost.mesh().surface().weights(sliver.triangle, sliver.ends[0]);
                rime.anchors.push(Anchors::new([Foothold { triangle: sliver.triangle, weights }; 2]));
            }
        }
        let news = self.news(frost);
        Update { lines: Records { tapers, ..news.lines }, rime, veil, needles: needles.len(), ..news }
    }
}

fn true_tapers(frost: &Frost, deaths: &[f32]) -> Vec<Taper> {
    let mut tapers: Vec<Taper> = frost.vertices().map(usual_taper).collect();
    for vertex in frost.vertices() {
        // A segment goes with the first of its ends.
        let death = deaths[vertex.index()].min(deaths[vertex.parent().unwrap_or(vertex).index()]);
        tapers[vertex.index()][2] = share(death);
        if let Some(parent) = vertex.parent().filter(|_| vertex.steps_behind() > 1) {
            tapers[parent.index()][1] = share(vertex.birth() - parent.birth());
        }
    }
    tapers
}

fn can_move(frost: &Frost) -> bool {
    !frost.mesh().rig().clips.is_empty()
}

fn share(of_timeline: f32) -> u16 {
    (of_timeline * 65535.0) as u16
}

fn in_4096ths(number: f32) -> u16 {
    (number * 4096.0) as u16
}

fn usual_taper(vertex: Vertex) -> Taper {
    [vertex.steps_ahead(), share(USUAL_PACE), share(1.0), in_4096ths(vertex.thickness())]
}

/// `lineages` is empty for lines.
fn segment(end: Vertex, step: f32, lineages: &[Lineage]) -> Segment {
    let Some(start) = end.parent() else { return bytemuck::Zeroable::zeroed() };
    let offset = end.position() - start.position();
    let arrival = match start.parent() {
        Some(before) if end.steps_behind() > 1 => start.position() - before.position(),
        _ => offset,
    };
    Segment {
        start: start.position().to_array(),
        offset: (offset / step * 32767.0).round().to_array().map(|part| part as i16),
        level: u16::from(end.level()) | (16 << 4),
        normal: pack_direction(end.shading_normal()),
        arrival: lineages.get(end.branch() as usize).map_or_else(|| pack_direction(arrival), |lineage| lineage.0),
        birth: end.steps_behind() - 1,
        frond: end.frond(),
    }
}

fn sliver_record(sliver: &Sliver, kind: u16, index: u32, step: f32) -> Segment {
    let offset = (sliver.ends[1] - sliver.ends[0]) / step;
    let sixteenths = (offset.length() * 16.0).ceil().clamp(1.0, 4095.0);
    Segment {
        start: sliver.ends[0].to_array(),
        offset: (offset * (16.0 * 32767.0 / sixteenths)).to_array().map(|part| part as i16),
        level: kind | ((sixteenths as u16) << 4),
        normal: pack_direction(sliver.normal),
        arrival: pack_direction(offset),
        birth: share(sliver.birth),
        frond: (index.wrapping_mul(0x9e37_79b9) >> 16) as u16,
    }
}

/// A direction as a point of the unfolded octahedron, 16 bits an axis.
pub(super) fn pack_direction(direction: Vec3) -> u32 {
    let point = direction / direction.abs().element_sum();
    let flat = if point.z >= 0.0 { point.xy() } else { (Vec2::ONE - point.yx().abs()) * point.xy().signum() };
    bytemuck::cast((flat * 32767.0).to_array().map(|part| part as i16))
}
