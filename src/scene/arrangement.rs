//! Where a scene's meshes, lamps and camera are at a moment. `meshes` are by object.
//!
//! Local coordinates are the mesh's own for one model. For objects they are those of a frame about the camera's subject.

use super::camera::{Camera, Sphere, Up};
use super::keys::Owner;
use super::lamp::{Lamp, MOST_LAMPS, WHITE};
use super::look::{Look, Material};
use super::traits::Traits;
use super::{Moment, NONE, Scene};
use crate::base::text::{excerpt, listed};
use crate::geometry::DAabb;
use crate::mesh::host::FileCamera;
use crate::mesh::{Frame, Instance, Instances, Pose, Similarity};
use crate::{Error, Mesh, Result};
use glam::{DMat4, DVec3, DVec4, Vec2};
use std::sync::Arc;

/// In lux: the most that a file's own lights give its middle. Exporters differ in their units by hundreds of times.
const BRIGHTEST_FILE_LIGHTS: f32 = 5.0 * WHITE;

#[derive(Clone, Debug)]
pub(crate) struct Arrangement {
    pub instances: Instances,
    /// From local coordinates to those of masks, strokes and exports.
    pub frame: Frame,
    /// From local coordinates to metres with Y up, which lamps are in.
    pub to_metres: Similarity,
    pub subject: Sphere,
    /// Its height, in local units.
    pub floor: f32,
    /// The scene's, and then those of its files.
    pub lamps: Vec<Lamp>,
}

/// The height of the ground under these objects: 0, unless one reaches below that.
pub(super) fn ground_under(instances: &[Instance]) -> f32 {
    let mut ground = 0.0;
    for instance in instances {
        if instance.placement.around(instance.mesh.surface().bounds()).min.y < ground {
            ground = instance.lowest().min(ground);
        }
    }
    ground
}

impl Scene {
    /// From an object's file to metres with Y up, given its traits. The one model has none.
    pub fn placement(&self, object: usize, mesh: &Mesh, traits: Option<&Traits>) -> Similarity {
        Similarity {
            rotation: traits.map_or(self.view.up.standing(), Traits::rotation),
            scale: self.growth_of(traits.map_or(Owner::Scene, |_| Owner::Object(object))).scale_of(mesh),
            translation: traits.map_or(DVec3::ZERO, Traits::position),
        }
    }

    pub fn placement_at(&self, object: usize, mesh: &Mesh, moment: &Moment) -> Similarity {
        self.placement(object, mesh, moment.objects.get(object).map(|(traits, _)| traits))
    }

    /// Its objects at rest and in metres, where they are at a frame.
    pub fn standing_at(&self, meshes: &[Mesh], frame: f64) -> Vec<Instance> {
        let instance = |(object, mesh): (usize, &Mesh)| Instance {
            placement: self.placement(object, mesh, Some(&self.traits_at(object, frame))) * mesh.frame().into(),
            ..Instance::alone(mesh, None)
        };
        meshes.iter().enumerate().map(instance).collect()
    }

    /// Where they are as the shot starts, which is where their frost grows.
    pub fn standing(&self, meshes: &[Mesh]) -> Vec<Instance> {
        self.standing_at(meshes, self.output.first_frame.into())
    }

    /// The centre and the radius of a sphere around some objects.
    pub fn sphere_around(instances: &[Instance]) -> DVec4 {
        let corners = |instance: &Instance| {
            instance.mesh.surface().bounds().corners().map(|corner| instance.placement.apply(corner.as_dvec3()))
        };
        let bounds = DAabb::of(instances.iter().flat_map(corners));
        let reach = |Instance { mesh, placement, .. }: &Instance| {
            placement.translation.distance(bounds.center()) + placement.scale * f64::from(mesh.surface().radius)
        };
        bounds.center().extend(instances.iter().map(reach).fold(0.0, f64::max).min(bounds.size().length() / 2.0))
    }

    /// Poses of the `last` are used again, if they are the same.
    pub fn arrange(&self, meshes: &[Mesh], moment: &Moment, last: Option<&Arrangement>) -> Arrangement {
        let pose = |object: usize| {
            let (mesh, (clip, seconds)) = (&meshes[object], self.clip_at(object, &meshes[object], moment.time)?);
            let earlier = last.and_then(|last| last.instances.get(object)?.pose.clone());
            let same = earlier.filter(|pose| pose.mesh().is(mesh) && pose.clip == clip && pose.seconds == seconds);
            Some(same.unwrap_or_else(|| Arc::new(Pose::new(mesh, clip, seconds))))
        };
        let lamps = self.lamps_at(meshes, moment);
        if !self.has_objects() {
            let model = Instance::alone(&meshes[0], pose(0));
            let (frame, bounds) = (model.mesh.frame(), model.mesh.surface().bounds());
            return Arrangement {
                frame,
                to_metres: self.placement(0, &model.mesh, None) * frame.into(),
                subject: moment.view.subject(model.figure()),
                floor: if self.view.up == Up::Z { bounds.min.z } else { bounds.min.y },
                instances: model.into(),
                lamps,
            };
        }

        let standing = self.standing(meshes);
        let sphere = self.subject.unwrap_or_else(|| Self::sphere_around(&standing));
        let frame = Frame::around(DAabb::of([sphere.truncate()]).grown(sphere.w));
        let to_local = Similarity::from(frame).inverse();
        let instance = |(object, mesh): (usize, &Mesh)| Instance {
            mesh: mesh.clone(),
            pose: pose(object),
            placement: to_local * self.placement_at(object, mesh, moment) * mesh.frame().into(),
        };
        Arrangement {
            instances: meshes.iter().enumerate().map(instance).collect(),
            frame,
            to_metres: frame.into(),
            subject: Sphere::new(frame.local(sphere.truncate()), (sphere.w / frame.unit) as f32),
            floor: if moment.look.floor { frame.local(DVec3::Y * f64::from(ground_under(&standing))).y } else { 0.0 },
            lamps,
        }
    }

    fn lamps_at(&self, meshes: &[Mesh], moment: &Moment) -> Vec<Lamp> {
        let mut of_files: Vec<Lamp> = Vec::new();
        for (object, mesh) in meshes.iter().enumerate().filter(|_| moment.look.file_lights > 0.0) {
            of_files.extend(self.file_lamps(object, mesh, moment));
        }
        of_files.sort_by(|a, b| b.intensity.total_cmp(&a.intensity));
        moment.lamps.iter().cloned().chain(of_files).filter(|lamp| lamp.intensity > 0.0).take(MOST_LAMPS).collect()
    }

    /// The lights of an object's file. Where they would burn it out, they are dimmed together.
    pub(super) fn file_lamps(&self, object: usize, mesh: &Mesh, moment: &Moment) -> Vec<Lamp> {
        let (lights, to_metres) = (&mesh.surface().host.lights, self.placement_at(object, mesh, moment));
        let middle = to_metres.apply(mesh.frame().origin);
        let radius = to_metres.scale * mesh.frame().unit * f64::from(mesh.surface().radius);
        let mut lamps = Vec::new();
        let mut illuminance = 0.0;
        for light in lights.iter().take(MOST_LAMPS) {
            // One in the midst of the model is measured as if it were beside it.
            let at_rest = Lamp { size: radius as f32, ..Lamp::of_file(light, light.placement, to_metres) };
            illuminance += at_rest.illuminance_at(middle);
            let placement = self.link_at(object, mesh, light.link, moment).unwrap_or(light.placement);
            lamps.push(Lamp::of_file(light, placement, to_metres));
        }
        for lamp in &mut lamps {
            lamp.intensity *= moment.look.file_lights * (BRIGHTEST_FILE_LIGHTS / illuminance).min(1.0);
        }
        lamps
    }

    /// Where the clip that plays, if any does, has a link of an object's rig.
    fn link_at(&self, object: usize, mesh: &Mesh, link: usize, moment: &Moment) -> Option<DMat4> {
        self.clip_at(object, mesh, moment.time).map(|(clip, seconds)| mesh.link_placement(link, clip, seconds))
    }

    /// The number of the clip that an object plays, if it plays any.
    pub fn clip_of(&self, object: usize, mesh: &Mesh) -> Result<Option<usize>> {
        let is_named = |name: &&String| !name.is_empty() && *name != NONE;
        if let Some(own) = self.objects.get(object).map(|object| &object.traits.animation).filter(is_named) {
            return mesh.clip_named(own).map(Some);
        }
        let found = Some(&self.output.animation).filter(is_named).map(|name| mesh.clip_named(name));
        // The scene's clip is for the objects that have it.
        if self.has_objects() { Ok(found.and_then(Result::ok)) } else { found.transpose() }
    }

    /// That clip, and the moment of it that comes after so many seconds of play. A clip that is not there leaves it at rest.
    pub fn clip_at(&self, object: usize, mesh: &Mesh, played: f64) -> Option<(usize, f64)> {
        let clip = self.clip_of(object, mesh).ok()??;
        Some((clip, mesh.time_in(clip, played, self.output.animation_loops)))
    }

    /// The cameras of its files, each with the first object that has one of its name.
    pub fn file_cameras(meshes: &[Mesh]) -> Vec<(usize, &FileCamera)> {
        let mut cameras: Vec<(usize, &FileCamera)> = Vec::new();
        for (object, mesh) in meshes.iter().enumerate() {
            let earlier = cameras.len();
            for camera in &mesh.surface().host.cameras {
                if cameras[..earlier].iter().all(|(_, other)| other.name != camera.name) {
                    cameras.push((object, camera));
                }
            }
        }
        cameras
    }

    /// The place among those of the camera that is looked through, if any is.
    pub fn camera_among(&self, meshes: &[Mesh]) -> Result<Option<usize>> {
        let wanted = &self.output.camera;
        if wanted.is_empty() || wanted == NONE {
            return Ok(None);
        }
        let names: Vec<String> = Self::file_cameras(meshes).iter().map(|(_, camera)| camera.name.clone()).collect();
        let by_number = || wanted.parse().ok().filter(|&number| number < names.len());
        let found = names.iter().position(|name| name.eq_ignore_ascii_case(wanted)).or_else(by_number);
        found.map(Some).ok_or_else(|| {
            let known = if names.is_empty() { "none".into() } else { listed(&names) };
            Error::invalid(format!("the model has no camera `{}`; it has {known}", excerpt(wanted.as_bytes())))
        })
    }

    /// Refuses an animation, a camera or an object that is named and is not there.
    pub fn check_names(&self, meshes: &[Mesh]) -> Result<()> {
        for (object, mesh) in meshes.iter().enumerate() {
            self.clip_of(object, mesh).map_err(|error| self.about(object, error))?;
        }
        if self.has_objects() {
            let wanted = &self.output.animation;
            if !wanted.is_empty() && wanted != NONE && meshes.iter().all(|mesh| mesh.clip_named(wanted).is_err()) {
                return Err(Error::invalid(format!("no object has the animation `{}`", excerpt(wanted.as_bytes()))));
            }
            for name in self.growth.only.iter().chain(&self.growth.except) {
                self.owner_named(name)?;
            }
        }
        self.camera_among(meshes).map(drop)
    }

    /// Says which object something is about, if there are objects.
    pub fn said_of(&self, object: usize, remark: impl std::fmt::Display) -> String {
        match self.objects.get(object) {
            Some(object) => format!("object `{}`: {remark}", excerpt(object.name.as_bytes())),
            None => remark.to_string(),
        }
    }

    pub fn about(&self, object: usize, error: Error) -> Error {
        if !self.has_objects() || matches!(error, Error::Cancelled) {
            return error;
        }
        Error::invalid(self.said_of(object, error))
    }

    /// For a picture of `size` pixels. A camera that no mesh has leaves it to the view. One that a mesh has is where its clip
    /// puts it at this moment, whatever the pose.
    pub fn camera(&self, moment: &Moment, arrangement: &Arrangement, size: Vec2) -> Camera {
        if self.is_screen() {
            let sides = arrangement.instances[0].mesh.surface().bounds().size().truncate();
            return super::screen::camera(&moment.view, arrangement.subject, sides, size);
        }
        let camera = moment.view.camera(arrangement.subject, size);
        if moment.is_free || self.output.camera == NONE {
            return camera;
        }
        let meshes: Vec<Mesh> = arrangement.instances.iter().map(|instance| instance.mesh.clone()).collect();
        let Ok(Some(number)) = self.camera_among(&meshes) else { return camera };
        let (object, in_file) = Self::file_cameras(&meshes)[number];
        let Instance { mesh, placement, .. } = &arrangement.instances[object];
        let link = self.link_at(object, mesh, in_file.link, moment).unwrap_or(in_file.placement);
        camera.through(in_file, link, *placement * Similarity::from(mesh.frame()).inverse())
    }

    /// The look of one object: with its own surface, which is then never auto.
    pub fn look_of(&self, object: usize, mesh: &Mesh, moment: &Moment) -> Look {
        let mut look = moment.look.clone();
        let Some((traits, _)) = moment.objects.get(object) else { return look };
        if traits.surface != Material::Auto {
            (look.surface, look.surface_color) = (traits.surface, traits.surface_color);
        }
        // A table or a wall is seldom glass.
        if look.surface == Material::Auto && !traits.frost && !mesh.surface().has_look() {
            look.surface = Material::Slate;
        }
        look.is_outdoors = self.objects[object].preset.is_outdoors();
        Look { surface: look.surface_of(mesh), ..look }
    }
}
