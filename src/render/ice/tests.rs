use crate::base::colour::to_linear;
use crate::render::picture::Picture;
use crate::render::tests::{compute, difference, light, take};
use crate::render::{Gpu, PictureOptions, Renderer, Shot};
use crate::scene::camera::View;
use crate::scene::look::{Backdrop, Look, Material, Style};
use crate::scene::tone::light_for;
use crate::{Frost, Mesh, Model, Preset, Progress, Settings};
use glam::{Vec2, Vec3};

const ONE_SAMPLE: PictureOptions = PictureOptions { samples: Some(1), ..PictureOptions::PLAIN };

struct Studio {
    renderer: Renderer,
    frost: Frost,
    look: Look,
}

impl Studio {
    fn new(model: Model, settings: Settings, look: Look) -> Self {
        let frost = Frost::grow(&Mesh::embedded(model), &settings).unwrap();
        let mut renderer = Renderer::new(Gpu::headless().unwrap());
        renderer.light(&look, &Progress::default()).unwrap();
        renderer.show(&frost, Style::Ice);
        Self { renderer, frost, look }
    }

    fn shot(&self, view: &View, side: f32, playhead: f32) -> Shot {
        let camera = view
            .camera(self.frost.mesh().into(), Vec2::splat(side))
            .focused_on(&crate::mesh::Instance::alone(self.frost.mesh(), self.frost.pose().cloned()).into());
        Shot::new(camera, self.look.clone(), playhead)
    }

    fn take(&self, view: &View, side: f32, playhead: f32) -> Picture {
        take(&self.renderer, &self.shot(view, side, playhead))
    }
}

fn with(segments: u32) -> Settings {
    Settings { segments, ..Settings::ferns() }
}

/// The pane fills the picture.
fn close() -> View {
    View { yaw: 0.0, pitch: 0.0, zoom: 2.6, ..View::default() }
}

/// A Radiance file with one grey above the horizon and another below.
fn two_tone_sky(above: u8, below: u8) -> tempfile::NamedTempFile {
    let mut bytes = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 16 +X 32\n".to_vec();
    for grey in [above, below] {
        bytes.extend([grey, grey, grey, 128].repeat(8 * 32));
    }
    let file = tempfile::Builder::new().suffix(".hdr").tempfile().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn white_under(sky: &tempfile::NamedTempFile, surface: Material) -> Look {
    let environment = sky.path().display().to_string();
    Look { environment, surface, surface_color: 0xffffff, frost_color: 0xffffff, ..Look::default() }
}

/// The mean step in green from each pixel to the next, in these rows.
fn detail(picture: &Picture, rows: std::ops::Range<usize>) -> f32 {
    let pixels = &picture.pixels[rows.start * picture.size.x as usize..rows.end * picture.size.x as usize];
    pixels.windows(2).map(|pair| f32::from(pair[0][1].abs_diff(pair[1][1]))).sum::<f32>() / pixels.len() as f32
}

#[test]
fn under_an_even_sky_ice_and_glass_give_back_the_skys_own_light() {
    let sky = two_tone_sky(64, 64);
    let studio = Studio::new(Model::Pane, with(8000), white_under(&sky, Material::Glass));
    let options = PictureOptions { keeps_light: true, ..PictureOptions::PLAIN };
    for (playhead, tolerance) in [(0.0, 0.03), (0.5, 0.1), (1.0, 0.1)] {
        let picture = studio.renderer.picture(&studio.shot(&close(), 96.0, playhead), options, &Progress::default());
        let mean = picture.unwrap().light.iter().map(|pixel| pixel[1]).sum::<f32>() / (96.0 * 96.0);
        assert!((mean / 0.25 - 1.0).abs() < tolerance, "{mean} at {playhead}");
    }
}

#[test]
fn ice_is_bright_against_dark_ground_and_dark_against_bright_sky() {
    let sky = two_tone_sky(255, 3);
    let studio = Studio::new(Model::Pane, with(8000), white_under(&sky, Material::Glass));
    let [bare, iced] = [0.0, 1.0].map(|playhead| studio.take(&close(), 96.0, playhead));
    let band = |picture: &Picture, row: usize| {
        picture.pixels[row * 96..(row + 16) * 96].iter().map(|pixel| to_linear(pixel[1])).sum::<f32>()
    };
    assert!(band(&iced, 0) < 0.9 * band(&bare, 0) && band(&iced, 80) > 3.0 * band(&bare, 80));
}

#[test]
fn at_the_start_the_model_is_bare_and_then_it_whitens() {
    let look = Look { surface: Material::Glaze, ..Look::default() };
    let [one, other] = [Settings::preset(Preset::Fern), Settings::preset(Preset::Rime)]
        .map(|settings| Studio::new(Model::Vase, Settings { segments: 6000, ..settings }, look.clone()));
    let [bare, part, whole] = [0.0, 0.4, 1.0].map(|playhead| one.take(&View::default(), 96.0, playhead));
    assert!(bare.pixels == other.take(&View::default(), 96.0, 0.0).pixels);
    assert!(1.1 * light(&bare) < light(&part) && 1.1 * light(&part) < light(&whole));
}

#[test]
fn frost_shows_on_a_white_model() {
    let look = Look { surface: Material::Glaze, surface_color: 0xffffff, ..Look::default() };
    let studio = Studio::new(Model::Pane, with(8000), look);
    let [bare, iced] = [0.0, 1.0].map(|playhead| detail(&studio.take(&close(), 160.0, playhead), 0..160));
    assert!(bare < 1.0 && iced > 3.0, "{bare} bare, {iced} iced");
}

#[test]
fn tiles_join_without_a_seam_through_glass_and_an_open_lens() {
    let studio = Studio::new(Model::Vase, with(10_000), Look { floor: true, ..Look::default() });
    let shot = studio.shot(&View { aperture: 0.02, ..View::default() }, 200.0, 0.7);
    let options = PictureOptions { samples: Some(2), ..PictureOptions::PLAIN };
    let [tiled, whole] = [128, 256].map(|side| {
        studio
            .renderer
            .picture_in_tiles(std::slice::from_ref(&shot), options, glam::UVec2::splat(side), &Progress::default())
            .unwrap()
    });
    let at_seam: u32 =
        (127 * 200..129 * 200).map(|at| u32::from(tiled.pixels[at][1].abs_diff(whole.pixels[at][1]))).sum();
    assert!(difference(&tiled, &whole) < 0.3 && at_seam < 400, "{}, {at_seam}", difference(&tiled, &whole));
}

#[test]
fn from_afar_it_keeps_its_brightness_and_does_not_shimmer() {
    let studio = Studio::new(Model::Pane, with(60_000), Look { surface: Material::Glaze, ..Look::default() });
    let view = View { orthographic: true, ..close() };
    let single = |view: &View, side| {
        studio.renderer.picture(&studio.shot(view, side, 1.0), ONE_SAMPLE, &Progress::default()).unwrap()
    };
    // Each halving of the size is a stage of a dolly.
    let lights = [400.0, 200.0, 100.0, 50.0, 25.0].map(|side| light(&single(&view, side)));
    assert!(lights.windows(2).all(|pair| (pair[1] / pair[0] - 1.0).abs() < 0.15), "{lights:?}");
    // Without shimmer, a twentieth of a pixel's move changes the picture far less than a whole pixel's does.
    let still = single(&view, 50.0);
    let [slight, whole] =
        [0.0008, 0.016].map(|pivot_x| difference(&still, &single(&View { pivot_x, ..view.clone() }, 50.0)));
    assert!(slight < 0.25 * whole, "{slight} against {whole}");
}

#[test]
fn an_open_lens_keeps_the_plane_of_focus_sharp_and_the_focus_moves() {
    let studio = Studio::new(Model::Pane, with(20_000), Look::default());
    let view = View { yaw: 0.0, pitch: 60.0, zoom: 4.0, ..View::default() };
    let [sharp, middle, nearer] = [(0.0, 0.0), (0.08, 0.0), (0.08, -0.2)]
        .map(|(aperture, focus)| studio.take(&View { aperture, focus, ..view.clone() }, 128.0, 1.0));
    let kept = |picture, rows: std::ops::Range<usize>| detail(picture, rows.clone()) / detail(&sharp, rows);
    assert!(kept(&middle, 62..66) > 0.7 && kept(&middle, 0..20) < 0.5);
    assert!(kept(&nearer, 62..66) < 0.8 * kept(&middle, 62..66) && kept(&nearer, 0..20) > kept(&middle, 0..20));
}

#[test]
fn autofocus_finds_the_near_side_of_a_solid() {
    let studio = Studio::new(Model::Vase, with(60_000), Look { surface: Material::Glaze, ..Look::default() });
    let [sharp, automatic, on_pivot] = [(0.0, true), (0.05, true), (0.05, false)].map(|(aperture, autofocus)| {
        detail(&studio.take(&View { aperture, autofocus, zoom: 3.0, ..View::default() }, 96.0, 1.0), 38..58)
    });
    assert!(automatic > 0.7 * sharp && on_pivot < 0.5 * sharp, "{sharp}, {automatic}, {on_pivot}");
}

#[test]
fn hoar_breaks_the_outline() {
    let covered = |hoar_amount| {
        let settings = Settings { segments: 20_000, hoar_amount, crystal_mm: 15.0, ..Settings::preset(Preset::Hoar) };
        let studio = Studio::new(Model::Vase, settings, Look { surface: Material::Metal, ..Look::default() });
        let options = PictureOptions { transparent: true, ..PictureOptions::PLAIN };
        let picture =
            studio.renderer.picture(&studio.shot(&View::default(), 128.0, 1.0), options, &Progress::default());
        picture.unwrap().pixels.iter().map(|pixel| f32::from(pixel[3])).sum::<f32>()
    };
    let growth = covered(2.0) / covered(0.0);
    assert!((1.02..1.3).contains(&growth), "{growth}");
}

#[test]
fn a_plain_backdrop_has_the_colour_that_was_asked_for() {
    for background in [0x3070b0, 0xff8000] {
        let look = Look { backdrop: Backdrop::Colour, background, exposure: 2.0, glow: 0.0, ..Look::default() };
        let corner = Studio::new(Model::Vase, with(500), look).take(&View::default(), 48.0, 1.0).pixels[0];
        let asked = &background.to_be_bytes()[1..];
        assert!(corner.iter().zip(asked).all(|(seen, asked)| seen.abs_diff(*asked) <= 1), "{corner:?}");
    }
}

#[test]
fn the_filmic_curve_and_its_inverse_agree() {
    let shown = [Vec3::ZERO, Vec3::splat(0.02), Vec3::new(0.1, 0.4, 0.7), Vec3::X, Vec3::ONE];
    let lights = shown.map(|colour| light_for(colour).extend(0.0).to_array());
    let results = compute("post/tone_map", "vec4f(film(it.rgb), 0.0)", &lights);
    for (colour, result) in shown.into_iter().zip(results) {
        assert!(colour.distance(Vec3::from_slice(&result)) < 1e-3, "{colour} became {result:?}");
    }
}
