//! Making a design from a mesh or a STEP file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, TryRecvError};
use std::time::Duration;

use eigentone_export::{Diagram, Picture};
use eigentone_geometry::Part;
use eigentone_instrument::{Message, Setting, Warnings, guarded, message};
use eigentone_mesh::reading::{Contents, Format, MAX_BYTES};
use eigentone_mesh::{Mended, MendingFault, Repair, mend};
use eigentone_model::{
    Body, BodyKind, Design, Document, Facets, in_figures, length, library, limits,
};
use itertools::Itertools;
use serde::Serialize;

use crate::file_names::{extension, stem};
use crate::opened::Opened;
use crate::output::{Kind, PendingFile};
use crate::{Error, Host, Job};

/// Reading a file, or mending its mesh, is given up after this long.
const TIME_LIMIT: Duration = Duration::from_secs(300);
/// A mesh that is shorter than this in its own units is taken to be in metres.
const SHORTEST_MM: f64 = 1.5;
/// A mesh that is shorter than this may be in inches or in centimetres.
const SHORT_MM: f64 = 20.0;

/// What a mesh's file does not say.
#[derive(Debug, Clone, PartialEq)]
pub struct MeshOptions {
    /// A name in the library.
    pub material: String,
    /// The thickness of a wall that has the surface as its middle. When absent, the surface encloses the material.
    pub thickness_mm: Option<f64>,
    /// The length of the file's unit, in place of any that it gives.
    pub unit_mm: Option<f64>,
    /// The size along x that the mesh is scaled to.
    pub width_mm: Option<f64>,
    /// The one separate piece to take, from 0 for the largest.
    pub part: Option<usize>,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self {
            material: "aluminium".into(),
            thickness_mm: None,
            unit_mm: None,
            width_mm: None,
            part: None,
        }
    }
}

/// What was found in a mesh's file.
#[derive(Debug, Clone, Serialize)]
pub struct MeshReport {
    /// The kind of body that was made.
    pub body: BodyKind,
    /// The box round all the material, along x, y and z.
    pub size_mm: [f64; 3],
    /// The volume of the material.
    pub volume_mm3: f64,
    /// The mass of the material.
    pub mass_g: f64,
    /// How many separate pieces there are.
    pub parts: usize,
    /// How many triangles the design holds.
    pub triangles: usize,
    /// The unit, if neither the file nor the options gave one.
    pub assumed_unit: Option<&'static str>,
    /// How many flaws of each kind were mended.
    pub healed: BTreeMap<&'static str, usize>,
    /// What was assumed, and how to say otherwise.
    pub warnings: Warnings,
    #[serde(skip)]
    mended: Vec<String>,
}

/// A design that was made from a mesh.
#[derive(Debug, Clone)]
pub struct ImportedMesh {
    /// The design, which is valid.
    pub design: Design,
    /// What was found.
    pub report: MeshReport,
    /// The outlines from above, from the front and from the right.
    pub views: [Diagram; 3],
}

/// A file that has been read, so that other options cost no second reading.
pub struct MeshFile {
    path: PathBuf,
    contents: Arc<Contents>,
    host: Host,
    /// The mesh as it was mended: as a closed surface, and as the middle of a wall.
    mended: [Option<Result<Mended, MendingFault>>; 2],
}

/// Whether a file's name says that it holds a mesh or STEP solids.
pub fn is_mesh(path: &Path) -> bool {
    Format::of_extension(&extension(path)).is_some()
}

/// The extensions of those files.
pub fn mesh_extensions() -> impl Iterator<Item = &'static str> {
    Format::EXTENSIONS.into_iter().map(|known| known.0)
}

/// Waits for some work on another thread, unless it is cancelled or takes too long. The crates that tessellate and
/// unite solids cannot be stopped, so that thread is then left to finish by itself.
fn apart<T: Send + 'static>(
    path: &Path,
    host: &Host,
    job: Job<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let (sender, outcome) = mpsc::channel();
    let start = host.threads.now();
    host.threads.spawn(Box::new(move || drop(sender.send(guarded(work)))));
    loop {
        job.check_cancelled()?;
        // `recv_timeout` needs a clock that a browser's threads lack.
        host.threads.sleep(Duration::from_millis(2));
        match outcome.try_recv() {
            Ok(outcome) => return outcome,
            Err(TryRecvError::Empty) if host.threads.now() - start < TIME_LIMIT => {}
            Err(_) => {
                return Err(Error::in_file(
                    path,
                    format!("was not read within the limit of {} s", TIME_LIMIT.as_secs()),
                ));
            }
        }
    }
}

impl MeshFile {
    /// Reads a file for which [`is_mesh`] holds.
    pub fn open(path: &Path, host: &Host, job: Job<'_>) -> Result<Self, Error> {
        let format = Format::of_extension(&extension(path))
            .ok_or_else(|| Error::in_file(path, "is not a mesh"))?;
        job.begin("Reading the mesh");
        let (source, files) = (path.to_owned(), host.clone());
        let contents = apart(path, host, job, move || {
            let sibling = |name: &str| {
                // A file from elsewhere must not bring any other of the user's files into a design.
                if !Path::new(name).components().all(|part| {
                    matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir)
                }) {
                    return Err(format!("names {name:?}, which is not in its own folder"));
                }
                files
                    .read(&source.with_file_name("").join(name), MAX_BYTES)
                    .map_err(|error| format!("needs {name:?} beside it: {error}"))
            };
            files.parse(&source, MAX_BYTES, |bytes| format.read(bytes, &sibling))
        })?;
        Ok(Self {
            path: path.into(),
            contents: contents.into(),
            host: host.clone(),
            mended: [None, None],
        })
    }

    fn mended(&mut self, is_mid_surface: bool, job: Job<'_>) -> Result<Mended, Error> {
        let slot = &mut self.mended[usize::from(is_mid_surface)];
        let outcome = match slot {
            Some(outcome) => outcome,
            None => {
                job.begin("Mending the mesh");
                let contents = self.contents.clone();
                slot.insert(apart(&self.path, &self.host, job, move || {
                    Ok(mend(&contents.mesh, is_mid_surface))
                })?)
            }
        };
        outcome.clone().map_err(|fault| match fault {
            MendingFault::Open(_) => Error::File {
                path: self.path.clone(),
                cause: message![
                    format!(
                        "{fault}; if it is the middle of a wall, give that wall's thickness with "
                    ),
                    Setting::ThicknessMm
                ],
            },
            _ => Error::in_file(&self.path, fault.to_string()),
        })
    }

    /// The design that the file gives under some options.
    pub fn design(&mut self, options: &MeshOptions, job: Job<'_>) -> Result<ImportedMesh, Error> {
        Setting::ThicknessMm.check(options.thickness_mm, limits::THICKNESS_MM)?;
        Setting::Resize.check(options.width_mm, limits::SIZE_MM)?;
        let material =
            library::find(&options.material).map_err(|cause| Setting::Material.fault(cause))?;
        let Mended { parts: mut meshes, repairs } =
            self.mended(options.thickness_mm.is_some(), job)?;
        if let Some(part) = options.part {
            Setting::Part.check(part as f64, 0.0..=(meshes.len() - 1) as f64)?;
            meshes = vec![meshes.swap_remove(part)];
        }
        let corners = meshes.iter().map(|mesh| mesh.bounds());
        let extent = corners
            .reduce(|[a, b], [c, d]| [a.inf(&c), b.sup(&d)])
            .map(|[low, high]| high - low)
            .unwrap_or_default();
        let given_mm =
            options.width_mm.map(|mm| mm / extent.x).or(options.unit_mm).or(self.contents.unit_mm);
        let (assumed_mm, assumed) =
            if extent.max() < SHORTEST_MM { (1e3, "metres") } else { (1.0, "millimetres") };
        let unit_mm = given_mm.unwrap_or(assumed_mm);
        if !limits::SIZE_MM.contains(&(extent.max() * unit_mm)) {
            let cause = format!(
                "would be {} mm long, which is outside the limits of size; give its unit with ",
                in_figures(extent.max() * unit_mm, 3)
            );
            return Err(Error::File {
                path: self.path.clone(),
                cause: message![cause, Setting::Units],
            });
        }
        let is_closed_wall = options.thickness_mm.is_some()
            && meshes.iter().all(|mesh| mesh.open_edges().is_empty());
        let triangles = meshes.iter().map(|mesh| mesh.triangles.len()).sum();
        let facets = Facets {
            thickness_mm: options.thickness_mm,
            corrected: self.contents.is_corrected,
            ..Facets::new(
                meshes
                    .into_iter()
                    .map(|mesh| mesh.mapped(|point| point * unit_mm).into())
                    .collect(),
            )
        };
        let mut design = Design::new(Body::of_facets(facets), Some(material));
        design.name = Some(stem(&self.path));
        let parts = Part::validated(&design).map_err(|fault| Error::in_file(&self.path, fault))?;
        let volume_mm3 = 1e9 * parts.iter().map(|part| part.shape.volume_m3()).sum::<f64>();
        let corners_m = parts.iter().map(|part| part.shape.bounds_m());
        let size_m = corners_m
            .reduce(|[a, b], [c, d]| [a.inf(&c), b.sup(&d)])
            .map(|[low, high]| high - low)
            .unwrap_or_default();
        let is_doubtful = given_mm.is_none() && extent.max() < SHORT_MM;
        let was_open =
            [Repair::Crack, Repair::Hole].iter().any(|repair| repairs.contains_key(repair));
        let warnings: [Option<Message>; 4] = [
            was_open.then(|| message!["the surface was open, and its cracks or small holes were closed; check the mass against the real piece"]),
            is_doubtful.then(|| message![format!("the file has no unit, and is only {} of its units long; if they are not {assumed}, say so with ", in_figures(extent.max(), 3)), Setting::Units]),
            is_closed_wall.then(|| message!["the surface is closed, and was taken as the middle of a hollow wall; to have it solid, leave out ", Setting::ThicknessMm]),
            (parts.len() > 1).then(|| message![format!("its {} pieces are not joined, so each rings alone; take one with ", parts.len()), Setting::Part]),
        ];
        let report = MeshReport {
            body: design.body.kind(),
            size_mm: (size_m * 1e3).into(),
            volume_mm3,
            mass_g: 1e-6 * volume_mm3 * design.solid_material().density_kg_m3,
            parts: parts.len(),
            triangles,
            assumed_unit: given_mm.is_none().then_some(assumed),
            healed: repairs.iter().map(|(repair, &count)| (repair.key(), count)).collect(),
            warnings: warnings.into_iter().flatten().collect(),
            mended: repairs.iter().map(|(repair, &count)| repair.words(count)).collect(),
        };
        let views =
            [("from above", [0, 1]), ("from the front", [0, 2]), ("from the right", [1, 2])].map(
                |(view, axes)| {
                    let rings = parts.iter().flat_map(|part| part.shape.silhouette(axes));
                    let outlines_mm = rings
                        .map(|ring| {
                            ring.into_iter().map(|point_m| (point_m * 1e3).into()).collect()
                        })
                        .collect();
                    Diagram { view, outlines_mm, marks: Vec::new() }
                },
            );
        Ok(ImportedMesh { design, report, views })
    }
}

impl ImportedMesh {
    /// The design as an editor opens it.
    pub fn opened(&self) -> Opened {
        Opened {
            remark: Some(self.report.lines(false).join(". ") + "."),
            ..Opened::new(self.design.clone())
        }
    }

    fn picture(&self, name: &str) -> Picture {
        let [first, second, third] =
            self.views.each_ref().map(|view| Diagram::picture(&[(view, Vec::new())], name, false));
        first.above(second).above(third)
    }
}

impl MeshReport {
    /// The report in words, without its warnings.
    pub fn lines(&self, inches: bool) -> Vec<String> {
        let size = self.size_mm.map(|mm| length::number(mm, inches, 2)).join(" × ");
        let pieces =
            if self.parts > 1 { format!(", in {} parts", self.parts) } else { String::new() };
        let first = format!(
            "A mesh of {size} {} that weighs {} g{pieces}, with {} triangles",
            length::unit(inches),
            in_figures(self.mass_g, 4),
            self.triangles
        );
        let mended =
            (!self.mended.is_empty()).then(|| format!("Mended: {}", self.mended.iter().join(", ")));
        [first]
            .into_iter()
            .chain(mended)
            .chain(self.assumed_unit.map(|unit| format!("Units assumed: {unit}")))
            .collect()
    }
}

/// Reads a mesh or a STEP file, and writes it as a design.
pub fn import_mesh(
    path: &Path,
    options: &MeshOptions,
    plot: Option<&Path>,
    output: &Path,
    host: &Host,
    job: Job<'_>,
) -> Result<MeshReport, Error> {
    let pending = PendingFile::create(output, Kind::Design, &[path], host)?;
    let pending_plot = PendingFile::for_plot(plot, &[path], host)?;
    let imported = MeshFile::open(path, host, job)?.design(options, job)?;
    pending.check()?;
    pending_plot.map(|plot| plot.draw(&imported.picture(&stem(path)))).transpose()?;
    pending.save(Document::Design(imported.design.into()))?;
    Ok(imported.report)
}
