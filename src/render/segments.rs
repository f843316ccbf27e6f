//! Turns frost into the records that the shaders read, a piece at a time as it grows. No GPU is needed here.

use super::deposits::{self, DepositRecords};
use super::records::{Anchors, GRAIN, NEEDLE, Records, Segment, Taper, pack_direction, share};
use crate::frost::{Known, Lineage, Sides, Sliver, Veil, Vertex};
use crate::scene::ice::USUAL_PACE;
use crate::scene::look::Style;
use crate::{Frost, Mesh, Progress, Result, Settings};
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// How long a needle or a grain takes to extend, as a share of the timeline.
const SLIVER_EXTENSION: f32 = 0.08;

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
    /// So do these. As lines they are among the needles.
    pub(super) deposits: Option<DepositRecords>,
    pub(super) layering: f32,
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
        self,
        mesh: &Mesh,
        settings: &Settings,
        known: Known,
        progress: &Progress,
        send: impl Fn(Update) + Sync,
    ) -> Result<Frost> {
        let streamer = Mutex::new(self);
        let watch = |frost: &Frost| send(streamer.lock().unwrap_or_else(PoisonError::into_inner).news(frost));
        // With no new ferns to watch, the old deposits stay up until the new are ready.
        let is_watched = known.ferns.is_none() && settings.ferns;
        let frost = Frost::grow_watched(mesh, settings, known, progress, is_watched.then_some(&watch as _))?;
        // The lines need not wait for the haze. With deposits they have been sent.
        if is_watched && frost.laid_down().is_none() {
            watch(&frost);
        }
        let last = streamer.into_inner().unwrap_or_else(PoisonError::into_inner).finish(&frost, progress);
        progress.check()?;
        send(last);
        Ok(frost)
    }

    /// The points that are new since the last call. If a front or a mask times them, their order changes, and all are sent.
    pub fn news(&mut self, frost: &Frost) -> Update {
        let goes_on =
            frost.local_step() == self.step && self.sent <= frost.vertex_count() && !frost.settings().is_retimed();
        let first = if goes_on { self.sent } else { 0 };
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
            deposits: None,
            layering: frost.settings().layering,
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
            _ if !frost.settings().ferns && frost.laid_down().is_none() => (Vec::new(), Some(Veil::default())),
            Style::Ice => (Vec::new(), Some(frost.veil(&deaths))),
            Style::Lines => (frost.grains(progress), None),
        };
        let ((grains, veil), (tapers, needles)) = rayon::join(haze, || (true_tapers(frost, &deaths), frost.needles()));
        let slivers = needles.iter().map(|needle| (needle, NEEDLE)).chain(grains.iter().map(|grain| (grain, GRAIN)));
        let mut rime = if self.style == Style::Lines { deposits::needles(frost) } else { Records::default() };
        let needle_count = rime.segments.len() + needles.len();
        for ((sliver, kind), index) in slivers.zip(0..) {
            let step = frost.local_step();
            let death = Sliver::death_on(deaths[sliver.point as usize]);
            let thickness = in_4096ths(frost.vertex(sliver.point as usize).thickness());
            rime.segments.push(sliver_record(sliver, kind, index, step));
            rime.tapers.push([in_4096ths(sliver.width / step), share(SLIVER_EXTENSION), share(death), thickness]);
            if can_move(frost) {
                let weights = frost.mesh().surface().weights(sliver.triangle, sliver.ends[0]);
                rime.anchors.push(Anchors::over(sliver.triangle, (weights, 0.0)));
            }
        }
        let deposits =
            frost.laid_down().filter(|_| self.style == Style::Ice).map(|all| DepositRecords::of(frost, all.clone()));
        let news = self.news(frost);
        Update { lines: Records { tapers, ..news.lines }, rime, veil, needles: needle_count, deposits, ..news }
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
    Segment {
        arrival: pack_direction(offset),

        frond: (index.wrapping_mul(0x9e37_79b9) >> 16) as u16,
        ..Segment::apart(sliver.ends[0], offset, kind, sliver.normal, sliver.birth)
    }
}
