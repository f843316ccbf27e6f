//! What the benchmarks work on. Other people's files come as arguments; without them, the project's own are used.

use frostwork::Mesh;
use frostwork::glam::Vec3;
use std::collections::HashMap;
use std::path::PathBuf;

pub struct Inputs {
    pub mesh_path: PathBuf,
    pub mesh: Triangles,
    pub paths: Option<PathBuf>,
    pub levels: Vec<PathBuf>,
    pub rooms: PathBuf,
    /// A Python that has `bpy`, and the model and the sky to race Cycles on.
    pub cycles: Option<[PathBuf; 3]>,
}

impl Inputs {
    pub fn new(args: &[String]) -> Result<Self, tobj::LoadError> {
        let given = |flag: &str| args.windows(2).find(|pair| pair[0] == flag).map(|pair| PathBuf::from(&pair[1]));
        let mesh_path = given("--mesh").unwrap_or("assets/vase.obj".into());
        let mut mesh = Triangles::default();
        for model in tobj::load_obj(&mesh_path, &tobj::LoadOptions { triangulate: true, ..Default::default() })?.0 {
            let first = mesh.positions.len() as u32;
            mesh.positions.extend(
                model
                    .mesh
                    .positions
                    .as_chunks()
                    .0
                    .iter()
                    .map(|point: &[f64; 3]| Vec3::from(point.map(|part| part as f32))),
            );
            mesh.triangles.extend(
                model.mesh.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|corner| first + corner)),
            );
        }
        let levels = args.windows(2).filter(|pair| pair[0] == "--level").map(|pair| PathBuf::from(&pair[1])).collect();
        Ok(Self {
            mesh_path,
            mesh,
            levels,
            paths: given("--paths"),
            cycles: given("--blender").zip(given("--model")).zip(given("--sky")).map(|((a, b), c)| [a, b, c]),
            rooms: given("--rooms").unwrap_or("assets/rooms".into()),
        })
    }
}

#[derive(Clone, Default)]
pub struct Triangles {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Triangles {
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|corner| self.positions[corner as usize])
    }

    pub fn repaired(&self) -> frostwork::Result<Mesh> {
        Mesh::from_triangles(
            &self.positions.iter().map(|position| position.as_dvec3()).collect::<Vec<_>>(),
            &self.triangles,
        )
    }

    /// The same surface, split in four until it has about a million triangles.
    pub fn dense(&self) -> Self {
        if self.triangles.len() >= 500_000 {
            return self.clone();
        }
        self.split().dense()
    }

    /// The same surface, with each triangle split in four.
    pub fn split(&self) -> Self {
        let (mut positions, mut middles) = (self.positions.clone(), HashMap::new());
        let mut middle = |a: u32, b: u32| {
            *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                positions.push(positions[a as usize].midpoint(positions[b as usize]));
                positions.len() as u32 - 1
            })
        };
        let split = |&[a, b, c]: &[u32; 3]| {
            let [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        let triangles = self.triangles.iter().flat_map(split).collect();
        Self { positions, triangles }
    }
}

/// A seeded xorshift generator.
pub struct Dice(pub u64);

impl Dice {
    /// A point of the cube from -1 to 1.
    pub fn point(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| {
            self.0 ^= self.0 << 13;
            self.0 ^= self.0 >> 7;
            self.0 ^= self.0 << 17;
            (self.0.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 40) as f32 / (1 << 23) as f32 - 1.0
        }))
    }
}
