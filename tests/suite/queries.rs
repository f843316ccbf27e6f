use crate::cli::{TETRAHEDRON, program, run};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

pub const SAMPLES: &str = include_str!("../samples/queries.jsonl");

fn agrees(got: &Value, want: &Value) -> bool {
    match want {
        Value::Number(number) => got.as_f64().is_some_and(|got| (got - number.as_f64().unwrap()).abs() < 1e-4),
        Value::Array(items) => got
            .as_array()
            .is_some_and(|got| got.len() == items.len() && got.iter().zip(items).all(|(a, b)| agrees(a, b))),
        Value::Object(members) => members.iter().all(|(key, want)| got.get(key).is_some_and(|got| agrees(got, want))),
        _ => got == want,
    }
}

fn answers(text: &[u8]) -> (Option<i32>, Vec<Value>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("in")).unwrap();
    std::fs::write(folder.path().join("in/t.obj"), TETRAHEDRON).unwrap();
    std::fs::write(folder.path().join("in/q.jsonl"), text).unwrap();
    let output = run(folder.path(), "query in/q.jsonl");
    (output.status.code(), output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect())
}

#[test]
fn every_kind_is_answered_however_the_file_was_saved() {
    let windows = format!("\u{feff}{}\r\n", SAMPLES.replace('\n', "\r\n"));
    for text in
        [SAMPLES.into(), windows.clone().into_bytes(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let (status, answers) = answers(&text);
        assert_eq!((status, answers.len()), (Some(0), SAMPLES.lines().count()));
        for (line, answer) in SAMPLES.lines().zip(answers) {
            assert!(agrees(&answer, &serde_json::from_str::<Value>(line).unwrap()["expect"]), "{line}\n{answer}");
        }
    }
}

#[test]
fn a_wrong_line_gets_an_error_in_its_place_and_the_rest_are_answered() {
    let square = r#""b": {"circle": {"center": [0, 0], "radius": 1}}"#;
    let wrong = [
        (r#"{"kind": "obb", "a": {"center": [NaN, 0, 0]}}"#.into(), "NaN"),
        (
            r#"{"kind": "ray_box", "origin": [0,0,0], "direction": [0,0,0], "min": [0,0,0], "max": [1,1,1]}"#.into(),
            "direction is zero",
        ),
        (
            format!(r#"{{"kind": "shapes2d", "a": {{"polygon": [[0,0],[4,0],[1,1],[0,4]]}}, {square}}}"#),
            "a: the polygon is concave at corner 2",
        ),
        (
            format!(r#"{{"kind": "shapes2d", "a": {{"polygon": [[0,0],[1,1],[1,0],[0,1]]}}, {square}}}"#),
            "crosses itself",
        ),
        (r#"{"kind": "segments", "a": [[0,0],[1]], "b": []}"#.into(), "a[1]: expected a list of 2 numbers"),
        (r#"{"kind": "ray_mesh", "mesh": "gone.obj", "rays": []}"#.into(), "gone.obj"),
        (r#"{"kind": "torus"}"#.into(), "one of obb"),
        (r#"{"kind": "obb""#.into(), "not valid JSON"),
        (r#"{"kind": "shapes3d", "a": {"hull": [[0,0,0]], "place": [1,0,0]}}"#.into(), "a.place: unknown key"),
        (format!(r#"{{"kind": "shapes2d", {square}, "motion": [1, 0]}}"#), "motion: unknown key; expected one of `a`"),
        (format!(r#"{{"kind": "shapes2d", {square}, {square}}}"#), "`b` is given twice"),
        (r#"{"kind": "obb", "expect": {"depth": 5, "depth": 2}}"#.into(), "expect: `depth` is given twice"),
        (format!(r#"{{"kind": "shapes2d", {square}}}"#), "`a` is missing"),
        (r#"{"kind": "obb", "a": [[0,0,0], [1,1,1], null]}"#.into(), "a: expected an object, not a list"),
        (r#"{"kind": "segments", "a": [[0,"1"]]}"#.into(), "a[0][1]: expected a number, not \"1\""),
        (r#"{"kind": "segments", "a": [[0,1e31]]}"#.into(), "a[0][1]: expected a number within ±1e30"),
        (r#"{"kind": "ray_triangle", "cull": 1}"#.into(), "cull: expected true or false, not 1"),
        (r#"{"kind": "paths", "floor": [], "pairs": [[[0,0],[1,0,1]]]}"#.into(), "pairs[0]: a point on a floor has 2"),
    ];
    let text: String = wrong.iter().map(|(line, _): &(String, _)| format!("{line}\n")).collect();
    let (status, answers) = answers((text + SAMPLES).as_bytes());
    assert_eq!((status, answers.len()), (Some(1), wrong.len() + SAMPLES.lines().count()));
    for (index, ((_, said), answer)) in wrong.iter().zip(&answers).enumerate() {
        assert!(
            answer["error"]
                .as_str()
                .is_some_and(|error| error.contains(said) && error.starts_with(&format!("line {}:", index + 1))),
            "{answer}"
        );
    }
}

#[test]
fn pretty_printed_queries_are_answered_alone_or_in_a_list_and_a_broken_one_takes_no_other_with_it() {
    let queries: Vec<Value> = SAMPLES.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let one_by_one: String = queries.iter().map(|query| format!("{query:#}\n")).collect();
    let plain = answers(SAMPLES.as_bytes());
    assert_eq!(answers(one_by_one.as_bytes()), plain);
    assert_eq!(answers(format!("{:#}", json!(queries)).as_bytes()), plain);
    let (status, found) = answers(format!("{{\n  \"kind\": \"obb\",\n  \"a\": {{,\n}}\n{one_by_one}").as_bytes());
    assert!(status == Some(1) && found[0]["error"].as_str().unwrap().starts_with("line 3:") && found[1..] == plain.1);
}

#[test]
fn a_check_names_each_wrong_answer_and_accepts_another_that_is_as_good() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.obj"), TETRAHEDRON).unwrap();
    let check = |text: &str| {
        std::fs::write(folder.path().join("q.jsonl"), text).unwrap();
        let output = run(folder.path(), "query --check q.jsonl");
        (output.status.success(), String::from_utf8(output.stdout).unwrap().split("worst").next().unwrap().to_owned())
    };
    let count = SAMPLES.lines().count();
    assert_eq!(check(SAMPLES), (true, format!("{count} of {count} agree\n")));
    let wrong = SAMPLES.replace("[true, false]}", "[true, true]}").replacen("\"toi\": 0.5", "\"toi\": 0.51", 1);
    let said = format!(
        "line 5: inside[1]: expected true, but Frostwork has false\nline 11: toi: expected 0.51, but Frostwork has 0.5\n\
        {} of {count} agree\n",
        count - 2
    );
    assert_eq!(check(&wrong), (false, said));
    let cube = json!({"center": [0, 0, 0], "half": [1, 1, 1]});
    for (mtv, contact, is_right) in
        [([0, -2, 0], 0.9, true), ([0, 0, 2], 0.0, true), ([0, 2, 2], 0.0, false), ([2, 0, 0], 1.1, false)]
    {
        let query = json!({"kind": "obb", "a": cube, "b": cube, "expect": {"mtv": mtv, "contact": [contact, 0, 0]}});
        assert_eq!(check(&query.to_string()).0, is_right, "{query}");
    }
    // Far from the origin, a point is held as closely as single precision allows.
    for (x, is_right) in [(5001.001, true), (5001.4, false)] {
        let [a, b] = [[[5000, 0], [5004, 0]], [[5001, -1], [5001, 1]]];
        let query = json!({"id": "far", "kind": "segments", "a": a, "b": b, "expect": {"point": [x, 0]}});
        assert_eq!(check(&query.to_string()).0, is_right, "{query}");
    }
    // A ray onto the edge of faces 1 and 2.
    for (triangle, normal, is_right) in
        [(1, [0, -1, 0], true), (2, [-1, 0, 0], true), (1, [-1, 0, 0], false), (0, [0, 0, -1], false)]
    {
        let expect = json!({"triangles": [triangle], "normals": [normal]});
        let query = json!({"kind": "ray_mesh", "mesh": "t.obj", "rays": [[-1, -1, 1, 1, 1, 0]], "expect": expect});
        assert_eq!(check(&query.to_string()).0, is_right, "{query}");
    }
}

#[test]
fn a_check_takes_a_tolerance_names_ids_and_ends_with_the_worst_errors() {
    let folder = tempfile::tempdir().unwrap();
    let line = |id: Value, near: f64| {
        let (min, max) = ([-1, -1, -1], [1, 1, 1]);
        json!({"id": id, "kind": "ray_box", "origin": [-3, 0, 0], "direction": [1, 0, 0], "min": min, "max": max, "expect": {"near": near, "far": 4}})
    };
    std::fs::write(folder.path().join("q.jsonl"), format!("{}\n{}", line(7.into(), 2.001), line("door".into(), 2.25)))
        .unwrap();
    let check = |flags: &str| run(folder.path(), &format!("query --check q.jsonl {flags}"));
    let said = "line 2 (id \"door\"): near: expected 2.25, but Frostwork has 2.0\n1 of 2 agree\n\
        worst error in far: none\nworst error in near: 2.50e-1, on line 2 (id \"door\")\n";
    assert_eq!(String::from_utf8(check("--tolerance 0.01").stdout).unwrap(), said);
    assert!(check("--tolerance 0.2").status.success());
    let result: Value = serde_json::from_slice(&check("--json").stdout).unwrap();
    assert_eq!(result["worst"]["near"], json!({"error": 0.25, "line": 2, "id": "door"}));
    assert_eq!(result["failures"][0]["mismatches"], json!([{"place": "near", "expected": 2.001, "frostwork": 2.0}]));
    assert!(result["agreed"] == 0 && result["checked"] == 2 && result["failures"][0]["id"] == 7);
}

#[test]
fn a_check_fails_a_line_in_which_it_compared_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let ray =
        r#""kind": "ray_box", "origin": [-3, 0, 0], "direction": [1, 0, 0], "min": [-1, -1, -1], "max": [1, 1, 1]"#;
    for (second, said) in [
        (format!("{{{ray}}}"), "it has no `expect`"),
        (format!(r#"{{{ray}, "expect": {{}}}}"#), "nothing in it to compare"),
        (format!(r#"{{{ray}, "expected": {{"near": 7}}}}"#), "expected: unknown key"),
        (r#"{"kind": "enclosure", "stroke": [], "expect": {"inside": []}}"#.into(), "nothing in it to compare"),
    ] {
        std::fs::write(folder.path().join("q.jsonl"), format!("{{{ray}, \"expect\": {{\"near\": 2}}}}\n{second}"))
            .unwrap();
        let output = run(folder.path(), "query --check q.jsonl");
        let printed = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(
            printed.starts_with("line 2: ") && printed.contains(said) && printed.contains("\n1 of 2 agree\n"),
            "{printed}"
        );
    }
}

#[test]
fn a_line_that_is_not_utf8_says_so_and_the_rest_are_answered() {
    let (status, found) =
        answers(&[b"{\"kind\": \"ray_mesh\", \"mesh\": \"T\xfcr.obj\"}\n", SAMPLES.as_bytes()].concat());
    assert_eq!(
        (status, &found[0]["error"]),
        (Some(1), &json!("line 1: this is not UTF-8 text; save the file as UTF-8"))
    );
    assert_eq!(found[1..], answers(SAMPLES.as_bytes()).1);
}

#[test]
fn a_piped_line_is_answered_before_the_next_is_sent() {
    let mut child = program(".".as_ref(), "query -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for x in [1, 3] {
        writeln!(input, "{}", json!({"kind": "segments", "a": [[0, 0], [4, 0]], "b": [[x, -1], [x, 1]]})).unwrap();
        assert!(agrees(&serde_json::from_str(&output.next().unwrap().unwrap()).unwrap(), &json!({"point": [x, 0]})));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn render_draws_each_demo_differently() {
    let (folder, mut seen) = (tempfile::tempdir().unwrap(), vec![]);
    for name in [
        "frost-step",
        "collision-2d",
        "collision-2d:gjk",
        "collision-3d",
        "raycast",
        "container",
        "cross-product",
        "navmesh",
        "placement",
    ] {
        assert!(
            run(
                folder.path(),
                &format!("render --demo {name} --segments 3000 --size 480x300 --supersample 1 -o d.png")
            )
            .status
            .success(),
            "{name}"
        );
        let (_, bytes) = crate::cli::read_png(&folder.path().join("d.png"));
        let beside_card = bytes.chunks(480 * 4).flat_map(|row| row[130 * 4..].chunks(4));
        assert!(
            beside_card.filter(|pixel| pixel[..3].iter().any(|&channel| channel > 110)).count() > 150
                && !seen.contains(&bytes),
            "{name}"
        );
        seen.push(bytes);
    }
    assert!(crate::cli::refusal(run(folder.path(), "render --demo nope -o d.png")).contains("choose from frost-step"));
}

#[test]
fn damaged_queries_each_get_an_answer_or_an_error() {
    let mut dice = crate::shapes::Dice(50);
    let damage = |line: &str| {
        crate::formats::damaged(line.as_bytes(), &mut dice)
            .into_iter()
            .filter(|byte| !b"\r\n".contains(byte))
            .collect::<Vec<u8>>()
    };
    let lines: Vec<Vec<u8>> =
        SAMPLES.lines().cycle().take(8000).map(damage).filter(|line| line.starts_with(b"{")).collect();
    let (status, answers) = answers(&lines.join(&b'\n'));
    assert_eq!((status, answers.len()), (Some(1), lines.len()));
    assert!(answers.iter().filter(|answer| answer["error"].is_null()).count() > 500);
}

#[test]
fn place_prints_the_layout_and_writes_a_scene_that_loads() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("t.obj"), TETRAHEDRON).unwrap();
    let room = include_str!("../../assets/rooms/bedroom.json")
        .replace(r#""id": "shelf","#, r#""id": "shelf\nv 99 99 99", "mesh": "t.obj","#);
    std::fs::write(folder.path().join("room.json"), room).unwrap();
    for name in ["scene.obj", "scene.glb"] {
        let layout = crate::cli::json(folder.path(), &format!("place room.json --iterations 10 --seed 3 -o {name}"));
        assert_eq!((layout["objects"].as_array().unwrap().len(), &layout["stats"]["total_objects"]), (9, &json!(9)));
        assert!(agrees(
            &crate::cli::json(folder.path(), &format!("info {name} --json"))["bounds"],
            &json!([[0, 0, 0], [3.8, 2.8, 3.4]])
        ));
    }
}
