use super::*;
use crate::base::random::Random;
use crate::mesh::{Face, Soup};
use crate::{Mesh, Progress};

/// The turn and the move of the clip `tumble`, at its end.
pub(crate) fn tumble() -> (DQuat, DVec3) {
    (DQuat::from_rotation_z(1.1) * DQuat::from_rotation_y(0.5), DVec3::new(0.2, -0.1, 0.1))
}

/// Two squares that share an edge at rest, on X = 0. Each clip is a second long: in `tumble` they move as one, in `part` the
/// right one comes forward, in `swell` both double in size, and in `flip` they become their mirror image.
pub(crate) fn doors() -> Mesh {
    let track = |channel, values: &[f64]| Track {
        channel,
        interpolation: Interpolation::Linear,
        times: [0.0, 1.0].into(),
        values: values.into(),
    };
    let clip = |name: &str, tracks| Clip { name: name.into(), duration: 1.0, tracks };
    let (turn, shift) = tumble();
    let mut rig = Rig {
        transforms: vec![Transform::IDENTITY; 2],
        links: vec![Link { node: 0, parent: None }, Link { node: 1, parent: Some(0) }],
        clips: vec![
            clip(
                "tumble",
                vec![
                    track(Channel::Rotation(0), &[DQuat::IDENTITY.to_array(), turn.to_array()].concat()),
                    track(Channel::Translation(0), &[[0.0; 3], shift.to_array()].concat()),
                ],
            ),
            clip("part", vec![track(Channel::Translation(1), &[0.0, 0.0, 0.0, 0.0, 0.0, 0.5])]),
            clip("swell", vec![track(Channel::Scale(0), &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0])]),
            clip("flip", vec![track(Channel::Scale(0), &[1.0, 1.0, 1.0, -1.0, 1.0, 1.0])]),
        ],
        ..Rig::default()
    };
    let mut soup = Soup::default();
    for link in 0..2 {
        let left = link as f64 - 1.0;
        let positions = [(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)].map(|(x, y)| DVec3::new(left + x, y, 0.0));
        soup.positions.extend(positions);
        let corners = [0, 1, 2, 3].map(|corner| 4 * link as u32 + corner);
        soup.add(Face { corners: &corners, object: Some(link as u32), ..Face::default() }).unwrap();
        let shape = Shape { positions: positions.into(), ..Shape::default() }.into();
        rig.parts.push(Part { shape, link, offset: None, skin: None, first_weight: 0, object: link as u32 });
    }
    soup.set_rig(rig);
    Mesh::repair(soup, &Progress::default()).unwrap()
}

#[test]
fn a_strain_finds_the_turn_and_the_stretches_that_made_it() {
    let mut random = Random::new(3, 0);
    for _ in 0..500 {
        let flat = [(); 3].map(|()| random.in_cube().with_z(0.0));
        if (flat[1] - flat[0]).cross(flat[2] - flat[0]).length() < 0.05 {
            continue;
        }
        let [placed, turn] = [(); 2].map(|()| glam::Quat::from_scaled_axis(random.in_cube() * 3.0));
        let stretch = Vec3::new(1.0 + 3.0 * random.unit(), 0.2 + 0.8 * random.unit(), 1.0);
        let strain = Strain::between(flat.map(|at| placed * at), flat.map(|at| turn * placed * (at * stretch) + 2.0));
        assert!(strain.turn.dot(turn).abs() > 0.9999, "{strain:?}");
        assert!((strain.most - stretch.x).abs() < 1e-3 && (strain.least - stretch.y).abs() < 1e-3, "{strain:?}");
    }
    let crushed = Strain::between([Vec3::ZERO, Vec3::X, Vec3::Y], [Vec3::ONE; 3]);
    assert!(crushed.turn.is_normalized() && crushed.most == 0.0);
}

#[test]
fn keys_are_held_blended_or_splined_as_the_formulas_say() {
    let at = |interpolation, channel, values: &[f64], seconds| {
        let track = Track { channel, interpolation, times: [1.0, 3.0].into(), values: values.into() };
        let (mut transforms, mut weights) = ([Transform::IDENTITY], [0.0]);
        Clip { name: String::new(), duration: 3.0, tracks: vec![track] }.apply(seconds, &mut transforms, &mut weights);
        (weights[0], transforms[0].rotation)
    };
    let weight = Channel::Weights { first: 0, count: 1 };
    for (seconds, held, blended) in [(0.0, 2.0, 2.0), (1.5, 2.0, 3.0), (3.0, 6.0, 6.0), (9.0, 6.0, 6.0)] {
        assert_eq!(at(Interpolation::Step, weight, &[2.0, 6.0], seconds).0, held);
        assert_eq!(at(Interpolation::Linear, weight, &[2.0, 6.0], seconds).0, blended);
    }
    // A cubic is its own spline: t³ has the values 1 and 27 at the keys, and the slopes 3 and 27.
    assert!((at(Interpolation::Cubic, weight, &[99.0, 1.0, 3.0, 27.0, 27.0, 99.0], 2.5).0 - 15.625).abs() < 1e-12);
    let far = -DQuat::from_rotation_x(2.0);
    let turned =
        at(Interpolation::Linear, Channel::Rotation(0), &[[0.0, 0.0, 0.0, 1.0], far.to_array()].concat(), 1.5).1;
    assert!(turned.angle_between(DQuat::from_rotation_x(0.5)) < 1e-7);
}

#[test]
fn a_clip_is_found_by_name_or_number_and_plays_again_or_holds() {
    let names = ["Rig|Walk", "1", "run"].map(String::from);
    assert_eq!(["walk", "1", "2", "RUN"].map(|name| Clip::find(&names, name).unwrap()), [0, 1, 2, 2]);
    assert!(Clip::find(&names, "3").unwrap_err().to_string().contains("it has `Rig|Walk`, `1`, `run`"));
    let mesh = doors();
    assert_eq!(
        [(1.0, true), (2.25, true), (2.25, false)].map(|(time, loops)| mesh.time_in(0, time, loops)),
        [1.0, 0.25, 1.0]
    );
}
