//! 3MF packages: the core specification, and the production extension's objects in other parts.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use nalgebra::Matrix4;
use roxmltree::{Document, Node};
use zip::ZipArchive;

use super::{MAX_BYTES, of_polygons, place, visit};
use crate::{TriangleMesh, Vector};

const UNITS_MM: [(&str, f64); 6] = [
    ("micron", 1e-3),
    ("millimeter", 1.0),
    ("centimeter", 10.0),
    ("inch", 25.4),
    ("foot", 304.8),
    ("meter", 1e3),
];

/// An object in its place, as a build item or a component names it.
#[derive(Clone)]
struct Reference {
    /// The name of the package's part that holds the object.
    part: String,
    id: String,
    transform: Matrix4<f64>,
}

/// One model part of a package.
struct Model {
    unit_mm: f64,
    /// Each object's triangles and components, by its id.
    objects: HashMap<String, (TriangleMesh, Vec<Reference>)>,
    items: Vec<Reference>,
}

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    unpacked_bytes: u64,
}

fn unsound(cause: impl std::fmt::Display) -> String {
    format!("is not a sound 3MF file: {cause}")
}

/// The objects of the build, and the length of their unit in millimetres.
pub(super) fn read(bytes: &[u8]) -> Result<(TriangleMesh, f64), String> {
    let mut package = Package {
        archive: ZipArchive::new(Cursor::new(bytes)).map_err(unsound)?,
        unpacked_bytes: 0,
    };
    let relationships = package.text("_rels/.rels")?;
    let relationships = Document::parse(&relationships).map_err(unsound)?;
    let is_model =
        |node: &Node<'_, '_>| node.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel"));
    let root = relationships.descendants().find(is_model).and_then(|node| node.attribute("Target"));
    let root = root.ok_or_else(|| unsound("it names no model"))?;
    let model = package.model(root)?;
    let unit_mm = model.unit_mm;
    let mut pending: Vec<_> = model.items.iter().map(|item| (item.clone(), 0)).collect();
    let mut models = HashMap::from([(root.to_owned(), model)]);
    let mut whole = TriangleMesh::default();
    let mut visits = 0;
    while let Some((Reference { part, id, transform }, depth)) = pending.pop() {
        visit(&mut visits, depth)?;
        if !models.contains_key(&part) {
            models.insert(part.clone(), package.model(&part)?);
        }
        let (mesh, components) = models[&part]
            .objects
            .get(&id)
            .ok_or_else(|| unsound(format!("it has no object {id}")))?;
        place(&mut whole, mesh, &transform)?;
        let placed = |inner: &Reference| Reference {
            transform: transform * inner.transform,
            ..inner.clone()
        };
        pending.extend(components.iter().map(|inner| (placed(inner), depth + 1)));
    }
    Ok((whole, unit_mm))
}

impl Package<'_> {
    /// A part's text. The letter case of its name does not count.
    fn text(&mut self, part: &str) -> Result<String, String> {
        let wanted =
            percent_encoding::percent_decode_str(part.trim_start_matches('/')).decode_utf8_lossy();
        let index = self
            .archive
            .file_names()
            .position(|name| name.is_ok_and(|name| name.eq_ignore_ascii_case(&wanted)));
        let file = self
            .archive
            .by_index(index.ok_or_else(|| unsound(format!("it lacks {part}")))?)
            .map_err(unsound)?;
        let mut bytes = Vec::new();
        self.unpacked_bytes += file
            .take(MAX_BYTES + 1 - self.unpacked_bytes)
            .read_to_end(&mut bytes)
            .map_err(unsound)? as u64;
        if self.unpacked_bytes > MAX_BYTES {
            return Err(format!("unpacks to more than the limit of {} MiB", MAX_BYTES >> 20));
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    }

    fn model(&mut self, part: &str) -> Result<Model, String> {
        let text = self.text(part)?;
        let document = Document::parse(&text).map_err(unsound)?;
        let root = document.root_element();
        let unit = root.attribute("unit").unwrap_or("millimeter");
        let known = UNITS_MM.iter().find(|known| known.0.eq_ignore_ascii_case(unit));
        let references = |node: Node<'_, '_>, name: &'static str| -> Result<Vec<_>, String> {
            named(node, name).map(|node| reference(node, part)).collect()
        };
        let object = |node: Node<'_, '_>| {
            // Supports, and a slicer's modifiers, are no part of the piece.
            let is_material =
                ["model", "surface"].contains(&node.attribute("type").unwrap_or("model"));
            let mesh = if is_material { mesh(node)? } else { TriangleMesh::default() };
            Ok((
                node.attribute("id").unwrap_or_default().to_owned(),
                (mesh, references(node, "component")?),
            ))
        };
        Ok(Model {
            unit_mm: known.ok_or_else(|| unsound(format!("its unit {unit:?} is unknown")))?.1,
            objects: named(root, "object").map(object).collect::<Result<_, String>>()?,
            items: references(root, "item")?,
        })
    }
}

fn named<'a, 'input>(
    node: Node<'a, 'input>,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.descendants().filter(move |node| node.tag_name().name() == name)
}

/// Three attributes of an element, as numbers.
fn numbers<Number: std::str::FromStr>(
    node: Node<'_, '_>,
    names: [&str; 3],
) -> Result<[Number; 3], String> {
    let [a, b, c] = names.map(|name| {
        let number = node.attribute(name).and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| {
            unsound(format!("a {} has no number for {name}", node.tag_name().name()))
        })
    });
    Ok([a?, b?, c?])
}

fn mesh(object: Node<'_, '_>) -> Result<TriangleMesh, String> {
    let points =
        named(object, "vertex").map(|node| numbers::<f64>(node, ["x", "y", "z"]).map(Vector::from));
    let faces = named(object, "triangle").map(|node| numbers::<u32>(node, ["v1", "v2", "v3"]));
    of_polygons(points.collect::<Result<_, _>>()?, faces.collect::<Result<Vec<_>, _>>()?)
}

fn reference(node: Node<'_, '_>, part: &str) -> Result<Reference, String> {
    let mut transform = Matrix4::identity();
    if let Some(text) = node.attribute("transform") {
        let entries = text.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>().ok();
        let entries = entries
            .filter(|entries| entries.len() == 12)
            .ok_or_else(|| unsound("a transform is not 12 numbers"))?;
        // The file's matrix acts on rows, so its rows are these columns.
        transform.fixed_view_mut::<3, 4>(0, 0).copy_from_slice(&entries);
    }
    let path = node.attributes().find(|attribute| attribute.name() == "path");
    Ok(Reference {
        part: path.map_or(part, |path| path.value()).into(),
        id: node.attribute("objectid").unwrap_or_default().into(),
        transform,
    })
}
