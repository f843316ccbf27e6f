//! The formats of curves, and what they need to know beyond the frost itself.

use crate::base::files;
use crate::base::params::Field;
use crate::mesh::{Frame, Instances, Similarity};
use crate::scene::camera::{Camera, Up};
use crate::scene::look::Look;
use crate::scene::{Moment, Scene};
use crate::{Mesh, Result};
use glam::{DQuat, Vec2};
use std::path::Path;
use std::sync::Arc;

/// By [`Format`].
pub(crate) const EXTENSIONS: &[&str] = &["ply", "obj", "usda", "glb", "svg"];

/// The page of an SVG, in pixels, where there is no window to give it one.
pub(crate) const SQUARE_PAGE: Vec2 = Vec2::splat(1600.0);

/// What [`Frost::write`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Binary points and edges.
    Ply,
    /// Polylines.
    Obj,
    /// USD curves with an ice material, as text.
    Usda,
    /// Ribbons, in metres with Y up.
    Glb,
    /// A drawing.
    Svg,
}

impl Format {
    pub(super) fn of(path: &Path) -> Result<Self> {
        files::check_extension(path, EXTENSIONS)?;
        let place = EXTENSIONS.iter().position(|known| *known == files::extension(path));
        Ok([Self::Ply, Self::Obj, Self::Usda, Self::Glb, Self::Svg][place.unwrap_or_default()])
    }
}

/// What some formats need to know beyond the frost itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// For USD and GLB: whether the mesh file has Z up, and not Y.
    pub z_up: bool,
    /// For USD and GLB: the length of one of the mesh file's units, in metres.
    pub meters_per_unit: f32,
    /// For PLY, USD and GLB: each point carries its [`Anchor`](crate::Anchor).
    pub anchors: bool,
    /// For USD: the mesh goes in too. [`Project::save_curves`](crate::Project::save_curves) puts its textures in a folder beside the file.
    pub with_model: bool,
    /// For SVG: the camera, whose size is the page's, and all that it sees. Without one, the default view on a square page.
    pub(super) sight: Option<(Camera, Instances)>,
    /// For USD with the model.
    pub(super) shot: Option<Arc<Shot>>,
    /// For USD with the model, by frame of the shot. Empty if it stands still.
    pub(super) motion: Vec<Stance>,
    pub(crate) look: Look,
    /// If the frost is that of one of a scene's objects.
    pub(crate) object: Option<Placed>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placed {
    pub name: String,
    /// From its file's coordinates to the scene's.
    pub placement: Similarity,
}

/// Where an object is at one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stance {
    /// The clip that it plays, and the seconds of it.
    pub pose: Option<(usize, f64)>,
    pub placement: Similarity,
}

/// The shot's camera.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Shot {
    /// That of the cameras' local coordinates.
    pub frame: Frame,
    pub first_frame: u32,
    pub last_frame: u32,
    pub fps: f32,
    /// By frame; or one, if it stands still.
    pub cameras: Vec<Camera>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self {
            z_up: false,
            meters_per_unit: 1.0,
            anchors: false,
            with_model: false,
            sight: None,
            object: None,
            shot: None,
            motion: Vec::new(),
            look: Look::default(),
        }
    }
}

impl ExportOptions {
    pub(crate) fn for_scene(scene: &Scene) -> Self {
        let output = &scene.output;
        Self {
            z_up: scene.view.up == Up::Z,
            meters_per_unit: if scene.has_objects() { 1.0 } else { output.meters_per_unit },
            anchors: output.anchors,
            with_model: output.with_model,
            look: scene.staged_look(),
            ..Self::default()
        }
    }

    /// By object. `page` is the size of an SVG, in pixels.
    pub(crate) fn of(scene: &Scene, meshes: &[Mesh], moment: &Moment, page: Vec2) -> Vec<Self> {
        let (output, arrangement) = (&scene.output, scene.arrange(meshes, moment, None));
        let shot = output.with_model.then(|| {
            let size = output.size().as_vec2();
            let camera =
                |frame: u32| scene.camera(&scene.at(frame), &arrangement, size).focused_on(&arrangement.instances);
            let mut cameras: Vec<Camera> = output.frames().map(camera).collect();
            if cameras.iter().all(|camera| *camera == cameras[0]) {
                cameras.truncate(1);
            }
            Arc::new(Shot {
                frame: arrangement.frame,
                first_frame: output.first_frame,
                last_frame: *output.frames().end(),
                fps: output.fps,
                cameras,
            })
        });
        let camera = scene.camera(moment, &arrangement, page);
        let moments: Vec<Moment> = output.frames().filter(|_| output.with_model).map(|frame| scene.at(frame)).collect();
        let motion = |object: usize, mesh: &Mesh| {
            let stance = |moment: &Moment| Stance {
                pose: scene.clip_at(object, mesh, moment.time),
                placement: scene.placement_at(object, mesh, moment),
            };
            let stances: Vec<Stance> = moments.iter().map(stance).collect();
            if stances.iter().all(|stance| *stance == stances[0]) { Vec::new() } else { stances }
        };
        let of_object = |(number, mesh): (usize, &Mesh)| Self {
            sight: Some((camera, arrangement.instances.clone())),
            shot: shot.clone(),
            motion: motion(number, mesh),
            look: scene.look_of(number, mesh, moment),
            object: (scene.objects.get(number)).map(|object| Placed {
                name: object.name.clone(),
                placement: scene.placement_at(number, mesh, moment),
            }),
            ..Self::for_scene(scene)
        };
        meshes.iter().enumerate().map(of_object).collect()
    }

    /// From the mesh file's coordinates to those of what is written.
    pub(super) fn placement(&self) -> Similarity {
        self.object.as_ref().map_or(Similarity::IDENTITY, |object| object.placement)
    }

    /// The scale and the turn from the mesh file's coordinates to glTF's, which are metres with Y up.
    pub(super) fn to_gltf(&self) -> (f64, DQuat) {
        let turn = if self.z_up { DQuat::from_rotation_x(-std::f64::consts::FRAC_PI_2) } else { DQuat::IDENTITY };
        (self.meters_per_unit.to_number(), turn)
    }
}
