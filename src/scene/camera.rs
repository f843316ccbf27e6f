//! The orbiting camera: what the user sets, and the rays and projections that follow from it.

use crate::base::choice::choice;
use crate::base::params::settings;
use crate::geometry::Ray;
use crate::mesh::host::FileCamera;
use crate::mesh::{Figure, Instances, Similarity};
use glam::{DMat3, DMat4, DVec3, Mat3, Mat4, Vec2, Vec3, Vec4};

/// Half of the shorter side of a full-frame sensor, in millimetres.
const HALF_SENSOR: f32 = 12.0;
/// At a zoom of 1, the picture is this many times the size of the subject.
const MARGIN: f32 = 1.07;
/// How much of that margin a near sphere may use up.
const LOOMING: f32 = 1.04;
const ZOOMS: (f64, f64) = (0.02, 2000.0);
/// In model radii: how far a model may go before the camera begins to follow, and before it follows all the way.
const FOLLOWING: [f32; 2] = [0.1, 0.5];

/// Between the points that autofocus measures, as a share of the picture's shorter side.
const AUTOFOCUS_SPACING: f32 = 0.05;

choice! {
    /// The axis that points up in a file.
    pub enum Up {
        /// As in glTF.
        Y = "y",
        /// As in Blender and most CAD.
        Z = "z",
    }
}

impl Up {
    /// From a frame whose Y is up to the mesh's.
    pub(crate) fn axes(self) -> Mat3 {
        if self == Self::Z { Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y) } else { Mat3::IDENTITY }
    }

    /// A point of the file, turned so that Y is up.
    #[inline]
    pub(crate) fn upright(self, point: DVec3) -> DVec3 {
        if self == Self::Z { DVec3::new(point.x, point.z, 0.0 - point.y) } else { point }
    }

    /// The inverse of [`Up::upright`].
    #[inline]
    pub(crate) fn as_filed(self, point: DVec3) -> DVec3 {
        if self == Self::Z { DVec3::new(point.x, 0.0 - point.z, point.y) } else { point }
    }
}

choice! {
    pub(crate) enum Fit {
        Model = "model",
        Sphere = "sphere",
    }
}

settings! {
    /// Relative to the subject's bounding sphere, so that one view suits any model.
    pub(crate) struct View {
        /// The axis that points up in the file. Blender, 3ds Max and most CAD programs use Z.
        up: Up = ("", "Up axis", Choice(Up::NAMES)),
        /// In millimetres, on a full-frame sensor. The model keeps its size, so a long lens flattens the perspective.
        focal_length: f32 = ("Lens", "Focal length", Scale(12.0, 400.0)),
        /// Ice only: the lens's radius, in model radii. A wide lens has a shallow focus.
        aperture: f32 = ("Lens", "Aperture", Number(0.0, 0.5)),
        /// Ice only: focuses on the model at the middle of the picture. A click on the model turns it off.
        autofocus: bool = ("Lens", "Autofocus", Switch),
        /// Ice only: how far the sharpest plane is behind what autofocus finds, or else the pivot, in model radii.
        focus: f32 = ("Lens", "Focus", Number(-4.0, 4.0)),
        /// What just fits at a zoom of 1: the model as it turns, or the sphere around it, as in format 1.
        fit: Fit = ("Camera", "Fit", Choice(Fit::NAMES)),
        /// The camera goes along with a model that its animation carries away.
        follow: bool = ("Camera", "Follow model", Switch),
        /// No perspective: parallel lines stay parallel.
        orthographic: bool = ("Camera", "Orthographic", Switch),
        /// The camera's bearing about the up axis, in degrees. 0 is the front and 90 the right.
        yaw: f32 = ("Camera", "Yaw", Number(-360.0, 360.0)),
        /// The camera's height above the horizon, in degrees.
        pitch: f32 = ("Camera", "Pitch", Number(-90.0, 90.0)),
        /// At 1 the whole model just fits.
        zoom: f32 = ("Camera", "Zoom", Scale(ZOOMS.0, ZOOMS.1)),
        /// The point that the camera orbits, along X, in model radii from the model's centre.
        pivot_x: f32 = ("Camera", "Pivot X", Number(-100.0, 100.0)),
        /// The point that the camera orbits, along Y, in model radii from the model's centre.
        pivot_y: f32 = ("Camera", "Pivot Y", Number(-100.0, 100.0)),
        /// The point that the camera orbits, along Z, in model radii from the model's centre.
        pivot_z: f32 = ("Camera", "Pivot Z", Number(-100.0, 100.0)),
    }
}

impl Default for View {
    fn default() -> Self {
        Self {
            up: Up::Y,
            focal_length: 48.0,
            aperture: 0.0,
            autofocus: true,
            focus: 0.0,
            fit: Fit::Model,
            follow: true,
            orthographic: false,
            yaw: 20.0,
            pitch: 12.0,
            zoom: 1.0,
            pivot_x: 0.0,
            pivot_y: 0.0,
            pivot_z: 0.0,
        }
    }
}

/// What the camera frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sphere {
    pub center: Vec3,
    pub radius: f32,
    /// How far the subject reaches from the upright line through its centre, by [`Up`].
    pub girths: [f32; 2],
}

impl Sphere {
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self { center, radius, girths: [radius; 2] }
    }
}

impl From<&crate::Mesh> for Sphere {
    fn from(mesh: &crate::Mesh) -> Self {
        Self { center: Vec3::ZERO, radius: mesh.surface().radius, girths: mesh.surface().girths }
    }
}

impl View {
    /// The settings that say where the camera is.
    pub const ORBIT: [&str; 6] = ["yaw", "pitch", "zoom", "pivot_x", "pivot_y", "pivot_z"];

    /// What the camera frames. A model that sways or steps on the spot leaves it still.
    pub fn subject(&self, figure: Figure) -> Sphere {
        let at_rest = Sphere::from(figure.mesh);
        let Some(pose) = figure.pose.filter(|_| self.follow) else { return at_rest };
        let [still, following] = FOLLOWING;
        let share = ((pose.travel.length() / at_rest.radius - still) / (following - still)).clamp(0.0, 1.0);
        Sphere { center: at_rest.center + pose.travel * share * share * (3.0 - 2.0 * share), ..at_rest }
    }

    /// This lens, in the other's place.
    pub fn with_orbit_of(&self, other: &Self) -> Self {
        let Self { yaw, pitch, zoom, pivot_x, pivot_y, pivot_z, .. } = *other;
        Self { yaw, pitch, zoom, pivot_x, pivot_y, pivot_z, ..*self }
    }

    /// Goes to where a camera is, as nearly as an orbit can.
    pub fn go_to(&mut self, camera: &Camera) {
        let back = self.up.axes().transpose() * camera.axes.z_axis;
        self.yaw = back.x.atan2(back.z).to_degrees();
        self.pitch = back.y.clamp(-1.0, 1.0).asin().to_degrees();
        self.set_pivot((camera.pivot() - camera.subject.center) / camera.subject.radius);
        let own = self.camera(camera.subject, camera.size);
        let wider = own.pixel_size(own.distance) / camera.pixel_size(camera.distance);
        self.zoom = (self.zoom * wider).clamp(ZOOMS.0 as f32, ZOOMS.1 as f32);
    }

    /// Turns by a drag of so many degrees.
    pub fn orbit(&mut self, degrees: Vec2) {
        self.yaw = (self.yaw - degrees.x + 180.0).rem_euclid(360.0) - 180.0;
        self.pitch = (self.pitch + degrees.y).clamp(-90.0, 90.0);
    }

    /// Shows the whole subject, from the present direction.
    pub fn frame(&mut self) {
        self.zoom = 1.0;
        self.focus = 0.0;
        self.autofocus = true;
        self.set_pivot(Vec3::ZERO);
    }

    /// The same for a sphere in the subject's space.
    pub fn frame_part(&mut self, subject: Sphere, center: Vec3, radius: f32) {
        self.frame();
        self.zoom = (subject.radius / radius).clamp(ZOOMS.0 as f32, ZOOMS.1 as f32);
        self.set_pivot((center - subject.center) / subject.radius);
    }

    /// Moves back, if it must, until a picture of `size` pixels holds all that its `camera` shows.
    pub fn take_in(&mut self, camera: &Camera, size: Vec2) {
        let extent = |camera: &Camera| camera.size * camera.pixel_size(camera.distance);
        let room = extent(&self.camera(camera.subject, size)) / extent(camera);
        if room.min_element() < 1.0 - 1e-4 {
            self.zoom = (self.zoom * room.min_element()).max(ZOOMS.0 as f32);
        }
    }

    /// Slides the picture by so many pixels.
    pub fn pan(&mut self, camera: &Camera, pixels: Vec2) {
        let shift = camera.axes * Vec3::new(-pixels.x, pixels.y, 0.0) * camera.pixel_size(camera.distance);
        self.set_pivot(self.pivot() + shift / camera.subject.radius);
    }

    /// Moves in by `factor`, keeping `anchor` where it is in the picture.
    pub fn zoom_at(&mut self, subject: Sphere, anchor: Vec3, factor: f32) {
        let zoom = (self.zoom * factor).clamp(ZOOMS.0 as f32, ZOOMS.1 as f32);
        let anchor = (anchor - subject.center) / subject.radius;
        self.set_pivot(anchor + (self.pivot() - anchor) * (self.zoom / zoom));
        self.zoom = zoom;
    }

    /// Orbits `point` from now on, and centres it at the size that it has.
    pub fn pivot_on(&mut self, camera: &Camera, point: Vec3) {
        if !self.orthographic {
            self.zoom = (self.zoom * camera.distance / camera.depth(point)).clamp(ZOOMS.0 as f32, ZOOMS.1 as f32);
        }
        self.focus = 0.0;
        self.set_pivot((point - camera.subject.center) / camera.subject.radius);
    }

    /// Makes `point` sharp.
    pub fn focus_on(&mut self, camera: &Camera, point: Vec3) {
        self.autofocus = false;
        self.focus = ((camera.depth(point) - camera.distance) / camera.subject.radius).clamp(-4.0, 4.0);
    }

    /// Makes `point` sharp, and leaves autofocus as it is. `camera` has found its focus.
    pub fn refocus_on(&mut self, camera: &Camera, point: Vec3) {
        self.focus = (self.focus + (camera.depth(point) - camera.focus) / camera.subject.radius).clamp(-4.0, 4.0);
    }

    fn pivot(&self) -> Vec3 {
        Vec3::new(self.pivot_x, self.pivot_y, self.pivot_z)
    }

    fn set_pivot(&mut self, pivot: Vec3) {
        [self.pivot_x, self.pivot_y, self.pivot_z] = pivot.clamp(Vec3::splat(-100.0), Vec3::splat(100.0)).to_array();
    }

    /// The camera for a picture of `size` pixels.
    pub fn camera(&self, subject: Sphere, size: Vec2) -> Camera {
        let orbit = Mat3::from_rotation_y(self.yaw.to_radians()) * Mat3::from_rotation_x(-self.pitch.to_radians());
        let axes = self.up.axes() * orbit;
        let size = size.max(Vec2::ONE);
        let spread = HALF_SENSOR / self.focal_length;
        // How far away a sphere of radius 1 fills a view. A wide lens sees less than half of it, which looms larger.
        let to_fill = |spread: f32| (1.0 / spread).max(1.0_f32.hypot(spread) / spread / LOOMING);
        let mut distance = MARGIN * subject.radius * to_fill(spread);
        if self.fit == Fit::Model && size.y > size.x {
            // The shorter side need only hold the model's girth, and a little more for what leans toward the camera.
            let across = 1.08 * subject.girths[self.up as usize] * to_fill(spread);
            distance = distance.min(MARGIN * across.max(subject.radius * to_fill(spread * size.y / size.x)));
        }
        let distance = distance / self.zoom;
        let eye = subject.center + self.pivot() * subject.radius + axes.z_axis * distance;
        Camera {
            eye,
            axes,
            distance,
            size,
            spread,
            up: self.up,
            orthographic: self.orthographic,
            subject,
            lens_radius: if self.orthographic { 0.0 } else { self.aperture * subject.radius },
            autofocus: self.autofocus,
            focus: (distance + self.focus * subject.radius).max(0.01 * distance),
        }
    }
}

/// Pixels count from the top left. The camera looks along its own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    pub eye: Vec3,
    /// Right, up and backward.
    pub axes: Mat3,
    /// From the eye to the pivot.
    pub distance: f32,
    pub size: Vec2,
    /// The tangent of half the field of view across the picture's shorter side.
    pub spread: f32,
    pub lens_radius: f32,
    /// The depth that is sharp.
    pub focus: f32,
    /// Whether `focus` has yet to be moved to the model, by [`Camera::focused_on`].
    pub autofocus: bool,
    pub orthographic: bool,
    pub up: Up,
    pub subject: Sphere,
}

impl Camera {
    /// Takes the place and the field of view of a camera of the model's file, and keeps its own aperture and focus. `placement` puts it in that file, and `to_local` puts the file.
    pub fn through(self, camera: &FileCamera, placement: DMat4, to_local: Similarity) -> Self {
        /// In model radii: the least that the pivot is ahead.
        const NEAREST_PIVOT: f32 = 0.05;
        let back = to_local.rotation * placement.z_axis.truncate().normalize_or(DVec3::Z);
        let right =
            (to_local.rotation * placement.y_axis.truncate()).cross(back).normalize_or(back.any_orthonormal_vector());
        let axes = DMat3::from_cols(right, back.cross(right), back).as_mat3();
        let eye = to_local.apply(placement.w_axis.truncate()).as_vec3();
        let distance = (eye - self.subject.center).dot(axes.z_axis).max(NEAREST_PIVOT * self.subject.radius);
        let half_height = if camera.orthographic {
            camera.half_height * to_local.scale / f64::from(distance)
        } else {
            camera.half_height
        };
        Self {
            eye,
            axes,
            distance,
            spread: half_height as f32 * self.size.min_element() / self.size.y,
            focus: (self.focus + distance - self.distance).max(0.01 * distance),
            orthographic: camera.orthographic,
            lens_radius: if camera.orthographic { 0.0 } else { self.lens_radius },
            ..self
        }
    }

    /// Autofocus takes the median depth of a few points about the middle, so that a thin part or a hole does not pull it.
    pub fn focused_on(mut self, instances: &Instances) -> Self {
        if !std::mem::take(&mut self.autofocus) || self.lens_radius == 0.0 {
            return self;
        }
        let mut depths = Vec::new();
        for point in 0..25 {
            let offset = Vec2::new((point % 5) as f32, (point / 5) as f32) - 2.0;
            let ray = self.ray(self.size / 2.0 + offset * AUTOFOCUS_SPACING * self.size.min_element());
            depths.extend(instances.point_under(&ray).map(|point| self.depth(point)));
        }
        depths.sort_by(f32::total_cmp);
        if let Some(depth) = depths.get(depths.len() / 2) {
            self.focus = (self.focus + depth - self.distance).max(0.01 * self.distance);
        }
        self
    }

    /// The same picture, in other coordinates.
    pub fn moved(self, by: Similarity) -> Self {
        if by == Similarity::IDENTITY {
            return self;
        }
        let scale = by.scale as f32;
        Self {
            eye: by.point(self.eye),
            axes: Mat3::from_quat(by.rotation.as_quat()) * self.axes,
            distance: self.distance * scale,
            lens_radius: self.lens_radius * scale,
            focus: self.focus * scale,
            subject: Sphere::new(by.point(self.subject.center), self.subject.radius * scale),
            ..self
        }
    }

    /// How far in front of the eye a point is.
    pub fn depth(&self, point: Vec3) -> f32 {
        (self.eye - point).dot(self.axes.z_axis)
    }

    /// The width of a pixel at a depth.
    pub fn pixel_size(&self, depth: f32) -> f32 {
        2.0 * self.spread * if self.orthographic { self.distance } else { depth } / self.size.min_element()
    }

    /// The least depth that is drawn. An orthographic view cuts nothing away, however far it zooms in.
    pub fn near(&self) -> f32 {
        if self.orthographic {
            self.depth(self.subject.center) - 4.0 * self.subject.radius
        } else {
            self.distance * 0.002
        }
    }

    /// The ray through a pixel. Its direction has unit length.
    pub fn ray(&self, pixel: Vec2) -> Ray {
        let offset = (pixel - self.size / 2.0) * Vec2::new(1.0, -1.0) * self.pixel_size(self.distance);
        if self.orthographic {
            Ray { origin: self.eye + self.axes * offset.extend(-self.near()), direction: -self.axes.z_axis }
        } else {
            Ray { origin: self.eye, direction: (self.axes * offset.extend(-self.distance)).normalize() }
        }
    }

    /// The point under a pixel that is as deep as `other`.
    pub fn beside(&self, pixel: Vec2, other: Vec3) -> Vec3 {
        let ray = self.ray(pixel);
        ray.at((other - ray.origin).dot(self.axes.z_axis) / ray.direction.dot(self.axes.z_axis))
    }

    /// The pixel of a point, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let local = self.axes.transpose() * (point - self.eye);
        (-local.z > self.near()).then(|| self.size / 2.0 + Vec2::new(local.x, -local.y) / self.pixel_size(-local.z))
    }

    pub fn pivot(&self) -> Vec3 {
        self.eye - self.axes.z_axis * self.distance
    }

    /// From the camera's own frame to clip space, for the part of the picture at `corner` and of `size` pixels.
    /// Depth runs from 1 at the near plane toward 0, which spreads a float's precision evenly.
    pub fn projection(&self, corner: Vec2, size: Vec2) -> Mat4 {
        let scale = 2.0 / (size * self.pixel_size(1.0));
        let shift = (self.size - 2.0 * corner - size) / size * Vec2::new(1.0, -1.0);
        let (x, y) = (Vec4::X * scale.x, Vec4::Y * scale.y);
        if self.orthographic {
            let range = 8.0 * self.subject.radius;
            Mat4::from_cols(x, y, Vec4::Z / range, Vec4::new(shift.x, shift.y, 1.0 + self.near() / range, 1.0))
        } else {
            Mat4::from_cols(x, y, Vec4::new(-shift.x, -shift.y, 0.0, -1.0), Vec4::Z * self.near())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tall_model_fills_a_portrait_picture_and_stays_inside_it() {
        let mesh = crate::Mesh::embedded(crate::Model::Bottle);
        let filled = |fit: Fit, focal_length: f32| {
            let camera = View { fit, focal_length, ..View::default() }.camera((&mesh).into(), Vec2::new(540.0, 960.0));
            let pixels = mesh.surface().positions.iter().map(|&at| camera.project(at).unwrap() / camera.size);
            let [low, high] = pixels.fold([Vec2::MAX, Vec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
            assert!(low.min_element() > 0.0 && high.max_element() < 1.0, "{low} {high}");
            high.y - low.y
        };
        assert!(filled(Fit::Model, 48.0) > 0.82 && filled(Fit::Model, 200.0) > 0.82 && filled(Fit::Model, 24.0) > 0.7);
        assert!(filled(Fit::Sphere, 48.0) < 0.55);
    }

    #[test]
    fn rays_projection_and_zoom_agree_on_the_point_under_the_cursor() {
        let (subject, size, pixel) = (Sphere::new(Vec3::ONE, 2.0), Vec2::new(800.0, 500.0), Vec2::new(610.0, 120.0));
        for (orthographic, up) in [(false, Up::Y), (true, Up::Y), (false, Up::Z)] {
            let mut view = View { orthographic, up, ..View::default() };
            let camera = view.camera(subject, size);
            let point = camera.beside(pixel, Vec3::new(1.5, 0.5, 1.2));
            let (corner, tile) = (Vec2::new(600.0, 100.0), Vec2::new(100.0, 50.0));
            let clip = camera.projection(corner, tile).project_point3(camera.axes.transpose() * (point - camera.eye));
            assert!((corner + Vec2::new(1.0 + clip.x, 1.0 - clip.y) / 2.0 * tile).distance(pixel) < 0.01);
            assert!(clip.z > 0.0 && clip.z < 1.0);
            view.zoom_at(subject, point, 3.0);
            assert!(view.camera(subject, size).project(point).unwrap().distance(pixel) < 0.01);
        }
    }
}
