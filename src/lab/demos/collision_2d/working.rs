//! The working of each method for two shapes, drawn and reported.

use super::report_corner_test;
use crate::Result;
use crate::geometry::planar::{self, Contact, Convex, Gjk, Meeting, Sat, nearest_on_segment, turn};
use crate::lab::demos::{Canvas, Shown};
use crate::lab::draw::Ink;
use glam::DVec2;

const COLLIDING: [&str; 2] = ["colliding", "apart"];

/// The headline of a method that gives no depth, or its complaint about the shapes.
fn verdict(collides: Result<bool>, canvas: &mut Canvas) -> bool {
    match &collides {
        Ok(true) => canvas.report.headline("Colliding", Ink::RED),
        Ok(false) => canvas.report.headline("Apart", Ink::GREEN),
        Err(cause) => canvas.report.headline(cause.to_string(), Ink::YELLOW),
    }
    collides.unwrap_or(false)
}

/// The headline with the depth, and where the MTV would put the second shape.
fn way_out(b: &Convex, contact: Option<Contact>, canvas: &mut Canvas) {
    canvas.report.contact(contact.map(|contact| contact.depth));
    if let Some(Contact { mtv, .. }) = contact.filter(|contact| contact.depth > 0.0) {
        canvas.draw.ghost(b, mtv, Ink::YELLOW.faded(0.7));
        let deepest = b
            .corners
            .iter()
            .min_by(|p, q| p.dot(mtv).total_cmp(&q.dot(mtv)))
            .map_or(b.center(), |&corner| corner - mtv.normalize() * b.radius);
        canvas.draw.arrow([deepest, deepest + mtv], Ink::YELLOW);
        canvas.report.inked("MTV", mtv.shown(), Ink::YELLOW);
    }
}

/// Two intervals side by side on a line, with what they share marked.
fn intervals(canvas: &mut Canvas, at: impl Fn(f64) -> DVec2, out: DVec2, [a, b]: [[f64; 2]; 2], strength: f64) {
    let gap = out * 4.0 * canvas.hand.point_size(at(a[0]));
    canvas.draw.line(a.map(|end| at(end) - gap), Ink::BLUE.faded(strength), 3.5);
    canvas.draw.line(b.map(|end| at(end) + gap), Ink::ORANGE.faded(strength), 3.5);
    let (from, to) = (a[0].max(b[0]), a[1].min(b[1]));
    canvas.draw.line([at(from), at(to)], Ink::verdict(from > to).faded(strength), 3.5);
}

pub(super) fn ranges(a: &Convex, b: &Convex, corner: DVec2, canvas: &mut Canvas) {
    verdict(planar::aabb_collides(a, b), canvas);
    let bounds = [a.bounds(), b.bounds()];
    for (axis, along, name) in [(0, DVec2::X, "X"), (1, DVec2::Y, "Y")] {
        let at = |value: f64| corner + along * (value - corner[axis]);
        let spans = bounds.map(|[low, high]| [low[axis], high[axis]]);
        for ([low, high], ink) in bounds.into_iter().zip([Ink::BLUE, Ink::ORANGE]) {
            [low[axis], high[axis]]
                .into_iter()
                .for_each(|end| canvas.draw.dashes([at(end), low + along * (end - low[axis])], ink.faded(0.4)));
        }
        intervals(canvas, at, along.perp(), spans, 1.0);
        let shared = spans[0][1].min(spans[1][1]) - spans[0][0].max(spans[1][0]);
        let text = format!("{} {}", if shared < 0.0 { "gap of" } else { "overlap of" }, shared.abs().shown());
        canvas.report.inked(format!("In {name}"), text, Ink::verdict(shared < 0.0));
    }
}

/// Marks the corners inside the other shape and the edges that cross, and returns the corner of B nearest A's middle.
fn corners_and_edges(a: &Convex, b: &Convex, collides: bool, canvas: &mut Canvas) -> DVec2 {
    let mut inside = 0;
    for (shape, other) in [(a, b), (b, a)] {
        for &corner in &shape.corners {
            inside += usize::from(other.contains(corner));
            canvas.draw.dot(corner, Ink::verdict(!other.contains(corner)), 4.5);
        }
    }
    let met = a.edges().flat_map(|edge| b.edges().map(move |other| planar::meet(edge, other)));
    let crossings: Vec<DVec2> =
        met.filter_map(|meeting| if let Meeting::Point(at) = meeting { Some(at) } else { None }).collect();
    crossings.iter().for_each(|&at| canvas.draw.dot(at, Ink::YELLOW, 3.5));
    canvas.report.row("Corners inside", inside.to_string());
    canvas.report.row("Edges that cross", crossings.len().to_string());
    report_corner_test(canvas, inside > 0, collides, COLLIDING);
    let probe = b
        .corners
        .iter()
        .copied()
        .min_by(|p, q| p.distance(a.center()).total_cmp(&q.distance(a.center())))
        .unwrap_or_default();
    canvas.draw.label(probe, "P", Ink::WHITE);
    probe
}

pub(super) fn along_sides(a: &Convex, b: &Convex, canvas: &mut Canvas) {
    let collides = verdict(planar::point_in_rect_collides(a, b), canvas);
    let probe = corners_and_edges(a, b, collides, canvas);
    let Some(shares) = a.along_sides(probe) else { return };
    for (share, end, name) in [(shares.x, a.corners[1], "u"), (shares.y, a.corners[3], "v")] {
        let (foot, ink) = (a.corners[0].lerp(end, share), Ink::verdict(!(0.0..=1.0).contains(&share)));
        canvas.draw.arrow([a.corners[0], foot], Ink::VIOLET);
        canvas.draw.dashes([foot, probe], Ink::VIOLET);
        canvas.draw.label_at(a.corners[0].midpoint(foot), -16.0, format!("{name} = {share:.2}"), Ink::VIOLET);
        canvas.report.bar(format!("P's {name}"), format!("{share:.2}"), ink, [0.0, share]);
    }
}

pub(super) fn sides(a: &Convex, b: &Convex, canvas: &mut Canvas) {
    let collides = verdict(planar::left_right_collides(a, b), canvas);
    let probe = corners_and_edges(a, b, collides, canvas);
    for (number, [from, to]) in (1..=12).zip(a.edges()) {
        let cross = turn(from, to, probe);
        let (word, ink) = if cross < 0.0 { ("right", Ink::GREEN) } else { ("left", Ink::VIOLET) };
        canvas.draw.arrow([from, to], ink);
        canvas.draw.dashes([from, probe], ink.faded(0.35));
        let outward = (from - to).perp().normalize_or_zero() * 26.0 * canvas.hand.point_size(from);
        canvas.draw.label_at(from.lerp(to, 0.3) + outward, 0.0, format!("{number}: {word}"), ink);
        canvas.report.inked(format!("P from edge {number}"), format!("{word}, cross {}", cross.shown()), ink);
    }
}

/// Each axis is drawn as a tangent of a ring around the scene.
pub(super) fn shadows(a: &Convex, b: &Convex, center: DVec2, ring: f64, canvas: &mut Canvas) {
    let sat = Sat::new(a, b);
    way_out(b, sat.contact, canvas);
    let widest = sat.shadows.iter().map(|shadow| shadow.overlap.abs()).fold(1e-300, f64::max);
    let normals = a.edges().chain(b.edges()).filter_map(|[p, q]| (p - q).perp().try_normalize());
    let sides: Vec<DVec2> = normals.map(DVec2::perp).collect();
    for (index, shadow) in sat.shadows.iter().enumerate().filter(|&(index, _)| index < 16 || index == sat.least) {
        let out =
            sides.get(index).copied().filter(|side| side.dot(shadow.axis).abs() < 1e-6).unwrap_or(shadow.axis.perp());
        let base = center + out * ring * (1.0 + 0.07 * (index % 3) as f64);
        let at = |value: f64| base + shadow.axis * (value - center.dot(shadow.axis));
        let is_least = index == sat.least;
        let ink = if shadow.overlap < 0.0 {
            Ink::GREEN
        } else if is_least {
            Ink::YELLOW
        } else {
            Ink::GREY
        };
        canvas.draw.line(
            [base - shadow.axis * ring, base + shadow.axis * ring],
            ink.faded(if is_least { 0.8 } else { 0.12 }),
            1.0,
        );
        intervals(canvas, at, out, [shadow.first, shadow.second], if is_least { 1.0 } else { 0.25 });
        canvas.draw.label_at(base + out * 18.0 * canvas.hand.point_size(base), 0.0, (index + 1).to_string(), ink);
        for (shape, span, ink) in
            [(a, shadow.first, Ink::BLUE), (b, shadow.second, Ink::ORANGE)].into_iter().filter(|_| is_least)
        {
            let level = |end: f64| {
                shape
                    .corners
                    .iter()
                    .min_by(|p, q| (p.dot(shadow.axis) - end).abs().total_cmp(&(q.dot(shadow.axis) - end).abs()))
            };
            let touch =
                |end: f64| level(end).map_or(base, |&corner| corner + shadow.axis * (end - corner.dot(shadow.axis)));
            span.into_iter().for_each(|end| canvas.draw.dashes([touch(end), at(end)], ink.faded(0.55)));
        }
        canvas.report.bar(
            format!("Axis {}", index + 1),
            shadow.overlap.shown(),
            ink,
            [0.0, shadow.overlap.abs() / widest],
        );
    }
}

/// The Minkowski difference is drawn with its origin at `origin`. Returns how many steps there are.
pub(super) fn difference(a: &Convex, b: &Convex, origin: DVec2, shown: usize, canvas: &mut Canvas) -> usize {
    let gjk = Gjk::new(a, b);
    way_out(b, gjk.contact, canvas);
    let moved = |points: &[DVec2]| points.iter().map(|&point| origin + point).collect::<Vec<_>>();
    let sparse =
        |shape: &Convex| shape.corners.iter().copied().step_by(shape.corners.len().div_ceil(64)).collect::<Vec<_>>();
    let differences: Vec<DVec2> =
        sparse(a).into_iter().flat_map(|p| sparse(b).into_iter().map(move |q| origin + p - q)).collect();
    let hull = Convex::hull(&differences);
    canvas.draw.shape(&hull, Ink::VIOLET.faded(0.7));
    differences.iter().take(200).for_each(|&point| canvas.draw.dot(point, Ink::VIOLET.faded(0.5), 2.0));
    canvas.draw.label_at(hull.corners[0], -20.0, "A − B", Ink::VIOLET);

    let total = gjk.simplices.len() + gjk.expansions.len();
    let simplex = moved(&gjk.simplices[shown.min(gjk.simplices.len()) - 1]);
    let added = moved(&gjk.expansions[..shown.min(total).saturating_sub(gjk.simplices.len())]);
    if !added.is_empty() {
        canvas.draw.outline(&Convex::hull(&[&simplex[..], &added].concat()).corners, Ink::YELLOW, 1.5);
    }
    canvas.draw.panel(&simplex, Ink::GREEN);
    simplex.iter().for_each(|&corner| canvas.draw.dot(corner, Ink::GREEN, 4.5));
    added.iter().for_each(|&corner| canvas.draw.dot(corner, Ink::YELLOW, 4.5));
    if let Some(contact) = gjk.contact.filter(|_| shown >= total) {
        canvas.draw.arrow([origin, origin + contact.mtv], Ink::YELLOW);
    }
    canvas.draw.dot(origin, Ink::WHITE, 4.0);
    canvas.draw.label_at(origin, -17.0, "origin", Ink::WHITE);
    canvas.report.inked("GJK steps", gjk.simplices.len().to_string(), Ink::GREEN);
    canvas.report.inked("EPA steps", gjk.expansions.len().to_string(), Ink::YELLOW);
    canvas.report.row("Gap", gjk.gap.shown());
    total
}

pub(super) fn circles(a: &Convex, b: &Convex, canvas: &mut Canvas) {
    way_out(b, a.contact(b), canvas);
    let ends = [a.center(), b.center()];
    let (distance, reach) = (ends[0].distance(ends[1]), a.radius + b.radius);
    canvas.draw.line(ends, Ink::WHITE, 1.5);
    ends.into_iter().for_each(|end| canvas.draw.dot(end, Ink::WHITE, 3.0));
    canvas.report.bar("Distance", distance.shown(), Ink::WHITE, [0.0, distance / distance.max(reach)]);
    canvas.report.bar("Sum of radii", reach.shown(), Ink::VIOLET, [0.0, reach / distance.max(reach)]);
}

pub(super) fn nearest_point(rectangle: &Convex, circle: &Convex, canvas: &mut Canvas) {
    let (contact, center) = (rectangle.contact(circle), circle.center());
    way_out(circle, contact, canvas);
    let nearest = rectangle
        .edges()
        .map(|edge| nearest_on_segment(edge, center))
        .min_by(|p, q| p.distance(center).total_cmp(&q.distance(center)));
    rectangle.corners.iter().for_each(|&corner| canvas.draw.dot(corner, Ink::verdict(!circle.contains(corner)), 4.5));
    canvas.draw.line([center, nearest.unwrap_or(center)], Ink::WHITE, 1.5);
    canvas.draw.dot(nearest.unwrap_or(center), Ink::WHITE, 3.5);
    canvas.report.row("To the nearest point", rectangle.distance(center).shown());
    canvas.report.row("Radius", circle.radius.shown());
    report_corner_test(
        canvas,
        rectangle.corners.iter().any(|&corner| circle.contains(corner)),
        contact.is_some(),
        COLLIDING,
    );
}
