//! Building the ground of a level, against rerecast at Recast's usual settings, each on one thread.

use crate::Outcome;
use crate::inputs::{Dice, Inputs};
use crate::timing::{alone, best, faster, longer, with_threads};
use frostwork::Mesh;
use frostwork::geometry::DAabb;
use frostwork::geometry::planar::Region;
use frostwork::glam::{DVec2, DVec3, Vec3, dvec3};
use frostwork::navmesh::{Agent, FloorPlan, NavMesh, Up};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder};

const CELL_HEIGHT: f32 = 0.2;
const FACES: [[u32; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

#[derive(Default)]
struct Level {
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
}

/// Rolling ground in squares of 2 m, with a house or a crate to every 100 m².
fn town(side: u32) -> Level {
    let height = |x: f64, z: f64| 1.5 * (0.07 * x).sin() + (0.05 * z + 0.03 * x).cos();
    let (mut level, row) = (Level::default(), side / 2 + 1);
    for index in 0..row * row {
        let [x, z] = [index / row, index % row].map(|step| 2.0 * f64::from(step));
        level.positions.push(dvec3(x, height(x, z), z));
        if index / row + 1 < row && index % row + 1 < row {
            level.triangles.extend([[index, index + 1, index + row + 1], [index, index + row + 1, index + row]]);
        }
    }
    let mut dice = Dice(6);
    for _ in 0..side * side / 100 {
        let place = (dice.point().as_dvec3() * 0.48 + 0.5) * f64::from(side);
        let (center, half) = (place.with_y(height(place.x, place.z)), 1.7 + 1.3 * dice.point().as_dvec3());
        let first = level.positions.len() as u32;
        level.positions.extend(DAabb { min: center - half, max: center + half }.corners());
        for [a, b, c, d] in FACES.map(|face| face.map(|corner| first + corner)) {
            level.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    level
}

/// Builds the polygons and their detail mesh, and returns how many polygons there are.
fn recast(level: &Level, agent: &Agent, cell_size: f32) -> Result<usize, Box<dyn std::error::Error>> {
    let bounds = DAabb::of(level.positions.iter().copied());
    let aabb = Aabb3d { min: bounds.min.as_vec3(), max: bounds.max.as_vec3() + Vec3::Y * agent.height as f32 };
    let [height, climb] = [agent.height, agent.climb].map(|length| (length as f32 / CELL_HEIGHT).round() as u16);
    let mut solid = HeightfieldBuilder { aabb, cell_size, cell_height: CELL_HEIGHT }.build()?;
    for triangle in &level.triangles {
        let [a, b, c] = triangle.map(|corner| level.positions[corner as usize].as_vec3());
        let is_walkable = f64::from((b - a).cross(c - a).normalize_or_zero().y) >= agent.slope.to_radians().cos();
        let area = if is_walkable { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        solid.rasterize_triangle([a.into(), b.into(), c.into()], area, climb)?;
    }
    solid.filter_low_hanging_walkable_obstacles(climb);
    solid.filter_ledge_spans(height, climb);
    solid.filter_walkable_low_height_spans(height);
    let mut field = solid.into_compact(height, climb)?;
    field.erode_walkable_area((agent.radius as f32 / cell_size).round() as u16);
    field.build_distance_field();
    field.build_regions(0, 8, 400)?;
    let polygons = field.build_contours(1.3, 40, BuildContoursFlags::DEFAULT).into_polygon_mesh(6)?;
    Ok(DetailNavmesh::new(&polygons, &field, 6.0 * cell_size, CELL_HEIGHT)?.meshes.len())
}

fn compare(name: &str, level: &Level, agent: Agent) -> Outcome {
    let mesh = Mesh::from_triangles(&level.positions, &level.triangles)?;
    let build =
        || NavMesh::from_level(&mesh, &agent, Up::Y, &frostwork::Progress::default())?.polygons(&Default::default());
    let work = format!("{name}, radius {}: {} polygons", agent.radius, build()?.polygons.len());
    let us = with_threads(1, || best(3, build));
    let cell_size = agent.radius as f32 / 2.0;
    match std::panic::catch_unwind(|| recast(level, &agent, cell_size).map_err(|cause| cause.to_string())) {
        Ok(Ok(count)) => {
            faster(&work, us, &format!("rerecast, {count} polygons"), best(3, || recast(level, &agent, cell_size)))
        }
        Ok(Err(cause)) => alone(&format!("{work} (rerecast fails: {cause})"), us),
        Err(_) => alone(&format!("{work} (rerecast panics)"), us),
    }
    faster("The same, on every core", best(3, build), "1 thread", us);
    Ok(())
}

pub fn run(inputs: &Inputs) -> Outcome {
    for path in &inputs.levels {
        let mut level = Level::default();
        for model in tobj::load_obj(path, &tobj::LoadOptions { triangulate: true, ..Default::default() })?.0 {
            let first = level.positions.len() as u32;
            level.positions.extend(model.mesh.positions.chunks(3).map(DVec3::from_slice));
            level
                .triangles
                .extend(model.mesh.indices.as_chunks().0.iter().map(|face| face.map(|corner| first + corner)));
        }
        for radius in [0.6, 0.3] {
            compare(&path.file_name().unwrap_or_default().to_string_lossy(), &level, Agent::new(radius, 2.0))?;
        }
    }
    for side in [50, 500] {
        compare(&format!("A town {side} m square"), &town(side), Agent::default())?;
    }
    let [small, large] = [3000, 30_000].map(|count| {
        let corner = |index: u32| 50.0 * DVec2::from_angle(f64::from(index) / f64::from(count) * std::f64::consts::TAU);
        let outline: Vec<DVec2> = (0..count).map(corner).collect();
        best(3, || FloorPlan::new(vec![Region::new(&outline, &[])?], Agent::new(0.3, 2.0)).navmesh())
    });
    longer("A round floor of 30,000 corners", large, "3,000 corners", small);
    Ok(())
}
