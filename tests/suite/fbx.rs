//! FBX: a text file written here, and a binary one that Blender exported and posed with `tests/models/make.py`.

use crate::formats::{damaged, load};
use crate::gltf_file::assert_bounds;
use crate::shapes::Dice;

const ARM: &[u8] = include_bytes!("../models/arm.fbx");

/// A square of 2 by 3 inches that stands on the ground with Z up. It slides 10 inches along X in its one second.
const TEXT: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "UpAxisSign", "int", "Integer", "",1
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "CoordAxisSign", "int", "Integer", "",1
        P: "UnitScaleFactor", "double", "Number", "",2.54
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 {
            a: 0,0,0,2,0,0,2,0,3,0,0,3
        }
        PolygonVertexIndex: *4 {
            a: 0,1,2,-4
        }
    }
    Model: 2, "Model::Sign", "Mesh" {
        Properties70:  {
            P: "GeometricTranslation", "Vector3D", "Vector", "",1,0,0
        }
    }
    Material: 3, "Material::Paint", "" {
        ShadingModel: "lambert"
    }
    AnimationStack: 4, "AnimStack::Slide", "" {
        Properties70:  {
            P: "LocalStart", "KTime", "Time", "",46186158000
            P: "LocalStop", "KTime", "Time", "",92372316000
        }
    }
    AnimationLayer: 5, "AnimLayer::Base", "" {
    }
    AnimationCurveNode: 6, "AnimCurveNode::T", "" {
    }
    AnimationCurve: 7, "AnimCurve::", "" {
        KeyTime: *2 {
            a: 46186158000,92372316000
        }
        KeyValueFloat: *2 {
            a: 0,10
        }
        KeyAttrFlags: *1 {
            a: 4
        }
        KeyAttrDataFloat: *4 {
            a: 0,0,0,0
        }
        KeyAttrRefCount: *1 {
            a: 2
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
    C: "OO",3,2
    C: "OO",5,4
    C: "OO",6,5
    C: "OP",6,2, "Lcl Translation"
    C: "OP",7,6, "d|X"
}
"#;

#[test]
fn text_fbx_is_read_in_metres_with_y_up_however_it_was_saved() {
    let wide: Vec<u8> = format!("\u{feff}{TEXT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [TEXT.into(), TEXT.replace('\n', "\r\n").into(), TEXT.replace('\n', "\r").into(), wide] {
        let mesh = load("a.FBX", &bytes).unwrap();
        assert_bounds(&mesh, [0.0254, 0.0, 0.0], [0.0762, 0.0762, 0.0]);
        let info = mesh.info();
        assert_eq!(
            [&info.objects, &info.materials, &info.animations].map(|names| names.join("+")),
            ["Sign", "Paint", "Slide"]
        );
    }
}

#[test]
fn a_cut_off_or_damaged_fbx_is_refused_by_name() {
    assert!(load("a.fbx", &ARM[..ARM.len() / 2]).unwrap_err().to_string().contains("cut off"));
    assert!(load("a.fbx", b"hello").unwrap_err().to_string().contains("FBX"));
    let (mut dice, mut loaded) = (Dice(23), 0);
    for bytes in [ARM, TEXT.as_bytes()] {
        for _ in 0..600 {
            match load("a.fbx", &damaged(bytes, &mut dice)) {
                Ok(mesh) => loaded += usize::from(mesh.info().area.is_finite()),
                Err(error) => assert!(error.to_string().contains("a.fbx"), "{error}"),
            }
        }
    }
    assert!(loaded > 100);
}

#[cfg(feature = "app")]
#[test]
fn frost_lies_on_the_surface_that_blender_poses() {
    use crate::animation::points;
    use frostwork::glam::DVec3;
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("arm.fbx"), ARM).unwrap();
    std::fs::write(folder.join("sign.fbx"), TEXT).unwrap();
    let slid = points(folder, "sign.fbx --animation Slide --time 0.5");
    assert!(
        points(folder, "sign.fbx")
            .iter()
            .zip(slid)
            .all(|(before, after)| after.distance(before + DVec3::X * 0.127) < 1e-5)
    );

    let posed = load("a.obj", include_bytes!("../models/arm-at-1.5-s.obj")).unwrap();
    let is_on_it = |point: &DVec3| {
        let cast = |way: DVec3| posed.cast(&frostwork::geometry::DRay::new(point - way * 2e-3, way).unwrap());
        [DVec3::X, DVec3::Y, DVec3::Z].into_iter().filter_map(cast).any(|hit| hit.t < 4e-3)
    };
    // A ray may pass beside a point that is on an open border.
    assert!(points(folder, "arm.fbx --animation 0 --time 1.5").iter().filter(|point| !is_on_it(point)).count() < 30);
    assert!(points(folder, "arm.fbx").iter().filter(|point| !is_on_it(point)).count() > 1000);
    let info = crate::cli::json(folder, "info arm.fbx --json");
    assert_eq!(
        (&info["materials"], &info["warnings"]),
        (&serde_json::json!(["Cloth", "Brass"]), &serde_json::json!([]))
    );
}
