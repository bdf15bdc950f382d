//! One box in every format, and meshes as programs and scanners leave them.

use std::f64::consts::PI;
use std::io::{Cursor, Write};

use base64::Engine;
use eigentone_mesh::reading::{Contents, Format};
use eigentone_mesh::{Mended, MendingFault, Repair, TriangleMesh, Vector, mend};
use itertools::Itertools;
use proptest::prelude::*;
use serde_json::json;

const SIZE: [f64; 3] = [40.0, 20.0, 10.0];
const VOLUME: f64 = 8000.0;
/// The bits of a corner's number say which end of each axis it is at.
const FACES: [[u32; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

fn brick() -> TriangleMesh {
    let corner = |bits: u32| Vector::from_fn(|axis, _| f64::from(bits >> axis & 1) * SIZE[axis]);
    TriangleMesh {
        points: (0..8).map(corner).collect(),
        triangles: FACES.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
    }
}

fn read(format: Format, bytes: impl AsRef<[u8]>) -> Result<Contents, String> {
    format.read(bytes.as_ref(), &|name| Err(format!("lacks {name}")))
}

fn volumes(mended: &Mended) -> Vec<f64> {
    mended.parts.iter().map(|part| (part.volume() * 1e3).round() / 1e3).collect()
}

fn lines(
    prefix: &str,
    rows: impl IntoIterator<Item = impl IntoIterator<Item: ToString>>,
) -> String {
    rows.into_iter()
        .map(|row| format!("{prefix}{}\n", row.into_iter().map(|cell| cell.to_string()).join(" ")))
        .collect()
}

fn points(prefix: &str) -> String {
    lines(prefix, brick().points.into_iter().map(<[f64; 3]>::from))
}

fn text_stl() -> String {
    let facet = |corners: [Vector; 3]| {
        format!(
            "facet normal nan nan nan\nouter loop\n{}endloop\nendfacet\n",
            lines("vertex ", corners.map(<[f64; 3]>::from))
        )
    };
    format!("solid box\n{}endsolid box\n", brick().all_corners().map(facet).join(""))
}

/// Its header begins as a text file does, which some CAD programs write.
fn binary_stl() -> Vec<u8> {
    let mut bytes = [format!("{:80}", "solid box").as_bytes(), &12_u32.to_le_bytes()].concat();
    for corners in brick().all_corners() {
        bytes.extend([0; 12]);
        bytes.extend(corners.iter().flatten().flat_map(|&at| (at as f32).to_le_bytes()));
        bytes.extend([0; 2]);
    }
    bytes
}

fn obj() -> String {
    format!(
        "mtllib gone.mtl\n{}{}",
        points("v "),
        lines("f ", FACES.map(|face| face.map(|corner| corner + 1)))
    )
}

fn ply() -> String {
    let header = "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n\
                  element face 6\nproperty list uchar int vertex_indices\nend_header\n";
    format!("{header}{}{}", points(""), lines("4 ", FACES))
}

/// The box in centimetres, as a component that the build item mirrors. Object 2 holds the object `inner`.
fn three_mf(inner: u32) -> Vec<u8> {
    let vertices = brick()
        .points
        .iter()
        .map(|point| format!(r#"<vertex x="{}" y="{}" z="{}"/>"#, point.x, point.y, point.z))
        .join("");
    let triangles = brick()
        .triangles
        .iter()
        .map(|[a, b, c]| format!(r#"<triangle v1="{a}" v2="{b}" v3="{c}"/>"#))
        .join("");
    let model = format!(
        r#"<model unit="centimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"><resources>
        <object id="1"><mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>
        <object id="2"><components><component objectid="{inner}"/></components></object></resources>
        <build><item objectid="2" transform="-1 0 0 0 1 0 0 0 1 5 6 7"/></build></model>"#
    );
    let links = r#"<Relationships><Relationship Target="/3D/3DModel.model"
        Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>"#;
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("_rels/.rels", links), ("3D/3dmodel.model", &model)] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The box at half its size, in a node that doubles it.
fn gltf() -> String {
    let numbers: Vec<u8> = brick()
        .all_corners()
        .flatten()
        .flat_map(<[f64; 3]>::from)
        .flat_map(|at| (at as f32 / 2.0).to_le_bytes())
        .collect();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(&numbers)
    );
    let scene = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0, "scale": [2, 2, 2] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 36, "type": "VEC3", "min": [0, 0, 0], "max": [20, 10, 5] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 432 }], "buffers": [{ "byteLength": 432, "uri": uri }]
    });
    format!("{scene:#}")
}

fn files() -> Vec<(Format, Vec<u8>, Option<f64>)> {
    vec![
        (Format::Stl, binary_stl(), None),
        (Format::ThreeMf, three_mf(1), Some(10.0)),
        (Format::Stl, text_stl().into(), None),
        (Format::Stl, text_stl().to_uppercase().into(), None),
        (Format::Obj, obj().into(), None),
        (Format::Ply, ply().into(), None),
        (Format::Gltf, gltf().into(), Some(1e3)),
    ]
}

#[test]
fn every_format_gives_the_same_box_however_its_text_was_saved() {
    for (format, bytes, unit_mm) in files() {
        let text = String::from_utf8(bytes.clone()).ok().filter(|text| !text.contains('\0'));
        let saved = text.map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes());
        for bytes in saved.into_iter().chain([bytes]) {
            let contents = read(format, bytes).unwrap_or_else(|cause| panic!("{format:?} {cause}"));
            let mended = mend(&contents.mesh, false).unwrap();
            assert_eq!((volumes(&mended), contents.unit_mm), (vec![VOLUME], unit_mm), "{format:?}");
            assert_eq!(mended.parts[0].extent(), Vector::from(SIZE), "{format:?}");
        }
    }
}

#[test]
fn a_step_file_holds_the_material_of_its_exact_solid_in_any_unit() {
    let ring = include_str!("ring.step");
    for (text, unit_mm) in [
        (ring.to_owned(), 1.0_f64),
        (format!("\u{feff}{}", ring.replace('\n', "\r\n")), 1.0),
        (ring.replace(".MILLI.", ".CENTI."), 10.0),
    ] {
        let contents = read(Format::Step, text).unwrap();
        let exact_mm3 = PI * (20.0 * 20.0 - 12.0 * 12.0) * 10.0 * unit_mm.powi(3);
        let found_mm3 = mend(&contents.mesh, false).unwrap().parts[0].volume();
        assert!(contents.is_corrected && (found_mm3 / exact_mm3 - 1.0).abs() < 2e-5, "{found_mm3}");
    }
    assert!(read(Format::Step, &ring[..ring.len() / 2]).is_err());
}

#[test]
fn a_faulty_file_is_refused_with_its_cause() {
    for (format, bytes, cause) in [
        (Format::Stl, binary_stl()[..300].to_vec(), "cut short"),
        (Format::Obj, points("v ").into(), "has no faces"),
        (Format::Obj, obj().replacen("v 40", "v inf", 1).into(), "not a finite place"),
        (Format::Ply, ply().replace("4 0 2 3 1", "4 0 2 3 8").into(), "face 1"),
        (Format::ThreeMf, three_mf(2), "64 deep"),
        (Format::ThreeMf, three_mf(3), "no object 3"),
        (Format::Gltf, gltf().replace("data:application/octet-stream;base64,", "").into(), "lacks"),
    ] {
        let fault = read(format, bytes).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn flaws_are_mended_and_counted() {
    let fine = brick().subdivided(2.0);
    let mut flipped = fine.clone();
    flipped.triangles[..3].iter_mut().for_each(|triangle| triangle.swap(0, 1));
    let mut inside_out = brick();
    inside_out.reverse();
    let mut holed = fine.clone();
    holed.triangles.pop();
    let mut cracked = brick().subset(0..2).mapped(|point| point - Vector::z() * 1e-6);
    cracked.append(&brick().subset(2..12));
    let mut doubled = brick().subset(0..1);
    doubled.append(&brick());
    for (mesh, repair, count) in [
        (flipped, Repair::FlippedFace, 3),
        (inside_out, Repair::FlippedFace, 12),
        (holed, Repair::Hole, 1),
        (cracked, Repair::Crack, 1),
        (doubled, Repair::IdleTriangle, 1),
    ] {
        let mended = mend(&mesh, false).unwrap();
        assert_eq!(mended.repairs.get(&repair), Some(&count), "{:?}", mended.repairs);
        assert!(
            (mended.parts[0].volume() - VOLUME).abs() < 0.01
                && mended.parts[0].open_edges().is_empty(),
            "{repair:?}"
        );
    }
}

#[test]
fn pieces_are_united_where_they_meet_and_are_parts_where_they_do_not() {
    let with = |scale: f64, shift: [f64; 3], is_cavity: bool| {
        let mut mesh = brick().mapped(|point| point * scale + Vector::from(shift));
        if is_cavity {
            mesh.reverse();
        }
        mesh.append(&brick());
        volumes(&mend(&mesh, false).unwrap())
    };
    assert_eq!(with(1.0, [20.0, 10.0, 5.0], false), [2.0 * VOLUME - 1000.0]);
    assert_eq!(with(1.0, [40.0, 0.0, 0.0], false), [2.0 * VOLUME]);
    assert_eq!(with(0.5, [41.0, 0.0, 0.0], false), [VOLUME, 1000.0]);
    assert_eq!(with(0.5, [2.0, 2.0, 2.0], true), [VOLUME - 1000.0]);
    assert_eq!(with(0.5, [2.0, 2.0, 2.0], false), [VOLUME]);
}

#[test]
fn an_open_box_holds_no_material_until_its_wall_has_a_thickness() {
    let lidless = brick().subset((0..2).chain(4..12));
    assert!(matches!(mend(&lidless, false), Err(MendingFault::Open(_))));
    let wall = mend(&lidless, true).unwrap().parts[0].thickened(1.0);
    assert!(wall.open_edges().is_empty());
    assert!(
        (wall.volume() - (41.0 * 21.0 * 10.5 - 39.0 * 19.0 * 9.5)).abs() < 0.5,
        "{}",
        wall.volume()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_closed_parts(file in 0..7_usize, damage in prop::collection::vec((any::<prop::sample::Index>(), b' '..b':'), 1..4)) {
        let (format, mut bytes, _) = files().swap_remove(file);
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(mended) = read(format, bytes).ok().and_then(|contents| mend(&contents.mesh, false).ok()) {
            prop_assert!(mended.parts.iter().all(|part| part.volume() > 0.0 && part.open_edges().is_empty()));
        }
    }
}
