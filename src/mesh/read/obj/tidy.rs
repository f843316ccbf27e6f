//! Rewrites an OBJ as plain `v`, `vt` and `f` lines with valid absolute indices, and finds every fault while the
//! user's own line numbers are still known. Normals go past tobj, in the notes.

use crate::base::text::{Lines, counted, excerpt, words};
use crate::mesh::Soup;
use crate::mesh::host::{PackedNormal, pack_normal};
use crate::mesh::read::CUT_OFF;
use crate::mesh::read::encoding::spelt;
use crate::mesh::read::number::{Numbers, is_plain, uncommented, word};
use crate::{Error, Progress, Result};
use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Write;
use std::sync::mpsc::SyncSender;

const PIECE: usize = 1 << 18;
const NO_MATERIAL: u16 = u16::MAX;
/// Statements that are part of the format, but say nothing about the surface.
const IGNORED: &str = "vp vc o g s mg l p lod bevel c_interp d_interp maplib usemap shadow_obj trace_obj ctech stech";
const FREE_FORM: &str = "cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con";

/// What the tidied text leaves out.
#[derive(Default)]
pub(super) struct Notes {
    /// One for each face.
    pub owners: Vec<Owner>,
    /// By corner of each face: its vertex among the file's, from 0.
    pub corner_vertices: Vec<u32>,
    pub vertex_count: usize,
    pub objects: Vec<String>,
    pub materials: HashMap<Vec<u8>, u16>,
    pub libraries: Vec<Vec<u8>>,
    /// By corner of each face. It is short by any faces at the end that have none.
    pub corner_normals: Vec<PackedNormal>,
    pub short_faces: usize,
    pub warnings: Vec<String>,
    /// Tidying stopped, because a coloured vertex came after a plain one.
    pub late_colour: bool,
}

/// What a face belongs to, by its number among the `materials` and `objects`, or past their end for none.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub material: u16,
    pub object: u32,
}

/// The indices of a vertex, a UV and a normal, from 1. 0 is none.
type Corner = [u64; 3];

pub(super) struct Tidy {
    sender: SyncSender<Vec<u8>>,
    out: Vec<u8>,
    notes: Notes,
    numbers: Numbers,
    coloured: bool,
    vertices: u64,
    uvs: u64,
    normals: Vec<PackedNormal>,
    triangles: u64,
    owner: Owner,
    /// Whether there has been an `o`. Until there is, groups stand for objects.
    has_objects: bool,
    corners: Vec<Corner>,
    /// Faces that refer forward, held until every vertex is known: line, owner and corners.
    waiting: Vec<(usize, Owner, Vec<Corner>)>,
    free_form: bool,
    /// How many statements were not understood, and the first with its line.
    unknown: Option<(usize, usize, String)>,
}

impl Tidy {
    pub fn new(sender: SyncSender<Vec<u8>>, coloured: bool) -> Self {
        Self {
            sender,
            out: Vec::new(),
            notes: Notes::default(),
            numbers: Numbers::default(),
            coloured,
            vertices: 0,
            uvs: 0,
            normals: Vec::new(),
            triangles: 0,
            owner: Owner { material: NO_MATERIAL, object: u32::MAX },
            has_objects: false,
            corners: Vec::new(),
            waiting: Vec::new(),
            free_form: false,
            unknown: None,
        }
    }

    pub fn run(mut self, text: &[u8], progress: &Progress) -> Result<Notes> {
        let mut lines = Lines::new(text);
        while let Some((number, line)) = lines.next() {
            let line = line.trim_ascii_start();
            let (keyword, rest) =
                line.split_at(line.iter().position(|&byte| byte <= b' ' || byte == b'\\').unwrap_or(line.len()));
            let outcome = match keyword {
                [] | [b'#', ..] => Ok(()),
                // A name is taken whole: in Shift-JIS it may end in the byte of a backslash.
                b"usemtl" => {
                    let next = self.notes.materials.len().min(NO_MATERIAL.into()) as u16;
                    self.owner.material = *self.notes.materials.entry(rest.trim_ascii().to_vec()).or_insert(next);
                    Ok(())
                }
                b"mtllib" => {
                    self.notes.libraries.push(rest.trim_ascii().to_vec());
                    Ok(())
                }
                b"o" | b"g" => {
                    self.has_objects |= keyword == b"o";
                    if keyword == b"o" || !self.has_objects {
                        self.begin_object(rest.trim_ascii());
                    }
                    Ok(())
                }
                _ => {
                    let rest = unwrapped(rest, &mut lines);
                    let cut_off = lines.rest.is_empty() && !text.ends_with(b"\n") && !text.ends_with(b"\r");
                    self.statement(keyword, &rest, number, cut_off)
                        .map_err(|cause| if cut_off { format!("{cause}; {CUT_OFF}") } else { cause })
                }
            };
            outcome.map_err(|cause| Error::at_line(number, cause))?;
            if self.notes.late_colour {
                return Ok(self.notes);
            }
            if self.out.len() >= PIECE {
                self.flush();
                Soup::check_count(self.triangles.max(self.vertices / 3))?;
                progress.report(1.0 - lines.rest.len() as f32 / text.len() as f32)?;
            }
        }
        self.finish()
    }

    #[inline]
    fn statement(&mut self, keyword: &[u8], rest: &[u8], line: usize, last: bool) -> std::result::Result<(), String> {
        let among = |list: &str| list.split(' ').any(|known| known.as_bytes().eq_ignore_ascii_case(keyword));
        match keyword {
            b"v" | b"V" => return self.vertex(rest),
            b"vt" | b"VT" => self.uv(rest),
            b"vn" | b"VN" => self.normal(rest),
            b"f" | b"F" | b"fo" => return self.face(rest, line, last),
            _ if among(IGNORED) => {}
            _ if among(FREE_FORM) => self.free_form = true,
            _ => self.unknown.get_or_insert_with(|| (0, line, excerpt(keyword))).0 += 1,
        }
        Ok(())
    }

    fn vertex(&mut self, rest: &[u8]) -> std::result::Result<(), String> {
        self.vertices += 1;
        if self.copy_plain(b"v", rest, if self.coloured { 6 } else { 3 }) {
            return Ok(());
        }
        let numbers = self.numbers.read(rest, 3)?;
        let [x, y, z, extra @ ..] = &numbers[..] else {
            return Err(format!("a vertex needs three coordinates, and this one has {}", numbers.len()));
        };
        // One more number is a weight, which is ignored; three or four more are a colour.
        let colour = extra.first_chunk::<3>();
        if colour.is_some() && !self.coloured {
            self.coloured = true;
            self.notes.late_colour = self.vertices > 1;
        }
        let _ = match colour.unwrap_or(&[f64::NAN; 3]) {
            [red, green, blue] if self.coloured => writeln!(self.out, "v {x:e} {y:e} {z:e} {red:e} {green:e} {blue:e}"),
            _ => writeln!(self.out, "v {x:e} {y:e} {z:e}"),
        };
        Ok(())
    }

    fn uv(&mut self, rest: &[u8]) {
        if self.uvs == 0 {
            // The first UV stands for "none", where tobj would borrow a neighbour's.
            self.out.extend_from_slice(b"vt nan nan\n");
        }
        self.uvs += 1;
        if !self.copy_plain(b"vt", rest, 2) && !self.copy_plain(b"vt", rest, 3) {
            let numbers = self.numbers.read(rest, 2).unwrap_or_default();
            let _ = writeln!(
                self.out,
                "vt {:e} {:e}",
                numbers.first().unwrap_or(&f64::NAN),
                numbers.get(1).unwrap_or(&0.0)
            );
        }
    }

    /// One that cannot be read is worked out from the faces, as a missing one is.
    fn normal(&mut self, rest: &[u8]) {
        let mut numbers = words(rest).map(|text| word(text).unwrap_or(f64::NAN) as f32);
        self.normals.push(pack_normal([(); 3].map(|()| numbers.next().unwrap_or(f32::NAN)).into()));
    }

    /// Passes the statement on if it is exactly `count` plain numbers.
    #[inline]
    fn copy_plain(&mut self, keyword: &[u8], rest: &[u8], count: usize) -> bool {
        let (start, mut found) = (self.out.len(), 0);
        self.out.extend_from_slice(keyword);
        for word in words(rest) {
            found += if is_plain(word) { 1 } else { count + 1 };
            self.out.push(b' ');
            self.out.extend_from_slice(word);
        }
        self.out.push(b'\n');
        if found != count {
            self.out.truncate(start);
        }
        found == count
    }

    fn face(&mut self, rest: &[u8], line: usize, last: bool) -> std::result::Result<(), String> {
        self.corners.clear();
        for word in rest
            .split(|&byte| byte <= b' ' || matches!(byte, b',' | b';' | 0xa0 | 0xc2))
            .filter(|word| !word.is_empty())
        {
            let mut fields = word.split(|&byte| byte == b'/').map(index);
            let vertex = match fields.next().flatten() {
                None => return Err(format!("`{}` is not a vertex index", excerpt(word))),
                Some(0) => return Err("vertex index 0 is not valid: OBJ counts from 1, so add 1 to every index".into()),
                Some(given) => absolute(given, self.vertices).ok_or_else(|| out_of_range(given, self.vertices))?,
            };
            let mut next = |count: u64| fields.next().flatten().and_then(|given| absolute(given, count)).unwrap_or(0);
            self.corners.push([vertex, next(self.uvs), next(self.normals.len() as u64)]);
        }
        if self.corners.len() < 3 {
            self.notes.short_faces += 1;
            return if last { Err("the last face has fewer than three corners".into()) } else { Ok(()) };
        }
        self.triangles += self.corners.len() as u64 - 2;
        if self.corners.iter().any(|&[vertex, uv, _]| vertex > self.vertices || (uv > self.uvs && self.uvs > 0))
            || (self.uvs == 0 && self.corners[0][1] > 0)
        {
            self.waiting.push((line, self.owner, self.corners.clone()));
        } else {
            self.emit_face(self.owner);
        }
        Ok(())
    }

    fn begin_object(&mut self, name: &[u8]) {
        self.owner.object = if name.is_empty() { u32::MAX } else { self.notes.objects.len() as u32 };
        self.notes.objects.extend((!name.is_empty()).then(|| spelt(name, &mut self.notes.warnings).into()));
    }

    fn emit_face(&mut self, owner: Owner) {
        let mut digits = itoa::Buffer::new();
        self.notes.owners.push(owner);
        self.out.push(b'f');
        for &[vertex, uv, normal] in &self.corners {
            if let Some(&normal) = self.normals.get((normal as usize).wrapping_sub(1)) {
                self.notes.corner_normals.resize(self.notes.corner_vertices.len(), [0; 3]);
                self.notes.corner_normals.push(normal);
            }
            self.notes.corner_vertices.push(vertex as u32 - 1);
            self.out.push(b' ');
            self.out.extend_from_slice(digits.format(vertex).as_bytes());
            // Before the first `vt`, a face without UVs is given tobj's fallback, which is that same "none".
            if self.uvs > 0 {
                self.out.push(b'/');
                self.out.extend_from_slice(digits.format(if uv <= self.uvs { uv + 1 } else { 1 }).as_bytes());
            }
        }
        self.out.push(b'\n');
    }

    fn flush(&mut self) {
        // tobj keeps a hundred bytes a face and a map of vertices until a group ends. Small groups stay in the cache.
        self.out.extend_from_slice(b"g\n");
        // If tobj has stopped, its own error is the one reported.
        let _ = self.sender.send(std::mem::replace(&mut self.out, Vec::with_capacity(PIECE + 256)));
    }

    fn finish(mut self) -> Result<Notes> {
        Soup::check_count(self.triangles)?;
        for (line, owner, corners) in std::mem::take(&mut self.waiting) {
            if let Some(&[vertex, ..]) = corners.iter().find(|corner| corner[0] > self.vertices) {
                return Err(Error::at_line(line, out_of_range(vertex as i64, self.vertices)));
            }
            self.corners = corners;
            self.emit_face(owner);
            if self.out.len() >= PIECE {
                self.flush();
            }
        }
        self.flush();
        self.notes.vertex_count = self.vertices as usize;
        if self.triangles == 0 {
            return Err(match &self.unknown {
                _ if self.free_form => {
                    Error::invalid("no faces, only NURBS curves or surfaces; export it as a polygon mesh")
                }
                _ if self.vertices > 0 => Error::invalid("no faces, only points or lines; export it as a polygon mesh"),
                Some((_, line, word)) => Error::at_line(
                    *line,
                    format!("not a Wavefront OBJ: it has no faces, and `{word}` is not an OBJ statement"),
                ),
                None => Error::invalid("no faces or vertices: the export is empty, so check what was selected"),
            });
        }
        if self.free_form {
            self.notes.warnings.push("skipped NURBS curves or surfaces; export them as polygons to frost them".into());
        }
        if let Some((count, line, word)) = &self.unknown {
            self.notes.warnings.push(format!(
                "skipped {}, the first being `{word}` on line {line}",
                counted(*count, "unknown statement")
            ));
        }
        Ok(self.notes)
    }
}

/// The rest of a statement without its comment, joined with the lines that it wraps onto.
#[inline]
fn unwrapped<'a>(rest: &'a [u8], lines: &mut Lines<'a>) -> Cow<'a, [u8]> {
    let mut whole = Cow::Borrowed(uncommented(rest).trim_ascii_end());
    while whole.ends_with(b"\\") {
        let joined = whole.to_mut();
        joined.pop();
        joined.push(b' ');
        joined.extend_from_slice(uncommented(lines.next().unwrap_or_default().1).trim_ascii_end());
    }
    whole
}

/// A whole number, which some scripts write as `3.0`.
#[inline]
fn index(field: &[u8]) -> Option<i64> {
    let (sign, digits) = match field {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, field),
    };
    let mut value = 0i64;
    for (at, &byte) in digits.iter().enumerate() {
        if !byte.is_ascii_digit() {
            let number: f64 = std::str::from_utf8(field).ok()?.parse().ok()?;
            return (at > 0 && number.fract() == 0.0).then_some(number as i64);
        }
        value = value.saturating_mul(10).saturating_add((byte - b'0').into());
    }
    (!digits.is_empty()).then_some(sign * value)
}

/// Negative indices count back from the `count` read so far.
#[inline]
fn absolute(index: i64, count: u64) -> Option<u64> {
    if index >= 0 {
        Some(index as u64)
    } else {
        (count + 1).checked_sub(index.unsigned_abs()).filter(|&index| index > 0)
    }
}

fn out_of_range(index: i64, vertices: u64) -> String {
    format!(
        "vertex index {index} is out of range, with {} to choose from; export the mesh again",
        counted(vertices as usize, "vertex")
    )
}
