//! A solid that is swept against the loaded mesh.

use crate::base::text::grouped;
use crate::geometry::Solid;
use crate::lab::demos::collision_3d::draw_solid;
use crate::lab::demos::{Canvas, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::Query;
use glam::{DVec3, dvec3};

/// In radii of the mesh: the capsule's radius, and the ends of its motion from the mesh's middle.
const RADIUS: f64 = 0.1;
const ENDS: [DVec3; 2] = [dvec3(-1.0, 0.1, 0.5), dvec3(0.4, 0.0, 0.35)];

#[derive(Default)]
pub(in crate::lab::demos) struct Sweep {
    /// The solid at its start, and its motion.
    moving: Option<(Solid, DVec3)>,
    /// That of the mesh that it was aimed at. None for a query's.
    aimed_at: Option<Stage>,
}

impl Sweep {
    pub fn of(solid: Solid, motion: DVec3) -> Self {
        Self { moving: Some((solid, motion)), aimed_at: None }
    }
}

impl Demo for Sweep {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        let stage = Stage::of_mesh(inputs.mesh);
        if self.moving.is_none() || self.aimed_at.is_some_and(|aimed_at| aimed_at != stage) {
            let ([from, to], radius) = (ENDS.map(|end| stage.center + end * stage.radius), RADIUS * stage.radius);
            let capsule = Solid::capsule([from - DVec3::Y * radius, from + DVec3::Y * radius], radius);
            (self.moving, self.aimed_at) = (capsule.ok().map(|capsule| (capsule, to - from)), Some(stage));
        }
        stage.scaled(1.2)
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let Some((solid, motion)) = &mut self.moving else { return };
        let start = solid.bounds().center();
        let [mut from, mut to] = [start, start + *motion];
        if canvas.hand.point(&mut from, Ink::BLUE) | canvas.hand.point(&mut to, Ink::GREY) {
            (*solid, *motion) = (solid.moved(from - start), to - from);
        }
        let impact = canvas.inputs.mesh.sweep(solid, *motion);
        let travel = *motion * impact.map_or(1.0, |impact| impact.time);
        draw_solid(solid, Ink::BLUE.faded(0.5), &mut canvas.draw);
        draw_solid(&solid.moved(travel), Ink::YELLOW, &mut canvas.draw);
        canvas.draw.line([from, from + travel], Ink::YELLOW, 2.0);
        canvas.draw.dashes([from + travel, to], Ink::GREY);
        let Some(impact) = impact else { return canvas.report.headline("It gets there", Ink::GREY) };

        let tip = impact.point + impact.normal * solid.bounds().size().max_element();
        canvas.draw.dot(impact.point, Ink::GREEN, 4.5);
        canvas.draw.arrow([impact.point, tip], Ink::GREEN);
        canvas.draw.label(tip, "normal", Ink::GREEN);
        if impact.depth > 0.0 {
            canvas.report.headline(format!("It starts {} deep in the mesh", impact.depth.shown()), Ink::RED);
        } else {
            let slid = from + travel + (*motion - travel).reject_from_normalized(impact.normal);
            canvas.draw.arrow([from + travel, slid], Ink::VIOLET);
            canvas.draw.label(slid, "slide", Ink::VIOLET);
            canvas.report.headline(format!("It strikes after {:.0}% of the way", 100.0 * impact.time), Ink::GREEN);
        }
        canvas.report.row("Triangle", grouped(impact.triangle));
        canvas.report.row("Time of impact", impact.time.shown());
        canvas.report.row("Point", impact.point.shown());
        canvas.report.inked("Normal", impact.normal.shown(), Ink::GREEN);
    }

    fn query(&self, inputs: Inputs) -> Option<Query> {
        let (solid, motion) = self.moving.clone()?;
        Some(Query::Sweep { mesh: inputs.path.into(), solid, motion })
    }
}
