use super::*;
use crate::lab::draw::Mark;
use crate::lab::query::{Answerer, Case};
use crate::{Model, Settings};

const SIZE: Vec2 = Vec2::new(900.0, 700.0);

fn with_inputs(test: impl FnOnce(Inputs)) {
    let (mesh, settings) = (Mesh::embedded(Model::Vase), Settings { segments: 8000, ..Settings::ferns() });
    let frost = Arc::new(Frost::grow(&mesh, &settings).unwrap());
    test(Inputs { mesh: &mesh, path: Path::new("vase"), frost: Some(&frost), up: Up::Y });
}

fn parts() -> impl Iterator<Item = &'static Part> {
    DEMOS.iter().flat_map(|entry| entry.parts)
}

fn still<'a>(player: &mut Player, inputs: Inputs<'a>) -> Canvas<'a> {
    player.frame(inputs, SIZE, Pointer { scale: 1.0, ..Pointer::default() }, None)
}

fn drag(player: &mut Player, inputs: Inputs, path: &[Vec2]) {
    for (index, &at) in path.iter().enumerate() {
        let pointer = Pointer {
            at: Some(at),
            pressed_at: (index == 0).then_some(at),
            clicked: false,
            is_down: index + 1 < path.len(),
            scale: 1.0,
        };
        player.frame(inputs, SIZE, pointer, None);
    }
}

fn headline(player: &mut Player, inputs: Inputs) -> String {
    still(player, inputs).report.headline.unwrap().0
}

/// Works the control whose label starts with a text, or all of them: to the high end, or the low.
struct Robot(&'static str, bool);

impl Robot {
    fn set<T>(&self, label: &str, value: &mut T, low: T, high: T) -> bool {
        label.starts_with(self.0).then(|| *value = if self.1 { high } else { low }).is_some()
    }
}

impl Controls for Robot {
    fn choice(&mut self, label: &str, value: &mut usize, names: &[&str]) -> bool {
        self.set(label, value, 0, names.len() - 1)
    }
    fn number(&mut self, label: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
        self.set(label, value, *range.start(), *range.end())
    }
    fn count(&mut self, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool {
        self.set(label, value, *range.start(), *range.end())
    }
    fn switch(&mut self, label: &str, value: &mut bool) -> bool {
        self.set(label, value, false, true)
    }
    fn button(&mut self, label: &str) -> bool {
        label.starts_with(self.0)
    }
}

#[test]
fn every_demo_opens_on_a_result_with_its_knobs_in_view_and_each_knob_drags() {
    with_inputs(|inputs| {
        for part in parts() {
            let canvas = still(&mut Player::new(part), inputs);
            assert!(
                canvas.report.headline.is_some() && canvas.draw.marks.len() + canvas.draw.solids.wires.len() > 2,
                "{}",
                part.title
            );
            for (mark, _) in &canvas.draw.marks {
                let Mark::Knob(place, _) = mark else { continue };
                let (at, mut player) = (canvas.camera().project(*place).unwrap(), Player::new(part));
                assert!(at.cmpgt(Vec2::ZERO).all() && at.cmplt(SIZE).all(), "{} has a knob out of view", part.title);
                drag(&mut player, inputs, &[at, at + 20.0, at + Vec2::new(45.0, 25.0)]);
                assert!(still(&mut player, inputs).draw.marks != canvas.draw.marks, "{} has a dead knob", part.title);
            }
        }
    });
}

#[test]
fn every_control_works_at_both_ends() {
    with_inputs(|inputs| {
        for part in parts() {
            let mut player = Player::new(part);
            for high in [true, false] {
                still(&mut player, inputs);
                player.controls(&mut Robot("", high));
                assert!(!headline(&mut player, inputs).is_empty());
            }
        }
    });
}

#[test]
fn a_copied_query_reopens_as_the_same_case() {
    with_inputs(|inputs| {
        for part in parts() {
            let mut player = Player::new(part);
            still(&mut player, inputs);
            let Some(query) = player.query(inputs) else { continue };
            let case = Case::read(1, query.to_json().to_string().as_bytes(), Path::new(""));
            let read = case.query.unwrap();
            assert!(Answerer::default().answer(&read).is_ok());
            assert_eq!(headline(&mut Player::showing(&read).unwrap(), inputs), headline(&mut player, inputs));
        }
    });
}

#[test]
fn the_tricky_cases_fool_a_corner_test_and_not_ours() {
    with_inputs(|inputs| {
        for name in ["point-in-rect", "left-right", "circle-rect", "road", "ring"] {
            let mut player = Player::new(Part::named(&format!("collision-2d:{name}")).unwrap());
            let is_fooled =
                |player: &mut Player| still(player, inputs).report.rows.iter().any(|row| row.value.ends_with("wrong"));
            assert!(!is_fooled(&mut player), "{name}");
            player.controls(&mut Robot("The case", true));
            assert!(is_fooled(&mut player), "{name}");
        }
    });
}

#[test]
fn resolving_leaves_the_boxes_touching() {
    with_inputs(|inputs| {
        let mut player = Player::new(Part::named("collision-3d").unwrap());
        assert!(headline(&mut player, inputs).starts_with("Colliding"));
        player.controls(&mut Robot("Resolve", true));
        assert_eq!(headline(&mut player, inputs), "Touching");
    });
}

#[test]
fn the_lasso_removes_what_it_encloses_once_it_closes() {
    with_inputs(|inputs| {
        let mut player = Player::new(Part::named("cross-product:lasso").unwrap());
        let stroke = [(20.0, 60.0), (880.0, 60.0), (880.0, 660.0), (25.0, 660.0), (25.0, 20.0)].map(Vec2::from);
        for (points, removed) in [(4, "0"), (5, "40")] {
            drag(&mut player, inputs, &stroke[..points]);
            assert_eq!(still(&mut player, inputs).report.rows[2].value, removed);
        }
    });
}

#[test]
fn the_navmesh_room_opens_where_the_two_searches_differ() {
    with_inputs(|inputs| {
        assert!(headline(&mut Player::new(Part::named("navmesh").unwrap()), inputs).ends_with("% longer"))
    });
}

fn opened(line: &str) -> Player {
    let case = Case::read(1, line.as_bytes(), Path::new(""));
    let query = case.query.unwrap();
    let mut player = Player::showing(&query).unwrap();
    if let Some(expected) = case.expected.unwrap() {
        player.compare(&query, &expected, &Answerer::default().check(&query, &expected).unwrap().mismatches);
    }
    player
}

#[test]
fn every_kind_of_query_opens_in_a_demo() {
    with_inputs(|inputs| {
        for line in include_str!("../../../tests/samples/queries.jsonl").lines().filter(|line| !line.contains("t.obj"))
        {
            let report = still(&mut opened(line), inputs).report;
            assert!(report.headline.is_some() && report.verdicts[0].0.ends_with("agrees"), "{line}");
        }
    });
}

#[test]
fn a_ray_with_a_length_misses_what_is_beyond_it_and_is_copied_with_that_length() {
    with_inputs(|inputs| {
        for target in [
            r#""kind": "ray_triangle", "triangle": [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]"#,
            r#""kind": "ray_box", "min": [-1, -1, -1], "max": [1, 1, 0]"#,
        ] {
            for (length, verdict) in [(3.5, "Hit"), (2.5, "Miss: the ray ends 0.5")] {
                let line = format!(r#"{{{target}, "origin": [0, 0, 3], "direction": [0, 0, -2], "length": {length}}}"#);
                let mut player = opened(&line);
                assert!(headline(&mut player, inputs).starts_with(verdict), "{line}");
                assert_eq!(player.query(inputs), Case::read(1, line.as_bytes(), Path::new("")).query.ok());
            }
        }
    });
}

#[test]
fn a_crate_on_a_slab_is_framed_with_both_answers_until_it_is_moved() {
    with_inputs(|inputs| {
        let mut player = opened(
            r#"{"kind": "obb", "a": {"center": [0, -1, 0], "half": [200, 1, 200]},
                "b": {"center": [150, 0.4, 90], "half": [0.5, 0.5, 0.5]}, "expect": {"mtv": [0.3, 0, 0]}}"#,
        );
        let canvas = still(&mut player, inputs);
        let arrows = canvas
            .draw
            .marks
            .iter()
            .filter_map(|(mark, _)| if let Mark::Arrow(ends) = mark { Some(ends) } else { None });
        let lengths: Vec<f32> = arrows
            .map(|ends| ends.map(|end| canvas.camera().project(end).unwrap()))
            .map(|[a, b]| a.distance(b))
            .collect();
        assert!(lengths.len() == 2 && lengths.iter().all(|&pixels| pixels > 10.0), "{lengths:?}");
        assert_eq!(canvas.report.verdicts[0].0, "Expected mtv: [0.3,0,0]");
        player.controls(&mut Robot("Resolve", true));
        assert!(still(&mut player, inputs).report.verdicts.is_empty());
    });
}

#[test]
fn turning_the_views_up_axis_builds_the_ground_again() {
    let corners = [[0.0, 0.0, 0.0], [20.0, 0.0, 0.0], [20.0, 20.0, 0.0], [0.0, 20.0, 0.0]].map(DVec3::from);
    let mesh = Mesh::from_triangles(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap();
    let inputs = Inputs { mesh: &mesh, path: Path::new("level.obj"), frost: None, up: Up::Y };
    let mut player = Player::new(Part::named("navmesh:mesh").unwrap());
    assert!(headline(&mut player, inputs).starts_with("Nowhere") && !player.needs_frost());
    player.view.up = Up::Z;
    assert!(headline(&mut player, inputs).starts_with("The shortest path"));
    assert!(headline(&mut Player::new(player.part), Inputs { up: Up::Z, ..inputs }).starts_with("The shortest path"));
}
