//! Other machines than the usual: a GPU that is short of memory, is lost or will not start, OpenGL, and Wayland.

use crate::cli::{program, read_png, refusal};
use crate::xvfb::{Desktop, PICTURE, Stopped, program_at_home, until};
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

/// Builds `tests/drivers/frail.c`, and returns the variables that make a program use it.
fn frail_gpu(folder: &Path, mebibytes: u32) -> Vec<(&'static str, String)> {
    let (library, manifest) = (folder.join("frail.so"), folder.join("frail.json"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/drivers/frail.c");
    let built = Command::new("cc").args(["-shared", "-fPIC", source, "-ldl", "-o"]).arg(&library).status();
    assert!(built.unwrap().success());
    let driver = serde_json::json!({"library_path": library, "api_version": "1.3.0"});
    fs::write(&manifest, serde_json::json!({"file_format_version": "1.0.0", "ICD": driver}).to_string()).unwrap();
    vec![
        ("VK_ICD_FILENAMES", manifest.display().to_string()),
        ("WGPU_BACKEND", "vulkan".into()),
        ("FRAIL_MIB", mebibytes.to_string()),
    ]
}

fn picture(folder: &Path, recipe: &str, variables: &[(&str, String)]) -> Vec<u8> {
    let output = program(folder, &format!("render {recipe} -o a.png")).envs(variables.to_vec()).output().unwrap();
    assert!(output.status.success(), "{recipe}: {}", String::from_utf8_lossy(&output.stderr));
    read_png(&folder.join("a.png")).1
}

#[test]
fn any_picture_fits_in_256_mib_and_with_too_little_the_cause_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let gpu = frail_gpu(path, 256);
    for recipe in [
        "--size 1920x1080 --samples 1 --set bit_depth=16 --set surface=metal",
        "--size 3300x3300 --samples 2 --set bit_depth=16 --set floor=true --set light=fast",
        "--size 1920x1080 --set style=lines",
    ] {
        let bytes = picture(path, &format!("vase --segments 3000 {recipe}"), &gpu);
        assert!(bytes.iter().step_by(16).filter(|&&red| red > 150).count() > 2000, "{recipe}");
    }
    let output = program(path, "render vase --segments 3000 -o b.png").envs(frail_gpu(path, 64)).output().unwrap();
    assert!(refusal(output).to_lowercase().contains("memory") && !path.join("b.png").exists());
}

#[test]
fn the_window_outlives_a_lost_device_with_its_work() {
    let mut desktop = Desktop::new();
    desktop.variables = frail_gpu(desktop.folder(), 256);
    desktop.launch("pane --segments 3000 --progress 1 --set light=fast");
    desktop.act("key a; mousemove 250 250 click 1; mousemove 300 10 key v");
    let (before, frost) = (desktop.title(), desktop.bright_points());
    fs::write(desktop.path("lose"), "").unwrap();
    desktop.act("mousemove 5 300; mousemove 300 10");
    assert!(!desktop.path("lose").exists() && before.contains('*') && desktop.title() == before);
    assert!(frost > 2000 && desktop.bright_points().abs_diff(frost) < frost / 50);
    let directed = desktop.pixels(PICTURE);
    desktop.act("key ctrl+z");
    assert!(desktop.pixels(PICTURE) != directed);
    desktop.press("ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn an_adapter_that_will_not_start_is_tried_once_and_another_takes_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let recipe = "vase --segments 3000 --size 120x120 --set style=lines";
    let mut variables = frail_gpu(path, 256);
    fs::write(path.join("refusals"), "").unwrap();
    let alone = program(path, &format!("render {recipe} -o a.png")).envs(variables.clone()).output().unwrap();
    assert!(refusal(alone).contains("would not start"));
    assert_eq!(fs::read_to_string(path.join("refusals")).unwrap().lines().count(), 1);

    variables.push(("WGPU_BACKEND", "vulkan,gl".into()));
    let drawn = picture(path, recipe, &variables);
    assert_eq!(fs::read_to_string(path.join("refusals")).unwrap().lines().count(), 2);
    assert!(drawn == picture(path, recipe, &[("WGPU_BACKEND", "gl".into())]));
}

#[test]
fn opengl_draws_what_vulkan_draws() {
    let folder = tempfile::tempdir().unwrap();
    for recipe in
        ["--set style=lines --preset hoar --set zoom=5", "--preset hoar --samples 4", "--samples 4 --melt 0.3"]
    {
        let recipe = format!("vase --segments 8000 --size 240x240 --set light=fast {recipe}");
        let [gl, vulkan] =
            ["gl", "vulkan"].map(|name| picture(folder.path(), &recipe, &[("WGPU_BACKEND", name.into())]));
        let apart = gl.iter().zip(&vulkan).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / gl.len() as f64;
        assert!(apart < 0.5, "{recipe}: {apart}");
    }
}

#[test]
fn on_wayland_the_window_names_itself_and_draws_frame_after_frame() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-gl", "--no-config", "--socket=screen", "--idle-time=0"]);
    weston.env("XDG_RUNTIME_DIR", path).stderr(Stdio::null());
    let _weston = Stopped(weston.spawn().expect("weston is missing; scripts/test installs it"));
    until("Weston", || path.join("screen").exists().then_some(()));

    let mut command = program_at_home(path, "pane --segments 2000");
    command.env("WAYLAND_DISPLAY", "screen").env("WAYLAND_DEBUG", "client");
    let mut app = Stopped(command.stderr(File::create(path.join("log")).unwrap()).spawn().unwrap());
    let log = until("twenty frames", || {
        let log = fs::read_to_string(path.join("log")).unwrap();
        assert!(app.0.try_wait().unwrap().is_none(), "{log}");
        (log.matches(".frame(").count() >= 20).then_some(log)
    });
    assert!(log.contains(r#"set_app_id("frostwork")"#) && log.contains(r#"set_title("pane - Frostwork")"#));
}
