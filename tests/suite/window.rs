use crate::cli::{TETRAHEDRON, json, read_png};
use crate::xvfb::{Desktop, PICTURE, until};
use std::fs;

/// `frost` says how much of it is on the screen, given the picture at the start of the timeline.
fn assert_frost_grows_and_the_timeline_goes_both_ways(desktop: &mut Desktop, frost: fn(&Desktop, &[[u8; 3]]) -> usize) {
    desktop.rest();
    let finished = desktop.pixels(PICTURE);
    desktop.act("key Home");
    let bare = desktop.pixels(PICTURE);
    let none = frost(desktop, &bare);
    desktop.act("key --repeat 24 Right");
    let (part, before) = (frost(desktop, &bare), desktop.pixels(PICTURE));
    desktop.act("key Right Right Right");
    assert!(desktop.pixels(PICTURE) != before);
    for key in ["key space", "key r"] {
        desktop.act(key);
        assert!(desktop.pixels(PICTURE) == finished, "{key} plays to the same end");
    }
    let whole = frost(desktop, &bare);
    assert!(whole > 3000 && desktop.title() == "vase - Frostwork", "{whole}");
    assert!(none < whole / 20 && part > whole / 20 && part < whole, "{none}, then {part}, of {whole}");
    desktop.press("ctrl+q");
    assert!(desktop.exit_status().success());
}

#[test]
fn ice_grows_by_itself_and_the_timeline_goes_both_ways() {
    let mut desktop = Desktop::new();
    desktop.launch("--segments 8000 --set duration=2 --set light=fast");
    assert_frost_grows_and_the_timeline_goes_both_ways(&mut desktop, Desktop::changed_from);
}

#[test]
fn lines_grow_by_themselves_and_the_timeline_goes_both_ways() {
    let mut desktop = Desktop::full_size();
    desktop.launch("--segments 8000 --set duration=2 --set style=lines");
    assert_frost_grows_and_the_timeline_goes_both_ways(&mut desktop, |desktop, _| desktop.bright_points());
}

#[test]
fn the_mouse_and_keys_steer_the_camera_and_a_new_seed_regrows() {
    let mut desktop = Desktop::new();
    desktop.launch("--segments 8000 --progress 0.8 --set yaw=0 --set pitch=0 --set light=fast");
    desktop.rest();
    let front = desktop.pixels(PICTURE);
    for (change, undo) in [
        ("mousemove 300 300 mousedown 1; mousemove 380 330; mouseup 1", "key 1"),
        ("mousemove 300 300 mousedown 3; mousemove 340 330; mouseup 3", "key f"),
        ("mousemove 330 350 click 4 click 4", "key f"),
        ("mousemove 250 330 click --repeat 2 --delay 40 1", "key f"),
        ("key 3", "key 1"),
        ("key 7", "key 1"),
        ("key 5", "key 5"),
        ("key h", "key h"),
        ("key n", "key ctrl+z"),
        ("mousemove 300 10 windowsize WINDOW 600 400", "windowsize WINDOW 920 644"),
    ] {
        desktop.act(change);
        assert!(desktop.pixels(PICTURE) != front, "{change} changed nothing");
        desktop.act(undo);
        assert!(desktop.pixels(PICTURE) == front, "{undo} did not undo {change}");
    }
    desktop.act("key F12");
    let (size, bytes) = read_png(&desktop.path("frostwork-001.png"));
    // A pixel is two points wide and high.
    let bright = 4 * bytes.chunks(4).filter(|pixel| pixel[1] > 170).count();
    assert!(2 * size.0 == 590 && bright > 2000, "{size:?}, {bright}");
}

#[test]
fn files_open_reload_and_export_and_a_failure_keeps_the_scene() {
    let mut desktop = Desktop::new();
    fs::write(desktop.path("good.obj"), TETRAHEDRON).unwrap();
    fs::write(desktop.path("bad.obj"), "v 0 0 0\nf 1 2 9\n").unwrap();
    desktop.launch("--segments 5000 --set duration=0.5 --set light=fast");
    desktop.act("key ctrl+o; type good.obj; key Return");
    assert_eq!(desktop.title(), "good.obj - Frostwork");
    assert!(fs::read_to_string(desktop.path("frostwork/recent.json")).unwrap().contains("good.obj"));
    let good = desktop.pixels(PICTURE);

    desktop.act("key ctrl+o; type bad.obj; key Return");
    let red = desktop.pixels([20, 30, 570, 150]).iter().filter(|pixel| **pixel == [0x4a, 0x1e, 0x24]).count();
    assert!(red > 3000 && desktop.pixels(PICTURE) == good && desktop.title() == "good.obj - Frostwork");

    fs::write(desktop.path("good.obj"), TETRAHEDRON.replace("v 2 0 0", "v 5 1 0")).unwrap();
    until("the reload", || (desktop.pixels(PICTURE) != good).then_some(()));
    desktop.act("key ctrl+e; key Return; type window.ply; key Return");
    json(desktop.folder(), "grow good.obj --segments 5000 -o cli.ply --json");
    assert!(fs::read(desktop.path("window.ply")).unwrap() == fs::read(desktop.path("cli.ply")).unwrap());
}

#[test]
fn a_query_file_opens_in_its_demo_where_shapes_drag_and_copy_and_paste() {
    let mut desktop = Desktop::full_size();
    fs::write(desktop.path("cases.jsonl"), crate::queries::SAMPLES.lines().skip(1).collect::<Vec<_>>().join("\n"))
        .unwrap();
    desktop.launch("cases.jsonl --segments 1000");
    desktop.rest();
    let headline = |desktop: &Desktop| {
        let pixels = desktop.pixels([150, 40, 450, 75]);
        [0, 1]
            .map(|channel| pixels.iter().filter(|pixel| pixel[channel] > 170 && pixel[1 - channel] < 120).count() > 50)
    };
    assert_eq!(headline(&desktop), [true, false], "red for colliding");
    desktop.act("mousemove 295 170 mousedown 1; mousemove 300 100; mouseup 1");
    assert_eq!(headline(&desktop), [false, true], "green for apart");
    desktop.act("key ctrl+c; key Next Next");
    assert_ne!(headline(&desktop), [false, true]);
    desktop.act("key ctrl+v");
    assert_eq!(headline(&desktop), [false, true]);
}

#[test]
fn directed_frost_is_undone_saved_recovered_and_reopened_bit_for_bit() {
    let mut desktop = Desktop::new();
    desktop.launch("pane --segments 5000 --progress 1 --set light=fast");
    desktop.act(
        "key a; mousemove 250 250 click 1; key b; mousemove 350 200 mousedown 1; mousemove 380 400; mouseup 1; mousemove 300 10 key v",
    );
    let brushed = desktop.pixels(PICTURE);
    desktop.act(
        "key c; mousemove 170 330 mousedown 1; mousemove 290 330; mousemove 230 440; mouseup 1; mousemove 300 10 key v",
    );
    let cleared = desktop.pixels(PICTURE);
    assert!(cleared != brushed && desktop.pixels([215, 345, 245, 385]).iter().all(|pixel| pixel[1] < 120));
    desktop.act("key ctrl+z");
    assert!(desktop.pixels(PICTURE) == brushed);
    desktop.act("key ctrl+shift+z");
    assert!(desktop.pixels(PICTURE) == cleared && desktop.title() == "pane* - Frostwork");

    // Launching again kills the first window, as a crash would.
    desktop.launch("--segments 1000 --progress 1");
    desktop.act("key Return; key End");
    assert!(desktop.pixels(PICTURE) == cleared);
    desktop.act("key ctrl+q; key Return; type work");
    desktop.press("Return");
    assert!(desktop.exit_status().success() && fs::read_dir(desktop.path("frostwork/recovery")).unwrap().count() == 0);
    let saved = fs::read_to_string(desktop.path("work.frost")).unwrap();
    assert!(
        saved.contains(json(desktop.folder(), "grow work.frost -o cli.usda --json")["hash"].as_str().unwrap())
            && saved.matches("[[strokes]]").count() == 3
    );

    desktop.launch("work.frost --progress 1");
    desktop.rest();
    assert!(desktop.pixels(PICTURE) == cleared && desktop.title() == "work.frost - Frostwork");
    desktop.act("key ctrl+e; key Return; type window; key Return");
    assert!(fs::read(desktop.path("window.usda")).unwrap() == fs::read(desktop.path("cli.usda")).unwrap());
}

#[test]
fn memory_is_flat_over_a_hundred_regrows_and_orbits() {
    let mut desktop = Desktop::new();
    desktop.launch("--segments 2000 --progress 1 --set surface=glaze --set zoom=0.5");
    desktop.press("Shift_L windowsize WINDOW 560 360");
    desktop.act("key p");
    let mut megabytes = Vec::new();
    // The first round after a rest takes about 30 MB, once.
    for rounds in [20, 100] {
        for round in 0..rounds {
            desktop.press(&format!(
                "n sleep 0.2 mousemove 200 200 mousedown 1 mousemove {} 210 sleep 0.1 mouseup 1",
                220 + round
            ));
            // Every tenth is also drawn at rest.
            if round % 10 == 9 {
                desktop.rest();
            }
        }
        megabytes.push(desktop.megabytes());
    }
    assert!(megabytes[1] < megabytes[0] + 25, "{megabytes:?}");
}

#[test]
fn a_clip_export_outlives_resizing_the_window() {
    let mut desktop = Desktop::new();
    desktop.launch(
        "pane --segments 1000 --progress 1 --set duration=1 --set width=295 --set height=270 --set samples=2 --set clip_format=gif --set light=fast",
    );
    desktop.act("key ctrl+m; key Return; type clip.gif");
    desktop.press("Return");
    let mut resizes = 0;
    until("the clip", || {
        resizes += 1;
        desktop.press(&format!("Shift_L windowsize WINDOW {} 400", 600 + resizes % 7 * 10));
        desktop.path("clip.gif").exists().then_some(())
    });
    assert!(resizes > 5);
}

#[test]
fn the_first_scene_is_ice_that_grows_refines_and_sleeps() {
    let mut desktop = Desktop::full_size();
    desktop.launch("");
    desktop.press("End windowsize WINDOW 640 360");
    desktop.rest();
    // Above the hint, which takes two lines here.
    let area = [20, 70, 290, 190];
    let grain = |pixels: &[[u8; 3]]| pixels.windows(2).filter(|pair| pair[0][1].abs_diff(pair[1][1]) > 8).count();
    let iced = desktop.pixels(area);
    desktop.act("key Home");
    assert!(grain(&iced) > 4000 && grain(&desktop.pixels(area)) < 400, "{}", grain(&iced));
    desktop.act("key End");
    assert!(desktop.pixels(area) == iced, "refining ends in the same picture");
    desktop.press("ctrl+q");
    assert!(desktop.exit_status().success());
}
