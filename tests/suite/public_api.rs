//! Names every released public path, with its type. It only has to compile: a line that stops compiling is a program
//! of someone's that stops compiling. Lines are added for each release, and never changed.

#![allow(dead_code, clippy::type_complexity, clippy::unneeded_wildcard_pattern, reason = "this is a list of types")]

use frostwork::geometry::planar::{
    Capture, Contact, Convex, Gjk, Lasso, Meeting, Region, Ring, Sat, Shadow, Side, Stance, Track, aabb_collides,
    left_right_collides, meet, point_in_rect_collides, side,
};
use frostwork::geometry::{
    Aabb, AxisOverlap, BoxContact, Circle, CircleHit, DAabb, DRay, Faces, Obb, Ray, RayMethod, Span, TriangleHit,
    centroid, segment_distance,
};
use frostwork::glam::{DQuat, DVec2, DVec3, Vec2, Vec3};
use frostwork::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Path, Search, Validation, Voxels};
use frostwork::placement::{Container, Layout, Method, Options, Placed, Role, Room, Stats, Surroundings, Unplaced};
use frostwork::spatial::{DynamicBvh, Handle, MeshHit, Octree, TriangleBvh};
use frostwork::{
    Error, ExportOptions, Frost, Maps, Mesh, MeshInfo, Model, Point, Preset, Progress, Result, Settings, Sides, Start,
    SurfaceHit,
};
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::str::FromStr;

macro_rules! implements {
    ($type:ty: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        check::<$type>();
    }};
}

fn crate_root() {
    let _ = |this: Error| {
        matches!(
            this,
            Error::Read { path: _, source: _, .. }
                | Error::Malformed { path: _, line: _, cause: _, .. }
                | Error::Write { path: _, source: _, .. }
                | Error::Invalid(_)
                | Error::Unavailable(_)
                | Error::Cancelled
        )
    };
    implements!(Error: Debug + Send + Sync);

    let _ = |this: Model| matches!(this, Model::Vase | Model::Goblet | Model::Pane);
    let _: Model = Model::Bottle;
    let _: &'static [Model] = Model::ALL;
    let _: fn(Model) -> &'static str = Model::name;
    implements!(Model: Clone + Copy + Debug + Default + PartialEq + Eq + FromStr + Send + Sync);

    let _ =
        |this: Preset| matches!(this, Preset::Fern | Preset::Feather | Preset::Stars | Preset::Classic | Preset::Hoar);
    let _: [Preset; 4] = [Preset::Plumes, Preset::Flurry, Preset::Blades, Preset::Rime];
    let _: &'static [Preset] = Preset::ALL;
    let _: fn(Preset) -> &'static str = Preset::name;
    implements!(Preset: Clone + Copy + Debug + Default + PartialEq + Eq + FromStr + Send + Sync);

    let _ = |this: Sides| matches!(this, Sides::Front | Sides::Back | Sides::Both);
    let _: &'static [Sides] = Sides::ALL;
    let _: fn(Sides) -> &'static str = Sides::name;
    implements!(Sides: Clone + Copy + Debug + PartialEq + Eq + FromStr + Send + Sync);

    let _ = |this: Start| matches!(this, Start::Scattered | Start::Borders | Start::Ridges | Start::Bottom);
    let _: &'static [Start] = Start::ALL;
    let _: fn(Start) -> &'static str = Start::name;
    implements!(Start: Clone + Copy + Debug + PartialEq + Eq + FromStr + Send + Sync);
    #[cfg(feature = "app")]
    let _: fn() -> std::process::ExitCode = frostwork::run_program;

    let _: fn(ExportOptions) -> bool = |this| this.z_up;
    let _: fn(ExportOptions) -> f32 = |this| this.meters_per_unit;
    implements!(ExportOptions: Clone + Debug + Default + PartialEq + Send + Sync);

    let _: fn(&Frost, u32) -> Result<Maps> = Frost::bake;
    let _: fn(&Frost, u32, &Progress) -> Result<Maps> = Frost::bake_with;
    let _: fn(&Frost, &'static str) -> Result<()> = Frost::save;
    let _: fn(&Frost, &'static str, &ExportOptions, &Progress) -> Result<()> = Frost::save_with;
    let _: fn(&Mesh, &Settings) -> Result<Frost> = Frost::grow;
    let _: fn(&Mesh, &Settings, &Progress) -> Result<Frost> = Frost::grow_with;
    let _: fn(Frost, f32) -> Frost = Frost::until;
    let _: fn(&Frost) -> Option<Point> = |this| Frost::points(this).next();
    let _: fn(&Frost) -> usize = Frost::segment_count;
    let _: fn(&Frost) -> usize = Frost::branch_count;
    let _: fn(&Frost) -> usize = Frost::nucleus_count;
    let _: fn(&Frost) -> f64 = Frost::step;
    let _: fn(&Frost) -> u64 = Frost::hash;
    implements!(Frost: Clone + Debug + Send + Sync);

    let _: fn(&Maps, &'static str) -> Result<()> = Maps::save;
    let _: fn(&Maps, &'static str, &Progress) -> Result<()> = Maps::save_with;
    let _: fn(&Maps) -> &[String] = Maps::warnings;
    implements!(Maps: Clone + Debug + Send + Sync);

    let _: fn(Model) -> Mesh = Mesh::embedded;
    let _: fn(&Mesh, &DRay) -> Option<SurfaceHit> = Mesh::cast;
    let _: fn(&Mesh, DVec3) -> bool = Mesh::contains;
    let _: fn(&'static str) -> Result<Mesh> = Mesh::load;
    let _: fn(&'static str, &Progress) -> Result<Mesh> = Mesh::load_with;
    let _: fn(&[DVec3], &[[u32; 3]]) -> Result<Mesh> = Mesh::from_triangles;
    let _: fn(&Mesh) -> &MeshInfo = Mesh::info;
    implements!(Mesh: Clone + Debug + Send + Sync);

    let _: fn(MeshInfo) -> usize = |this| this.triangles;
    let _: fn(MeshInfo) -> f64 = |this| this.area;
    let _: fn(MeshInfo) -> DAabb = |this| this.bounds;
    let _: fn(MeshInfo) -> usize = |this| this.parts;
    let _: fn(MeshInfo) -> bool = |this| this.has_uvs;
    let _: fn(MeshInfo) -> Vec<String> = |this| this.warnings;
    let _: fn(MeshInfo) -> [Vec<String>; 3] = |this| [this.materials, this.objects, this.animations];
    implements!(MeshInfo: Clone + Debug + Send + Sync);

    let _: fn(Point) -> DVec3 = |this| this.position;
    let _: fn(Point) -> Vec3 = |this| this.normal;
    let _: fn(Point) -> Option<usize> = |this| this.parent;
    let _: fn(Point) -> f32 = |this| this.birth;
    let _: fn(Point) -> f32 = |this| this.width;
    let _: fn(Point) -> u32 = |this| this.branch;
    let _: fn(Point) -> u8 = |this| this.level;
    implements!(Point: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(&Progress) = Progress::cancel;
    let _: fn(&Progress) -> f32 = Progress::fraction;
    let _: fn(&Progress) -> &'static str = Progress::stage;
    implements!(Progress: Clone + Debug + Default + Send + Sync);

    let _: fn(Settings) -> u32 = |this| this.segments;
    let _: fn(Settings) -> f32 = |this| this.coverage;
    let _: fn(Settings) -> f32 = |this| this.frond_size;
    let _: fn(Settings) -> f32 = |this| this.curl;
    let _: fn(Settings) -> u32 = |this| this.seed;
    let _: fn(Settings) -> Start = |this| this.start;
    let _: fn(Settings) -> u32 = |this| this.nuclei;
    let _: fn(Settings) -> bool = |this| this.fill_gaps;
    let _: fn(Settings) -> f32 = |this| this.awake;
    let _: fn(Settings) -> f32 = |this| this.wake_radius;
    let _: fn(Settings) -> u32 = |this| this.arms;
    let _: fn(Settings) -> f32 = |this| this.missing_arms;
    let _: fn(Settings) -> Sides = |this| this.sides;
    let _: fn(Settings) -> f32 = |this| this.angle;
    let _: fn(Settings) -> f32 = |this| this.gap;
    let _: fn(Settings) -> u32 = |this| this.levels;
    let _: fn(Settings) -> f32 = |this| this.spread;
    let _: fn(Settings) -> f32 = |this| this.sweep;
    let _: fn(Settings) -> f32 = |this| this.forks;
    let _: fn(Settings) -> bool = |this| this.mirrored;
    let _: fn(Settings) -> f32 = |this| this.irregularity;
    let _: fn(Settings) -> f32 = |this| this.branch_speed;
    let _: fn(Settings) -> f32 = |this| this.slowing;
    let _: fn(Settings) -> f32 = |this| this.stop_radius;
    let _: fn(Settings) -> f32 = |this| this.moat;
    let _: fn(Settings) -> f32 = |this| this.wind_x;
    let _: fn(Settings) -> f32 = |this| this.wind_y;
    let _: fn(Settings) -> f32 = |this| this.wind_z;
    let _: fn(Settings) -> f32 = |this| this.hoar;
    let _: fn(Settings) -> f32 = |this| this.hoar_length;
    let _: fn(Settings) -> f32 = |this| this.drift;
    let _: fn(Settings) -> bool = |this| this.settle_step;
    let _: fn(Settings) -> frostwork::Advance = |this| this.advance;
    let _: fn(Settings) -> bool = |this| this.outside_only;
    let _: [frostwork::Advance; 2] = [frostwork::Advance::Free, frostwork::Advance::Front];
    let _: &'static [frostwork::Advance] = frostwork::Advance::ALL;
    let _: fn(frostwork::Advance) -> &'static str = frostwork::Advance::name;
    implements!(frostwork::Advance: Clone + Copy + Debug + PartialEq + Eq + FromStr + Send + Sync);
    let _: fn(Preset) -> Settings = Settings::preset;
    let _: fn(&mut Settings, &str, &str) -> Result<()> = Settings::set;
    implements!(Settings: Clone + Debug + Default + PartialEq + Send + Sync);

    let _: fn(SurfaceHit) -> f64 = |this| this.t;
    let _: fn(SurfaceHit) -> [DVec3; 3] = |this| this.corners;
    let _: fn(SurfaceHit) -> DVec3 = |this| this.weights;
    let _: fn(SurfaceHit) -> DVec3 = |this| this.normal;
    let _: fn(SurfaceHit) -> bool = |this| this.front;
    implements!(SurfaceHit: Clone + Copy + Debug + PartialEq + Send + Sync);
}

fn geometry() {
    let _ = |this: Faces| matches!(this, Faces::Both | Faces::Front);
    implements!(Faces: Clone + Copy + Debug + Default + PartialEq + Eq + Send + Sync);

    let _ = |this: RayMethod| matches!(this, RayMethod::Watertight | RayMethod::MollerTrumbore);
    let _: &'static [RayMethod] = RayMethod::ALL;
    let _: fn(RayMethod) -> &'static str = RayMethod::name;
    implements!(RayMethod: Clone + Copy + Debug + Default + PartialEq + Eq + FromStr + Send + Sync);
    let _: fn([DVec3; 3]) -> DVec3 = centroid;
    let _: fn([DVec3; 2], [DVec3; 2]) -> f64 = segment_distance;

    let _: fn(Aabb) -> Vec3 = |this| this.min;
    let _: fn(Aabb) -> Vec3 = |this| this.max;
    let _: Aabb = Aabb::EMPTY;
    let _: fn(Vec<Vec3>) -> Aabb = Aabb::of;
    let _: fn(Aabb, Aabb) -> Aabb = Aabb::union;
    let _: fn(Aabb, f32) -> Aabb = Aabb::grown;
    let _: fn(Aabb) -> Vec3 = Aabb::center;
    let _: fn(Aabb) -> Vec3 = Aabb::size;
    let _: fn(Aabb, Vec3) -> bool = Aabb::contains;
    let _: fn(Aabb, Aabb) -> bool = Aabb::meets;
    let _: fn(Aabb) -> [Vec3; 8] = Aabb::corners;
    implements!(Aabb: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(AxisOverlap) -> DVec3 = |this| this.axis;
    let _: fn(AxisOverlap) -> f64 = |this| this.overlap;
    implements!(AxisOverlap: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(BoxContact) -> f64 = |this| this.depth;
    let _: fn(BoxContact) -> DVec3 = |this| this.mtv;
    let _: fn(BoxContact) -> DVec3 = |this| this.point;
    implements!(BoxContact: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Circle) -> Vec3 = |this| this.center;
    let _: fn(Circle) -> f32 = |this| this.radius;
    let _: fn(Circle) -> Vec3 = |this| this.axis_x;
    let _: fn(Circle) -> Vec3 = |this| this.axis_y;
    let _: fn(&Circle, [Vec3; 3]) -> Option<CircleHit> = |this, a1| Circle::hits(this, a1).next();
    let _: fn(&Circle, f32) -> Vec3 = Circle::at;
    implements!(Circle: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(CircleHit) -> Vec3 = |this| this.point;
    let _: fn(CircleHit) -> Vec2 = |this| this.direction;
    let _: fn(CircleHit) -> bool = |this| this.front;
    let _: fn(&CircleHit) -> f32 = CircleHit::angle;
    implements!(CircleHit: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(DAabb) -> DVec3 = |this| this.min;
    let _: fn(DAabb) -> DVec3 = |this| this.max;
    let _: DAabb = DAabb::EMPTY;
    let _: fn(Vec<DVec3>) -> DAabb = DAabb::of;
    let _: fn(DAabb, DAabb) -> DAabb = DAabb::union;
    let _: fn(DAabb, f64) -> DAabb = DAabb::grown;
    let _: fn(DAabb) -> DVec3 = DAabb::center;
    let _: fn(DAabb) -> DVec3 = DAabb::size;
    let _: fn(DAabb, DVec3) -> bool = DAabb::contains;
    let _: fn(DAabb, DAabb) -> bool = DAabb::meets;
    let _: fn(DAabb) -> [DVec3; 8] = DAabb::corners;
    implements!(DAabb: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(DVec3, DVec3) -> Result<DRay> = DRay::new;
    let _: fn(&DRay) -> DVec3 = DRay::origin;
    let _: fn(&DRay) -> DVec3 = DRay::direction;
    let _: fn(&DRay, f64) -> DVec3 = DRay::at;
    let _: fn(&DRay, DAabb) -> [Span<f64>; 3] = DRay::slabs;
    let _: fn(&DRay, DAabb) -> Option<Span<f64>> = DRay::hit_box;
    let _: fn(&DRay, [DVec3; 3], RayMethod, Faces) -> Option<TriangleHit<f64>> = DRay::hit_triangle;
    let _: fn(&DRay, [DVec3; 3]) -> bool = DRay::crosses_triangle;
    let _: fn(&DRay, &[DVec3], Faces) -> Option<f64> = DRay::hit_polygon;
    implements!(DRay: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(DVec3, DVec3, DQuat) -> Result<Obb> = Obb::new;
    let _: fn(&Obb) -> DVec3 = Obb::center;
    let _: fn(&Obb) -> DVec3 = Obb::half;
    let _: fn(&Obb) -> DQuat = Obb::rotation;
    let _: fn(&Obb) -> [DVec3; 8] = Obb::corners;
    let _: fn(&Obb) -> DAabb = Obb::bounds;
    let _: fn(&Obb, DVec3) -> bool = Obb::contains;
    let _: fn(&Obb, &DRay) -> Option<Span<f64>> = Obb::hit;
    let _: fn(&Obb, DVec3) -> f64 = Obb::reach;
    let _: fn(&Obb, &Obb) -> [Option<AxisOverlap>; 15] = Obb::axis_overlaps;
    let _: fn(&Obb, &Obb) -> bool = Obb::overlaps;
    let _: fn(&Obb, &Obb) -> Option<BoxContact> = Obb::contact;
    implements!(Obb: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Vec3, Vec3) -> Result<Ray> = Ray::new;
    let _: fn(&Ray) -> Vec3 = Ray::origin;
    let _: fn(&Ray) -> Vec3 = Ray::direction;
    let _: fn(&Ray, f32) -> Vec3 = Ray::at;
    let _: fn(&Ray, Aabb) -> [Span<f32>; 3] = Ray::slabs;
    let _: fn(&Ray, Aabb) -> Option<Span<f32>> = Ray::hit_box;
    let _: fn(&Ray, [Vec3; 3], RayMethod, Faces) -> Option<TriangleHit<f32>> = Ray::hit_triangle;
    let _: fn(&Ray, [Vec3; 3]) -> bool = Ray::crosses_triangle;
    implements!(Ray: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Span<f64>) -> f64 = |this| this.near;
    let _: fn(Span<f64>) -> f64 = |this| this.far;
    implements!(Span<f64>: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(TriangleHit<f64>) -> f64 = |this| this.t;
    let _: fn(TriangleHit<f64>) -> [f64; 3] = |this| this.weights;
    let _: fn(TriangleHit<f64>) -> bool = |this| this.front;
    implements!(TriangleHit<f64>: Clone + Copy + Debug + PartialEq + Send + Sync);
}

fn geometry_planar() {
    let _ = |this: Capture| matches!(this, Capture::Missed | Capture::Touched | Capture::Enclosed);
    implements!(Capture: Clone + Copy + Debug + PartialEq + Eq + Send + Sync);

    let _ = |this: Meeting| matches!(this, Meeting::Apart | Meeting::Point(_) | Meeting::Overlap(_));
    implements!(Meeting: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _ = |this: Side| matches!(this, Side::Left | Side::On | Side::Right);
    implements!(Side: Clone + Copy + Debug + PartialEq + Eq + Send + Sync);
    let _: fn(&Convex, &Convex) -> Result<bool> = aabb_collides;
    let _: fn(&Convex, &Convex) -> Result<bool> = left_right_collides;
    let _: fn([DVec2; 2], [DVec2; 2]) -> Meeting = meet;
    let _: fn(&Convex, &Convex) -> Result<bool> = point_in_rect_collides;
    let _: fn(DVec2, DVec2, DVec2) -> Side = side;

    let _: fn(Contact) -> f64 = |this| this.depth;
    let _: fn(Contact) -> DVec2 = |this| this.mtv;
    implements!(Contact: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(&[DVec2]) -> Result<Convex> = Convex::polygon;
    let _: fn(DVec2, f64) -> Result<Convex> = Convex::circle;
    let _: fn(&Convex) -> &[DVec2] = Convex::corners;
    let _: fn(&Convex) -> f64 = Convex::radius;
    let _: fn(&Convex) -> f64 = Convex::area;
    let _: fn(&Convex, DVec2) -> bool = Convex::contains;
    let _: fn(&Convex, DVec2) -> f64 = Convex::distance;
    let _: fn(&Convex, &Convex) -> Option<Contact> = Convex::contact;
    implements!(Convex: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Gjk) -> Vec<Vec<DVec2>> = |this| this.simplices;
    let _: fn(Gjk) -> Vec<DVec2> = |this| this.expansions;
    let _: fn(Gjk) -> f64 = |this| this.gap;
    let _: fn(Gjk) -> Option<Contact> = |this| this.contact;
    let _: fn(&Convex, &Convex) -> Gjk = Gjk::new;
    implements!(Gjk: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(&[DVec2]) -> Result<Lasso> = Lasso::new;
    let _: fn(&Lasso) -> bool = Lasso::is_closed;
    let _: fn(&Lasso) -> &[Vec<DVec2>] = Lasso::loops;
    let _: fn(&Lasso, DVec2) -> bool = Lasso::encloses;
    let _: fn(&Lasso, &Convex) -> Capture = Lasso::capture;
    implements!(Lasso: Clone + Debug + Send + Sync);

    let _: fn(&[DVec2], &[Vec<DVec2>]) -> Result<Region> = Region::new;
    let _: fn(&Region) -> &[DVec2] = Region::outline;
    let _: fn(&Region) -> &[Vec<DVec2>] = Region::holes;
    let _: fn(&Region) -> f64 = Region::area;
    let _: fn(&Region, DVec2) -> bool = Region::contains;
    let _: fn(&Region, &Convex) -> bool = Region::holds;
    let _: fn(&Region, &Convex) -> f64 = Region::distance;
    implements!(Region: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Ring) -> DVec2 = |this| this.center;
    let _: fn(Ring) -> f64 = |this| this.inner;
    let _: fn(Ring) -> f64 = |this| this.outer;
    let _: fn(&Ring, &Convex) -> bool = Ring::holds;
    implements!(Ring: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Sat) -> Vec<Shadow> = |this| this.shadows;
    let _: fn(Sat) -> usize = |this| this.least;
    let _: fn(Sat) -> Option<Contact> = |this| this.contact;
    let _: fn(&Convex, &Convex) -> Sat = Sat::new;
    implements!(Sat: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Shadow) -> DVec2 = |this| this.axis;
    let _: fn(Shadow) -> [f64; 2] = |this| this.first;
    let _: fn(Shadow) -> [f64; 2] = |this| this.second;
    let _: fn(Shadow) -> f64 = |this| this.overlap;
    implements!(Shadow: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Stance) -> DVec2 = |this| this.ground;
    let _: fn(Stance) -> DVec2 = |this| this.center;
    let _: fn(Stance) -> DVec2 = |this| this.up;
    implements!(Stance: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(&[DVec2]) -> Result<Track> = Track::new;
    let _: fn(&Track) -> f64 = Track::length;
    let _: fn(&Track, f64, f64) -> Stance = Track::stance;
    implements!(Track: Clone + Debug + PartialEq + Send + Sync);
}

fn navmesh() {
    let _ = |this: Search| matches!(this, Search::Exact | Search::Funnel);
    let _: &'static [Search] = Search::ALL;
    let _: fn(Search) -> &'static str = Search::name;
    implements!(Search: Clone + Copy + Debug + Default + PartialEq + Eq + FromStr + Send + Sync);

    let _: fn(Agent) -> f64 = |this| this.radius;
    let _: fn(Agent) -> f64 = |this| this.height;
    let _: fn(Agent) -> f64 = |this| this.climb;
    let _: fn(Agent) -> f64 = |this| this.slope;
    let _: fn(f64, f64) -> Agent = Agent::new;
    implements!(Agent: Clone + Copy + Debug + Default + PartialEq + Send + Sync);

    let _: fn(FloorPlan) -> Vec<Region> = |this| this.zones;
    let _: fn(FloorPlan) -> Vec<Obstacle> = |this| this.obstacles;
    let _: fn(FloorPlan) -> Agent = |this| this.agent;
    let _: fn(Vec<Region>, Agent) -> FloorPlan = FloorPlan::new;
    let _: fn(&FloorPlan) -> Result<NavMesh> = FloorPlan::navmesh;
    let _: fn(&FloorPlan, &Obstacle, &[DVec2]) -> Result<Validation> = FloorPlan::validate;
    let _: fn(&FloorPlan, &Obstacle, &[DVec2]) -> Result<Option<DVec2>> = FloorPlan::nearest_valid;
    implements!(FloorPlan: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(&Mesh, &Agent, Voxels) -> Result<NavMesh> = NavMesh::from_level;
    let _: fn(&NavMesh) -> Option<[DVec3; 3]> = |this| NavMesh::triangles(this).next();
    let _: fn(&NavMesh) -> usize = NavMesh::island_count;
    let _: fn(&NavMesh, DVec3) -> bool = NavMesh::is_walkable;
    let _: fn(&NavMesh, DVec3) -> Option<DVec3> = NavMesh::nearest_walkable;
    let _: fn(&NavMesh, DVec3, DVec3) -> Option<Path> = NavMesh::path;
    let _: fn(&NavMesh, DVec3, DVec3, Search) -> Option<Path> = NavMesh::path_with;
    implements!(NavMesh: Clone + Debug + Send + Sync);

    let _: fn(Obstacle) -> Convex = |this| this.outline;
    let _: fn(Obstacle) -> f64 = |this| this.bottom;
    implements!(Obstacle: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Path) -> Vec<DVec3> = |this| this.points;
    let _: fn(Path) -> f64 = |this| this.length;
    implements!(Path: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Validation) -> bool = |this| this.is_valid;
    let _: fn(Validation) -> bool = |this| this.fits;
    let _: fn(Validation) -> bool = |this| this.blocks_path;
    implements!(Validation: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Voxels) -> f64 = |this| this.cell_size;
    let _: fn(Voxels) -> f64 = |this| this.cell_height;
    implements!(Voxels: Clone + Copy + Debug + Default + PartialEq + Send + Sync);
}

fn placement() {
    let _ = |this: Method| matches!(this, Method::TreeSearch | Method::Greedy(_));
    implements!(Method: Clone + Copy + Debug + Default + PartialEq + Eq + Send + Sync);

    let _ = |this: Role| {
        matches!(
            this,
            Role::FurnitureFloor
                | Role::DecorationSurface
                | Role::DecorationFloating
                | Role::DecorationHanging
                | Role::Lighting
                | Role::Other
        )
    };
    let _: &'static [Role] = Role::ALL;
    let _: fn(Role) -> &'static str = Role::name;
    let _: fn(Role, f64, f64) -> [f64; 2] = Role::band;
    let _: fn(Role, f64, f64, f64) -> Option<[f64; 2]> = Role::center_heights;
    implements!(Role: Clone + Copy + Debug + PartialEq + Eq + FromStr + Send + Sync);

    let _: fn(Region, f64, f64) -> Result<Container> = Container::room;
    let _: fn(&Mesh) -> Container = Container::mesh;
    let _: fn(&Container) -> DAabb = Container::bounds;
    let _: fn(&Container, &DRay) -> Option<f64> = Container::cast;
    let _: fn(&Container, DVec3, usize) -> Surroundings = Container::surroundings;
    let _: fn(&Container, DVec3) -> bool = Container::contains;
    let _: fn(&Container, &Obb) -> bool = Container::holds;
    implements!(Container: Clone + Debug + Send + Sync);

    let _: fn(Layout) -> Vec<Placed> = |this| this.objects;
    let _: fn(Layout) -> Vec<Unplaced> = |this| this.unplaced;
    let _: fn(Layout) -> Stats = |this| this.stats;
    let _: fn(&Layout) -> String = Layout::to_json;
    let _: fn(&Layout, &Room, &'static str) -> Result<()> = Layout::save;
    implements!(Layout: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Options) -> u64 = |this| this.seed;
    let _: fn(Options) -> Option<usize> = |this| this.iterations;
    let _: fn(Options) -> Method = |this| this.method;
    implements!(Options: Clone + Copy + Debug + Default + PartialEq + Eq + Send + Sync);

    let _: fn(Placed) -> String = |this| this.id;
    let _: fn(Placed) -> DVec3 = |this| this.position;
    let _: fn(Placed) -> f64 = |this| this.yaw;
    implements!(Placed: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(&'static str) -> Result<Room> = Room::load;
    let _: fn(&str) -> Result<Room> = Room::from_json;
    let _: fn(&Room) -> &[String] = Room::warnings;
    let _: fn(&Room, &Options) -> Result<Layout> = Room::place;
    let _: fn(&Room, &Options, &Progress) -> Result<Layout> = Room::place_with;
    implements!(Room: Clone + Debug + Send + Sync);

    let _: fn(Stats) -> usize = |this| this.total_objects;
    let _: fn(Stats) -> usize = |this| this.candidates;
    let _: fn(Stats) -> usize = |this| this.collisions_resolved;
    let _: fn(Stats) -> usize = |this| this.iterations;
    let _: fn(Stats) -> f64 = |this| this.score;
    let _: fn(Stats) -> f64 = |this| this.seconds;
    implements!(Stats: Clone + Copy + Debug + Default + PartialEq + Send + Sync);

    let _: fn(Surroundings) -> Option<f64> = |this| this.floor;
    let _: fn(Surroundings) -> Option<f64> = |this| this.ceiling;
    let _: fn(Surroundings) -> Vec<(DVec3, Option<f64>)> = |this| this.walls;
    implements!(Surroundings: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(Unplaced) -> String = |this| this.id;
    let _: fn(Unplaced) -> String = |this| this.reason;
    implements!(Unplaced: Clone + Debug + PartialEq + Send + Sync);
}

fn spatial() {
    let _: fn(&DynamicBvh<u32>, DAabb, fn(Handle, &u32) -> ControlFlow<u32>) -> ControlFlow<u32> = DynamicBvh::query;
    let _: fn(&DynamicBvh<u32>, fn([(Handle, &u32); 2])) = DynamicBvh::pairs;
    let _: fn(&DynamicBvh<u32>, usize) -> Vec<DAabb> = DynamicBvh::level;
    let _: fn(&DynamicBvh<u32>) -> usize = DynamicBvh::len;
    let _: fn(&DynamicBvh<u32>) -> bool = DynamicBvh::is_empty;
    let _: fn(&DynamicBvh<u32>) -> usize = DynamicBvh::depth;
    let _: fn(&mut DynamicBvh<u32>, DAabb, u32) -> Handle = DynamicBvh::insert;
    let _: fn(&mut DynamicBvh<u32>, Handle) -> Option<u32> = DynamicBvh::remove;
    let _: fn(&mut DynamicBvh<u32>, Handle, DAabb) -> Option<&mut u32> = DynamicBvh::update;
    let _: fn(&mut DynamicBvh<u32>, fn(&mut u32) -> DAabb) = DynamicBvh::update_all;
    let _: fn(&DynamicBvh<u32>, Handle) -> Option<&u32> = DynamicBvh::get;
    let _: fn(&DynamicBvh<u32>) -> Option<(Handle, &u32)> = |this| DynamicBvh::iter(this).next();
    let _: fn(&DynamicBvh<Obb>, &Obb) -> bool = DynamicBvh::can_place;
    implements!(DynamicBvh<u32>: Clone + Debug + Default + Send + Sync);

    implements!(Handle: Clone + Copy + Debug + PartialEq + Eq + Hash + Send + Sync);

    let _: fn(MeshHit) -> u32 = |this| this.triangle;
    let _: fn(MeshHit) -> f32 = |this| this.t;
    let _: fn(MeshHit) -> Vec3 = |this| this.weights;
    let _: fn(MeshHit) -> bool = |this| this.front;
    implements!(MeshHit: Clone + Copy + Debug + PartialEq + Send + Sync);

    let _: fn(Aabb, f32) -> Octree<u32> = Octree::new;
    let _: fn(&mut Octree<u32>) = Octree::clear;
    let _: fn(&mut Octree<u32>, Vec3, u32) = Octree::insert;
    let _: fn(&Octree<u32>, Vec3, f32, fn(Vec3, u32) -> ControlFlow<u32>) -> ControlFlow<u32> = Octree::within;
    implements!(Octree<u32>: Clone + Debug + Send + Sync);

    let _: fn(&TriangleBvh, &Ray) -> Option<MeshHit> = TriangleBvh::cast;
    let _: fn(&TriangleBvh, &Ray, RayMethod, Faces) -> Option<MeshHit> = TriangleBvh::cast_with;
    let _: fn(&TriangleBvh, &Ray) -> usize = TriangleBvh::crossings;
    let _: fn(&[Vec3], &[[u32; 3]]) -> Result<TriangleBvh> = TriangleBvh::new;
    let _: fn(&TriangleBvh) -> Aabb = TriangleBvh::bounds;
    let _: fn(&TriangleBvh, Aabb, fn(u32, [Vec3; 3]) -> ControlFlow<u32>) -> ControlFlow<u32> =
        TriangleBvh::overlapping;
    implements!(TriangleBvh: Clone + Debug + Send + Sync);
}

fn projects() {
    use frostwork::{Anchor, Controls, Format, Map, Mask, Needle, Project, Stroke};

    let _: fn(&'static str) -> Result<Project> = Project::new;
    let _: fn(&'static str) -> Result<Project> = Project::open;
    let _: fn(&Mesh) -> Project = Project::of_mesh;
    let _: fn(&Project, &'static str) -> Result<()> = Project::save;
    let _: fn(&Project) -> &Mesh = Project::mesh;
    let _: fn(&Project) -> &Settings = Project::settings;
    let _: fn(&mut Project) -> &mut Settings = Project::settings_mut;
    let _: fn(&mut Project, Preset) = Project::choose;
    let _: fn(&mut Project, &str, &str) -> Result<()> = Project::set;
    let _: fn(&mut Project, &Progress) = Project::report_to;
    let _: fn(&mut Project) -> Result<&Frost> = Project::grow;
    let _: fn(&Project) -> &[String] = Project::warnings;
    let _: fn(&Project) -> std::ops::RangeInclusive<u32> = Project::frames;
    let _: fn(&mut Project, u32) -> Result<Frost> = Project::frost_at;
    let _: fn(&Project) -> ExportOptions = Project::export_options;
    let _: fn(&mut Project, u32) -> Result<Maps> = Project::bake;
    let _: fn(&mut Project, &'static str, u32) -> Result<Vec<String>> = Project::save_bake;
    implements!(Project: Send + Sync);

    let _: [fn(DVec3) -> Stroke; 2] = [Stroke::nucleus, Stroke::melt];
    let _: [fn(&[DVec3]) -> Stroke; 2] = [Stroke::scratch, Stroke::guide];
    let _: [fn(&[DVec3], f64) -> Stroke; 3] = [Stroke::never, Stroke::slower, Stroke::faster];
    let _: fn(&mut Settings, Stroke) -> Result<()> = Settings::add_stroke;
    implements!(Stroke: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(&'static str) -> Result<Mask> = Mask::picture;
    let _: fn(&str) -> Result<Mask> = Mask::text;
    let _: fn(DVec3, DVec3) -> Mask = Mask::gradient;
    let _: fn(Mask, Controls) -> Mask = Mask::controlling;
    let _: fn(Mask) -> Mask = Mask::inverted;
    let _: fn(Mask, f32) -> Mask = Mask::softened;
    let _: fn(Mask, DVec3, DVec3, DVec3) -> Mask = Mask::projected;
    let _: fn(&mut Settings, Mask) -> Result<()> = Settings::add_mask;
    let _ = [Controls::Where, Controls::When, Controls::Size, Controls::Thickness, Controls::Melt];
    implements!(Mask: Clone + Debug + PartialEq + Send + Sync);

    let _: fn(&[DVec3], &[Vec2], &[[u32; 3]]) -> Result<Mesh> = Mesh::from_triangles_with_uvs;
    let _: fn(&Frost) -> Vec<Vec<Point>> = Frost::polylines;
    let _: fn(&Frost) -> Vec<Needle> = Frost::hoar;
    let _: fn(&Frost) -> Option<Anchor> = |this| Frost::anchors(this).next();
    let _: fn(Anchor) -> (u32, Vec3, Vec2) = |this| (this.triangle, this.weights, this.uv);
    let _: fn(Needle) -> (DVec3, DVec3, f32, f32, Anchor) =
        |this| (this.root, this.tip, this.width, this.birth, this.anchor);
    let _: fn(&Frost, Format, &ExportOptions, Vec<u8>) -> std::io::Result<()> = Frost::write;
    let _ = [Format::Ply, Format::Obj, Format::Usda, Format::Glb, Format::Svg];
    let _: fn(ExportOptions) -> [bool; 2] = |this| [this.anchors, this.with_model];

    let _: fn(&Maps) -> u32 = Maps::size;
    let _: fn(&Maps, Map) -> Option<Vec<f32>> = Maps::pixels;
    let _: fn(&Maps) -> &[Vec2] = Maps::uvs;
    let _: fn(Map) -> usize = Map::channels;
    let _ = [Map::Mask, Map::Haze, Map::Arrival, Map::Height, Map::NormalGl, Map::NormalDx, Map::Death];
    let _ = [Map::Thickness, Map::Ice, Map::Veil, Map::Beads];

    #[cfg(feature = "render")]
    {
        use frostwork::Renderer;
        let _: fn() -> Result<Renderer> = Renderer::new;
        let _: fn(&mut Renderer, &mut Project, u32) -> Result<Vec<[u8; 4]>> = Renderer::render;
    }
}

#[test]
fn solids_keep_their_signatures() {
    use frostwork::geometry::{Separation, Solid};
    let _: fn(DVec3, f64) -> Result<Solid> = Solid::sphere;
    let _: fn([DVec3; 2], f64) -> Result<Solid> = Solid::capsule;
    let _: fn(&[DVec3]) -> Result<Solid> = Solid::hull;
    let _: fn(&Solid) -> DAabb = Solid::bounds;
    let _: fn(&Solid, DVec3) -> Solid = Solid::moved;
    let _: fn(&Solid, &Solid) -> Separation = Solid::separation;
    let _: fn(&Solid, &Solid, DVec3) -> Option<f64> = Solid::time_of_impact;
    let _: fn(Separation) -> (bool, f64, f64, DVec3, [DVec3; 2]) =
        |this| (this.collides, this.distance, this.depth, this.mtv, this.closest);
    let _: fn(SurfaceHit) -> usize = |this| this.triangle;
    let _ = Role::Rug;
    implements!(Solid: Clone + Debug + Send + Sync);
}
