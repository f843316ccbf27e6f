//! Hoar, rime, icicles and drops, through the library, against brute force.

use crate::shapes::Shape;
use frostwork::glam::{DQuat, DVec3, Vec3Swizzles, dvec3};
use frostwork::{Deposit, Form, Frost, Mask, Mesh, Model, Preset, Settings};

const MM: f64 = 1e-3;

fn recipe(preset: Preset, changes: &str) -> Settings {
    let mut settings = Settings::preset(preset);
    settings.segments = 12_000;
    for (key, value) in changes.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        settings.set(key, value).unwrap();
    }
    settings
}

/// The shape is in metres.
fn grown(shape: &Shape, preset: Preset, changes: &str) -> Frost {
    let mesh = shape.mesh();
    let size = mesh.info().bounds.size().max_element();
    Frost::grow(&mesh, &recipe(preset, &format!("real_size={size} {changes}"))).unwrap()
}

fn of_form(frost: &Frost, form: Form) -> Vec<Deposit> {
    frost.deposits().filter(|deposit| deposit.form == form).collect()
}

fn block(low: DVec3, high: DVec3) -> Shape {
    Shape::cuboid((high - low) / 2.0).moved(|point| point + low.midpoint(high))
}

fn length(deposits: &[Deposit], is_within: impl Fn(DVec3) -> bool) -> f64 {
    deposits.iter().filter(|it| is_within(it.start)).map(|it| it.start.distance(it.end)).sum()
}

/// By Möller and Trumbore's test against every triangle. Its very ends are left out.
fn pierces(shape: &Shape, deposit: &Deposit) -> bool {
    let way = deposit.end - deposit.start;
    shape.corners().any(|[a, b, c]| {
        let (from, across) = (deposit.start - a, way.cross(c - a));
        let volume = (b - a).dot(across);
        let lifted = from.cross(b - a);
        let [u, v, t] = [from.dot(across), way.dot(lifted), (c - a).dot(lifted)].map(|part| part / volume);
        u > 0.0 && v > 0.0 && u + v < 1.0 && (0.02..0.98).contains(&t)
    })
}

#[test]
fn every_form_is_the_same_with_any_threads_and_with_a_known_exposure() {
    let settings = recipe(Preset::Winter, "rime_amount=0.5 icicle_amount=1 drop_amount=0.6 glaze_mm=6");
    let mesh = Mesh::embedded(Model::Lantern);
    let first = Frost::grow(&mesh, &settings).unwrap();
    for form in [Form::Crystal, Form::Icicle, Form::Drop] {
        assert!(of_form(&first, form).len() > 100, "{form:?}");
    }
    for (threads, mesh) in [(1, Mesh::embedded(Model::Lantern)), (5, Mesh::embedded(Model::Lantern)), (3, mesh)] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let frost = pool.install(|| Frost::grow(&mesh, &settings)).unwrap();
        assert!(frost.hash() == first.hash() && frost.deposits().eq(first.deposits()), "with {threads} threads");
    }
}

#[test]
fn hoar_crowds_on_rims_and_leaves_shelter_bare() {
    let plate = block(dvec3(-0.05, -0.002, -0.03), dvec3(0.05, 0.0, 0.03));
    let roof = block(dvec3(-0.05, 0.004, -0.03), dvec3(0.0, 0.006, 0.03));
    let crystals = of_form(&grown(&plate.with(roof), Preset::Hoar, "segments=40000"), Form::Crystal);
    let strip = |x: f64| length(&crystals, |at| (at.x - x).abs() < 2.0 * MM && at.z.abs() < 0.02 && at.y < 3.0 * MM);
    let [sheltered, open, rim] = [-0.025, 0.025, 0.049].map(strip);
    assert!(sheltered == 0.0 && open > 0.0 && rim > 4.0 * open, "{sheltered} {open} {rim}");
}

#[test]
fn crystals_keep_their_millimetres_whatever_the_size_and_the_unit() {
    let reach = |half: f64, unit: f64, changes: &str| {
        let mesh = Shape::cuboid(dvec3(half, 0.001, half) / unit).mesh();
        let frost = Frost::grow(&mesh, &recipe(Preset::Hoar, &format!("real_size={} {changes}", 2.0 * half))).unwrap();
        let mut lengths: Vec<f64> = frost.deposits().map(|it| it.start.distance(it.end) * unit).collect();
        lengths.sort_by(f64::total_cmp);
        lengths[lengths.len() * 99 / 100]
    };
    let usual = reach(0.03, 1.0, "");
    assert!((2.0 * MM..5.0 * MM).contains(&usual), "{usual}");
    for (other, ratio) in
        [(reach(0.03, MM, ""), 1.0), (reach(0.05, 1.0, ""), 1.0), (reach(0.03, 1.0, "crystal_mm=1.5"), 0.5)]
    {
        assert!((other / usual / ratio - 1.0).abs() < 0.25, "{other} beside {usual}");
    }
}

#[test]
fn rime_grows_into_the_wind_and_not_in_the_lee() {
    let ball = Shape::ball(24).moved(|point| point * 0.04);
    let barbs = of_form(&grown(&ball, Preset::Rime, "wind_z=1"), Form::Crystal);
    let way: DVec3 = barbs.iter().map(|it| it.end - it.start).sum();
    assert!(way.z / length(&barbs, |_| true) > 0.8 && length(&barbs, |at| at.z < -0.01) == 0.0, "{way}");
}

#[test]
fn nothing_grows_through_the_model() {
    // Slats with gaps that are narrower than a crystal, and a ball that cuts through them.
    let slat = |index: i32| {
        block(dvec3(0.0, 0.0, 0.0), dvec3(0.04, 0.001, 0.02))
            .moved(|p| p + dvec3(0.003, 0.0025, 0.002) * f64::from(index))
    };
    let shape = (0..5).map(slat).fold(Shape::ball(8).moved(|point| point * 0.008), Shape::with);
    let frost = grown(&shape, Preset::Winter, "hoar_amount=1.5 rime_amount=1 crystal_mm=4");
    assert!(frost.deposits().count() > 3000);
    assert_eq!(frost.deposits().filter(|deposit| pierces(&shape, deposit)).count(), 0);
}

#[test]
fn icicles_hang_plumb_from_the_eaves_and_stop_at_a_ledge() {
    let slope = DQuat::from_rotation_z(-0.4);
    let roof = block(dvec3(-0.3, -0.01, -0.5), dvec3(0.3, 0.0, 0.5)).moved(|point| slope * point);
    let eaves = slope * dvec3(0.3, -0.01, 0.0);
    let shape = roof.with(block(dvec3(0.1, eaves.y - 0.04, 0.2), dvec3(0.4, eaves.y - 0.03, 0.6)));
    let rings = of_form(&grown(&shape, Preset::Icicles, "segments=30000"), Form::Icicle);
    let hanging = |at: DVec3| at.y > eaves.y - 0.03 || at.z < 0.15;
    let at_eaves = length(&rings, |at| hanging(at) && (at.x - eaves.x).abs() < 0.02);
    assert!(at_eaves > 1.0 && at_eaves > 0.95 * length(&rings, hanging), "{at_eaves}");
    assert!(rings.iter().map(|it| it.start.y - it.end.y).sum::<f64>() > 0.97 * length(&rings, |_| true));
    let is_in_the_ledge =
        |it: &&Deposit| it.start.y > eaves.y - 0.03 && it.end.y < eaves.y - 0.031 && (0.21..0.59).contains(&it.end.z);
    assert_eq!(rings.iter().filter(is_in_the_ledge).count(), 0);
    assert!(rings.iter().any(|it| it.end.z < 0.15 && it.end.y < eaves.y - 0.1));
}

#[test]
fn icicles_stop_at_the_ground_under_a_house_but_hang_from_a_shelf() {
    let shelf = || block(dvec3(-0.15, 0.2, -0.15), dvec3(0.15, 0.21, 0.15));
    let lowest =
        |shape: Shape| grown(&shape, Preset::Icicles, "").deposits().map(|it| it.end.y).fold(f64::MAX, f64::min);
    let house = lowest(shelf().with(block(dvec3(-0.14, 0.0, -0.14), dvec3(0.14, 0.205, 0.14))));
    assert!((-MM..0.17).contains(&house) && lowest(shelf()) < 0.17, "{house}");
}

#[test]
fn drops_come_in_all_sizes_and_never_overlap_at_any_moment() {
    let frost = grown(&block(dvec3(0.0, 0.0, -0.005), dvec3(0.04, 0.07, 0.0)), Preset::Chilled, "");
    for progress in [0.3, 0.55, 0.7, 0.85, 1.0] {
        let mut drops = of_form(&frost.clone().until(progress), Form::Drop);
        drops.retain(|drop| drop.end.z > drop.start.z && drop.start.z > -0.01 * MM);
        assert!(drops.len() > 300, "{}", drops.len());
        for (index, drop) in drops.iter().enumerate() {
            for other in &drops[..index] {
                let touching = f64::from(drop.widths[0].midpoint(other.widths[0]));
                assert!(drop.start.xy().distance(other.start.xy()) > 0.99 * touching, "at {progress}");
            }
        }
        drops.sort_by(|a, b| a.widths[0].total_cmp(&b.widths[0]));
        assert!(drops[drops.len() - 1].widths[0] > 3.0 * drops[drops.len() / 2].widths[0]);
    }
}

#[test]
fn crystals_grow_in_place() {
    let frost = grown(&Shape::ball(16).moved(|point| point * 0.03), Preset::Hoar, "");
    let all = of_form(&frost, Form::Crystal);
    let lengths =
        [0.0, 0.4, 0.7, 1.0].map(|progress| length(&of_form(&frost.clone().until(progress), Form::Crystal), |_| true));
    assert!(lengths[0] == 0.0 && lengths.is_sorted_by(|early, late| early < late), "{lengths:?}");
    for early in frost.clone().until(0.5).deposits().step_by(50) {
        assert!(all.iter().any(|late| late.start == early.start && late.birth == early.birth));
    }
}

#[test]
fn every_form_keeps_within_a_mask_and_follows_a_front() {
    let mesh = block(dvec3(-0.1, 0.0, -0.03), dvec3(0.1, 0.03, 0.03)).mesh();
    for preset in [Preset::Hoar, Preset::Rime, Preset::Icicles, Preset::Chilled] {
        let mut settings = recipe(preset, "real_size=0.2");
        settings.add_mask(Mask::gradient(dvec3(0.001, 0.0, 0.0), dvec3(-0.001, 0.0, 0.0))).unwrap();
        let xs: Vec<f64> = Frost::grow(&mesh, &settings).unwrap().deposits().map(|it| it.start.x).collect();
        let [left, right] = [-1.0, 1.0].map(|side| xs.iter().filter(|&&x| side * x > 0.012).count());
        assert!(left.min(right) == 0 && left.max(right) > 30, "{preset:?}: {left} and {right}");
    }
    let tower = block(DVec3::ZERO, dvec3(0.02, 0.2, 0.02));
    let frost = grown(&tower, Preset::Hoar, "start=bottom advance=front");
    let top = |progress: f32| frost.clone().until(progress).deposits().map(|it| it.start.y).fold(0.0, f64::max);
    assert!(top(0.3) > 0.01 && top(0.3) < 0.15 && top(1.0) > 0.2, "{} {}", top(0.3), top(1.0));
}

#[test]
fn small_ferns_keep_their_coverage_where_gaps_are_closed() {
    const CELLS: f64 = 25.0;
    let share = |changes: &str| {
        let frost = Frost::grow(&Shape::sheet(1).mesh(), &recipe(Preset::Fern, changes)).unwrap();
        let cells = frost.points().map(|point| (point.position.xy() * CELLS * 0.9999).as_ivec2());
        cells.collect::<std::collections::HashSet<_>>().len() as f64 / (CELLS * CELLS)
    };
    let [open, closed] = ["false", "true"].map(|is| share(&format!("segments=40000 frond_size=0.02 close_gaps={is}")));
    assert!(closed > 0.97 && open < closed, "{open} {closed}");
}

#[test]
fn a_shop_window_has_ferns_all_over() {
    let frost = grown(&Shape::sheet(1).moved(|point| point * 3.0), Preset::Winter, "");
    let cells = frost.points().map(|point| (point.position.xy() * 1.999).as_ivec2());
    assert_eq!(cells.collect::<std::collections::HashSet<_>>().len(), 36);
}
