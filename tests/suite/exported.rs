//! Grows a project through the command line, and reads the PLY that it gives.

use crate::cli::json;
use frostwork::glam::{DVec3, dvec3};
use std::collections::HashMap;
use std::fs;
use std::path::Path;

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: DVec3,
    pub birth: f64,
    pub width: f64,
    pub branch: usize,
    pub is_stem: bool,
    pub death: Option<f64>,
    pub form: u8,
    /// In a scene.
    pub object: Option<usize>,
}

pub struct Exported {
    pub points: Vec<Point>,
    /// Each is a parent and its child.
    pub edges: Vec<[usize; 2]>,
    pub step: f64,
    pub hash: String,
}

/// The bytes of a vertex that come before the line of the header that has these words.
pub fn offset_of(header: &str, words: &str) -> Option<usize> {
    let mut offset = 0;
    for line in header.lines().skip_while(|line| !line.starts_with("element vertex")) {
        if line.starts_with(words) || line.ends_with(&format!(" {words}")) {
            return Some(offset);
        }
        offset += match line.split(' ').nth(1) {
            Some("uchar") => 1,
            Some("ushort") => 2,
            Some("float" | "int" | "uint") => 4,
            _ => 0,
        };
    }
    None
}

/// Writes `project` as `shot.frost`, after its `format` line.
pub fn grown(folder: &Path, project: &str, flags: &str) -> Exported {
    fs::write(folder.join("shot.frost"), format!("format = 2\n{project}")).unwrap();
    exported(folder, &format!("shot.frost {flags}"))
}

pub fn exported(folder: &Path, arguments: &str) -> Exported {
    let summary = json(folder, &format!("grow {arguments} -o out.ply --json"));
    let bytes = fs::read(folder.join("out.ply")).unwrap();
    let (header, body) = bytes.split_at(bytes.windows(11).position(|window| window == b"end_header\n").unwrap() + 11);
    let header = std::str::from_utf8(header).unwrap();
    assert!(header.contains("property float x"));
    let has_deaths = header.contains("property uchar level\nproperty float death\n");
    let count: usize = header.lines().find_map(|line| line.strip_prefix("element vertex ")).unwrap().parse().unwrap();
    let row_length = offset_of(header, "element edge").unwrap();
    let [form, object] = ["form", "object"].map(|name| offset_of(header, name));
    let (vertices, edges) = body.split_at(count * row_length);
    let word = |row: &[u8], at: usize| u32::from_le_bytes(row[at..at + 4].try_into().unwrap());
    let number = |row: &[u8], at: usize| f64::from(f32::from_bits(word(row, at)));
    let point = |row: &[u8]| Point {
        at: dvec3(number(row, 0), number(row, 4), number(row, 8)),
        birth: number(row, 24),
        width: number(row, 28),
        branch: word(row, 32) as usize,
        is_stem: row[36] == 0,
        death: has_deaths.then(|| number(row, 37)),
        form: row[form.unwrap()],
        object: object.map(|at| row[at].into()),
    };
    Exported {
        points: vertices.chunks(row_length).map(point).collect(),
        edges: edges.chunks(8).map(|row| [word(row, 0) as usize, word(row, 4) as usize]).collect(),
        step: summary.get("step").unwrap_or(&summary["objects"][0]["step"]).as_f64().unwrap(),
        hash: summary["hash"].as_str().unwrap().into(),
    }
}

impl Exported {
    pub fn stems(&self) -> Vec<DVec3> {
        self.points.iter().filter(|point| point.is_stem).map(|point| point.at).collect()
    }

    pub fn count(&self, is_within: impl Fn(DVec3) -> bool) -> usize {
        self.points.iter().filter(|point| is_within(point.at)).count()
    }

    pub fn mean(&self, is_within: impl Fn(DVec3) -> bool, of: impl Fn(&Point) -> f64) -> f64 {
        let values: Vec<f64> = self.points.iter().filter(|point| is_within(point.at)).map(of).collect();
        assert!(values.len() > 20);
        values.iter().sum::<f64>() / values.len() as f64
    }

    /// The most steps of any stem that starts within a region.
    pub fn longest_stem(&self, is_within: impl Fn(DVec3) -> bool) -> usize {
        let mut stems: HashMap<usize, (DVec3, usize)> = HashMap::new();
        for point in self.points.iter().filter(|point| point.is_stem) {
            stems.entry(point.branch).or_insert((point.at, 0)).1 += 1;
        }
        stems.values().filter(|stem| is_within(stem.0)).map(|stem| stem.1).max().unwrap()
    }

    /// Spearman's rank correlation between two numbers of each point.
    pub fn correlation(&self, first: impl Fn(&Point) -> f64, second: impl Fn(&Point) -> f64) -> f64 {
        let first = ranks(self.points.iter().map(first).collect());
        let second = ranks(self.points.iter().map(second).collect());
        let count = first.len() as f64;
        let squares: f64 = first.iter().zip(second).map(|(a, b)| (a - b).powi(2)).sum();
        1.0 - 6.0 * squares / (count * (count * count - 1.0))
    }

    pub fn assert_parents_come_first(&self) {
        for &[parent, child] in &self.edges {
            assert!(parent < child && self.points[parent].birth <= self.points[child].birth);
        }
    }
}

fn ranks(values: Vec<f64>) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let mut ranks = vec![0.0; values.len()];
    for (rank, index) in order.into_iter().enumerate() {
        ranks[index] = rank as f64;
    }
    ranks
}

/// The share of `places` that have one of `others` within `reach`, by brute force.
pub fn share_near(places: &[DVec3], others: &[DVec3], reach: f64) -> f64 {
    assert!(!places.is_empty());
    let is_near = |place: &&DVec3| others.iter().any(|other| other.distance_squared(**place) < reach * reach);
    places.iter().filter(is_near).count() as f64 / places.len() as f64
}
