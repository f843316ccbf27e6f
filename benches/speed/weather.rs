//! Hoar: beside ferns, beside itself on a larger model, and beside the bare model in traced light.

use crate::inputs::Inputs;
use crate::timing::{best, in_own_process, longer, with_threads};
use crate::{Outcome, program};
use frostwork::{Frost, Preset, Settings};

/// In metres: a size at which a model has more than a million crystals.
const LARGE: f32 = 2.0;
const TRIES: usize = 3;
/// A sample's time is the difference between renders with these many.
const SAMPLES: [u32; 2] = [2, 10];

pub fn hoar(metres: f32) -> Settings {
    let mut settings = Settings::preset(Preset::Hoar);
    (settings.segments, settings.real_size) = (1_000_000, metres);
    settings
}

pub fn run(inputs: &Inputs) -> Outcome {
    // Each has a process of its own, so no exposure is known beforehand.
    let grown = |job: &str| in_own_process(TRIES, job, &inputs.mesh_path);
    let [ferns, _, segments] = grown("1000000")?;
    let [seconds, _, crystals] = grown(&format!("hoar={LARGE}"))?;
    longer(&format!("Exposure and {crystals} crystals"), seconds, &format!("{segments} segments of ferns"), ferns);
    let [larger, bytes, _] = grown(&format!("hoar={}", LARGE * 10.0_f32.sqrt()))?;
    longer(&format!("Ten times the area, in {:.0} MB at peak", bytes / 1e6), larger, "a tenth of it", seconds);

    let mesh = inputs.mesh.repaired()?;
    let [winter, fern] = [Preset::Winter, Preset::Fern].map(|preset| {
        let mut settings = Settings::preset(preset);
        let moved = || {
            settings.curl += 1.0;
            Frost::grow(&mesh, &settings)
        };
        with_threads(2, || best(2 * TRIES, moved))
    });
    longer("`winter` again, after a slider has moved", winter, "`fern`", fern);

    let (program, folder) = (program::build()?, tempfile::tempdir()?);
    std::fs::copy(&inputs.mesh_path, folder.path().join("model.obj"))?;
    let [frosted, bare] = ["", " --set hoar_amount=0"].map(|bare| {
        let recipe = format!("model.obj --preset hoar --segments 1000000 --set real_size={LARGE}{bare}");
        let [few, many] = SAMPLES
            .map(|samples| program::render_time(&program, folder.path(), &format!("{recipe} --samples {samples}")));
        (many - few) / f64::from(SAMPLES[1] - SAMPLES[0])
    });
    longer("A traced 1080p sample with those crystals", frosted, "the bare model", bare);
    Ok(())
}
