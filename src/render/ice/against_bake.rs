//! Draws ice, reads back what the shaders found at each pixel, and asks the bake about the very same points.

use super::targets::LINEAR;
use super::{Sample, Targets};
use crate::bake::ice::{FILM_MASK, Memory, Plate, Sampler, Spots};
use crate::base::lanes::Vec3x8;
use crate::base::simd::{F32x8, Vector};
use crate::render::pipeline::{Attachments, Recipe, fill};
use crate::render::{Gpu, Renderer, Shot, read_back, texture};
use crate::scene::camera::View;
use crate::scene::ice::{EXTINCTION, FILM_COVER, SLOPE_LEAN};
use crate::scene::look::{Look, Material, Style};
use crate::{Frost, Mesh, Model, Settings};
use glam::{UVec2, Vec3, Vec4};
use std::collections::BTreeMap;

const SIDE: u32 = 128;
const PAGES: usize = 10;

/// Each pixel of the layer gives a row of `PAGES` pixels. Vectors are in the mesh's frame.
const PROBE: &str = "#import raster/ice/layer
@fragment
fn probe(in: Corner) -> @location(0) vec4u {
    let sight = sight_at(vec2f(f32(u32(in.clip.x) / 10u) + 0.5, in.clip.y));
    let site = site_of(sight);
    let strata = strata_at(site);
    let coat = coat_at(site, vec3f());
    var pages = array(
        vec4f(site.rest.local, site.footprint),
        vec4f(to_local(site.normal), select(0.0, sight.facing, sight.point.z < 0.0 && site.is_frosted)),
        vec4f(to_local(site.plate.slope), site.plate.height),
        vec4f(site.cell, site.density),
        vec4f(to_local(strata.grain), MOST_BODY * site.plate.body),
        vec4f(strata.ridge, strata.blade, strata.film, strata.blade_depth),
        vec4f(to_local(strata.mist.slope), strata.mist.cover),
        vec4f(to_local(coat.slope), coat.cover),
        vec4f(strata.dew, strata.thaw.wet, coat.depth, own().halo_radius),
        textureLoad(halos, vec2u(sight.pixel) / 2u, 0),
    );
    return bitcast<vec4u>(pages[u32(in.clip.x) % 10u]);
}";

fn probe(renderer: &Renderer, shot: &Shot, samples: u32) -> Vec<[Vec4; PAGES]> {
    let Renderer { gpu, ice, .. } = renderer;
    let targets = Targets::new(gpu, UVec2::splat(SIDE));
    let sample = Sample::whole(0, samples);
    renderer.sample_ice(shot, &targets, sample);

    let actors = renderer.actors(shot);
    let stage = super::Stage::nearest(renderer, shot, &actors, &targets.near, sample, super::Purpose::Shading);
    let pipeline = Recipe {
        fragment: Some(("probe", LINEAR)),
        constants: &[("IS_MELTING", stage.features.is_melting.into())],
        ..Recipe::new(
            "probe",
            &gpu.shader_from("probe", PROBE),
            &[&ice.near.layout, &ice.shade.layout, &ice.world.layout],
        )
    }
    .build(gpu);
    let size = UVec2::new(SIDE * PAGES as u32, SIDE);
    let target = texture(gpu, size, LINEAR, 1);
    let groups = [&ice.near.group, &ice.shade.textures(&stage, None), &ice.world.group(gpu, None)];
    let mut encoder = gpu.encoder("probe");
    fill(&mut encoder, &pipeline, &groups, Attachments::of("probe", &target));
    gpu.queue.submit([encoder.finish()]);
    let mut pixels = vec![[0f32; 4]; size.element_product() as usize];
    read_back(gpu, &target, &mut pixels, size, UVec2::ZERO).unwrap();
    pixels.as_chunks::<PAGES>().0.iter().map(|pages| pages.map(Vec4::from)).collect()
}

/// By quantity: its tolerance, and at each point how far the bake is from the shader and how large the shader's is.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, (f32, Vec<[f32; 2]>)>);

impl Tally {
    fn numbers(&mut self, name: &'static str, tolerance: f32, baked: F32x8, drawn: f32) {
        self.vectors(name, tolerance, Vec3x8::from(Vec3::X) * baked, Vec3::X * drawn);
    }

    fn vectors(&mut self, name: &'static str, tolerance: f32, baked: Vec3x8, drawn: Vec3) {
        self.0.entry(name).or_insert((tolerance, Vec::new())).1.push([baked.lane(0).distance(drawn), drawn.length()]);
    }

    /// `strays` is the share of the points that may be out of tolerance. A point on the very edge of a cell, a row of teeth or a
    /// blade can be rounded to either side of it. Any quantity but those that are `absent` must be large at some points.
    fn faults(self, strays: f32, absent: &[&str]) -> Vec<String> {
        let mut faults = Vec::new();
        for (name, (tolerance, mut points)) in self.0 {
            points.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let [apart, _] = points[((1.0 - strays) * points.len() as f32) as usize];
            let telling = points.iter().filter(|point| point[1] > 3.0 * tolerance).count();
            println!("{name:>16}: {apart:.5} apart, of {tolerance} allowed, at {} points", points.len());
            if apart.is_nan() || apart > tolerance || (telling < 100 && !absent.contains(&name)) {
                faults.push(format!("{name} is {apart} apart, and is large at {telling} points"));
            }
        }
        faults
    }
}

struct Case {
    model: Model,
    look: Look,
    playhead: f32,
    zoom: f32,
    /// The fewer, the larger the footprint.
    samples: u32,
}

impl Case {
    fn new(model: Model) -> Self {
        // The brighter edge of growing frost is a thing of the light, and is not baked.
        let look = Look { surface: Material::Glaze, front: 0.0, ..Look::default() };
        Self { model, look, playhead: 1.0, zoom: 4.0, samples: 16 }
    }

    fn compare(self) {
        let Self { model, look, playhead, zoom, samples } = self;
        let whole = Frost::grow(&Mesh::embedded(model), &Settings { segments: 6000, ..Settings::ferns() }).unwrap();
        let mut renderer = Renderer::new(Gpu::headless().unwrap());
        renderer.show(&whole, Style::Ice);
        // The shader tilts each crystal in the camera's frame, and a bake has the tilts that are seen from the front.
        let view = View { yaw: 0.0, pitch: 0.0, zoom, orthographic: true, ..View::default() };
        let camera = view.camera(whole.mesh().into(), UVec2::splat(SIDE).as_vec2());
        // With no culling, each segment is a blade of its own and has a halo, as in a bake.
        let shot = Shot { culls: false, ..Shot::new(camera, look.clone(), playhead) };
        let whole = whole.melted(look.melt);
        let frost = whole.clone().until(playhead);
        let sampler = Sampler::new(&frost, &whole, &look, playhead);

        let [mut inputs, mut coats, mut texels] = [(); 3].map(|()| Tally::default());
        let mut memory = Memory::default();
        for (pixel, pages) in (0_u32..).zip(probe(&renderer, &shot, samples)).filter(|(_, pages)| pages[1].w > 0.8) {
            let [place, normal, blade, veil, grain, strata, mist, coat, rest, halo] = pages;
            assert_eq!(rest.w, crate::scene::ice::HALO_RADIUS, "the view is near enough for the usual halos");
            let normal = normal.truncate();
            let tangents = <[Vec3; 2]>::from(normal.any_orthonormal_pair()).map(Vec3x8::from);
            let spot = Spots {
                point: place.truncate().into(),
                normal: normal.into(),
                outward: normal,
                tangents,
                footprint: place.w,
            };
            sampler.enter(place.truncate(), 0.0, normal, place.w, &mut memory);
            let drawn = Plate {
                height: F32x8::of(blade.w),
                slope: blade.truncate().into(),
                body: F32x8::of(grain.w),
                density: F32x8::of(veil.w),
                ..Plate::bare(place.w)
            };

            // The layer keeps heights and bodies in steps of 0.012, slopes in steps of 0.004, and the rest in half floats.
            let plate = sampler.plate_at(&spot, &memory);
            if plate.height[0].max(blade.w) > -0.2 {
                inputs.numbers("blade height", 0.008, plate.height, blade.w);
                inputs.vectors("blade slope", 0.008, plate.slope, blade.truncate());
                inputs.numbers("blade body", 0.012, plate.body, grain.w);
            }
            // Halos are drawn at every other pixel. Each is added in half floats, so the rounding grows with their sum.
            if pixel.is_multiple_of(2) && (pixel / SIDE).is_multiple_of(2) {
                let scale = halo.x.max(1.0);
                inputs.numbers("density", 0.02, plate.density / scale, halo.x / scale);
            }
            inputs.vectors("veil", 0.003, sampler.veil.at(spot.point), veil.truncate());

            // From the shader's own inputs, only rounding is left.
            let ours = sampler.strata_at(&spot, &drawn, veil.truncate().into());
            let our_coat = ours.coat(&spot, &drawn);
            coats.numbers("ridge", 1e-3, ours.ridge, strata.x);
            coats.numbers("blade cover", 1e-3, ours.blade, strata.y);
            coats.numbers("film", 1e-3, ours.film, strata.z);
            coats.numbers("blade depth", 1e-3, ours.blade_depth, strata.w);
            coats.vectors("grain", 1e-3, ours.grain, grain.truncate());
            coats.numbers("dew", 1e-3, ours.dew, rest.x);
            coats.numbers("wet", 1e-3, ours.thaw.wet, rest.y);
            coats.numbers("mist", 1e-3, ours.mist.cover, mist.w);
            coats.vectors("mist slope", 1e-3, ours.mist.slope, mist.truncate());
            coats.numbers("cover", 1e-3, our_coat.cover, coat.w);
            coats.vectors("slope", 1e-3, our_coat.slope * our_coat.cover, coat.w * coat.truncate());
            if mist.w == 0.0 && coat.w > 0.01 {
                coats.numbers("depth", 1e-3, ours.depth(&our_coat, look.whiteness), rest.z);
            }

            // What goes into the maps, from the bake's own inputs.
            let texel = sampler.texels_at(&spot, F32x8::of(0.0), &mut memory)[0];
            let [mask, haze, thickness] =
                [texel.mask, texel.haze, texel.thickness].map(|byte| F32x8::of(f32::from(byte) / 255.0));
            texels.numbers("haze", 0.05, haze, mist.w);
            if ours.bead.cover[0] == 0.0 {
                let film = FILM_MASK / FILM_COVER * strata.z;
                texels.numbers("mask", 0.05, mask, strata.y + film * (1.0 - strata.y));
            }
            if mist.w == 0.0 && coat.w > 0.3 {
                texels.numbers("thickness", 0.03, thickness, 1.0 - (-EXTINCTION * rest.z).exp());
            }
            let [u, v] = texel.tilt.map(|byte| f32::from(byte) / 127.5 - 1.0);
            let leaning = (normal + SLOPE_LEAN * coat.w * coat.truncate()).normalize();
            texels.vectors("normal", 0.04, tangents[0] * u + tangents[1] * v, leaning.reject_from_normalized(normal));
        }
        // Dew is the first to melt.
        let absent: &[&str] = if look.melt > 0.0 { &["mist slope", "haze"] } else { &["wet"] };
        let faults = [inputs.faults(0.01, absent), coats.faults(0.001, absent), texels.faults(0.01, absent)].concat();
        assert!(faults.is_empty(), "{faults:#?}");
    }
}

#[test]
fn on_a_pane() {
    Case::new(Model::Pane).compare();
}

#[test]
fn on_a_curved_model_with_thick_white_ice() {
    let case = Case::new(Model::Vase);
    Case { look: Look { thickness: 1.8, whiteness: 1.5, haze: 1.0, ..case.look }, ..case }.compare();
}

#[test]
fn where_detail_fades_into_its_mean() {
    Case { zoom: 3.0, samples: 1, ..Case::new(Model::Pane) }.compare();
}

#[test]
fn as_it_melts() {
    let case = Case::new(Model::Pane);
    Case { look: Look { melt: 0.4, ..case.look }, ..case }.compare();
}

#[test]
fn as_it_grows() {
    Case { playhead: 0.6, ..Case::new(Model::Pane) }.compare();
}
