//! What a drawing gives under some choices, before anything is written.

use std::ops::RangeInclusive;
use std::path::Path;

use eigentone_geometry::Part;
use eigentone_instrument::Setting;
use eigentone_model::{Design, Invalid, length, limits};
use eigentone_outline::drawing::{Cutout, Drawing, Reading};
use eigentone_outline::{Point, bounds, triangles_within};

use super::words::{summary, with_remedies};
use super::{
    AxisChoice, BodyOptions, Caveat, Choices, Colour, DrawingFault, Findings, Omission, Remedy,
    Role,
};
use crate::opened::Opened;
use crate::{Error, Host, Job};

/// The limits of a kerf: from a slit that can be told from a doubled line, to more than any saw's.
pub const KERF_MM: RangeInclusive<f64> = 0.02..=50.0;

/// A drawing that has been read, and can be previewed under any choices.
#[derive(Debug, Clone)]
pub struct DrawingFile {
    name: String,
    drawing: Drawing,
}

/// A design or a fault, with all that is to be said and shown of the drawing.
#[derive(Debug, Clone)]
pub struct Preview {
    /// The design, or why there is none.
    pub outcome: Result<Imported, DrawingFault>,
    /// What was left out, healed and assumed.
    pub findings: Findings,
}

/// A valid design, and the measures of the material that it was made from.
#[derive(Debug, Clone)]
pub struct Imported {
    /// The design, which is named after the file.
    pub design: Design,
    /// The material that the drawing shows.
    pub cutout: Cutout,
    /// The unit, if neither the drawing nor the choices gave one.
    pub assumed_unit: Option<&'static str>,
}

impl DrawingFile {
    /// Reads an SVG or DXF file. `word_remedy` words a remedy for a fault in the front end's terms.
    pub fn open(
        path: &Path,
        word_remedy: fn(&Remedy) -> String,
        host: &Host,
    ) -> Result<Self, Error> {
        let read = match crate::file_names::extension(path).as_str() {
            "svg" => Drawing::from_svg,
            "dxf" => Drawing::from_dxf,
            _ => {
                let cause = "a drawing's name must end in .svg or .dxf, and a solid's in .stl, .obj, .3mf, .ply, .glb, .gltf or .step; \
                     save it in one of those formats";
                return Err(Error::in_file(path, cause));
            }
        };
        let drawing = host.parse(path, Drawing::MAX_BYTES, |bytes| {
            read(bytes).map_err(|fault| with_remedies(&fault.cause, &fault.remedies, word_remedy))
        })?;
        Ok(Self { name: crate::file_names::stem(path), drawing })
    }

    /// The layers that can be chosen.
    pub fn layers(&self) -> Vec<String> {
        self.drawing.layers().into_iter().map(String::from).collect()
    }

    /// The colours that can be chosen.
    pub fn colours(&self) -> Vec<Colour> {
        self.drawing.colours()
    }

    /// The length of the drawing's unit, as the file declares it or as its format has by default.
    pub fn unit_mm(&self) -> f64 {
        self.drawing.unit_mm
    }

    /// Reads the drawing under some choices. A fault in the drawing is part of the preview, and only a
    /// fault in the options is an error.
    pub fn preview(
        &self,
        body: &BodyOptions,
        choices: &Choices,
        job: Job<'_>,
    ) -> Result<Preview, Error> {
        body.validate()?;
        Setting::Resize.check(choices.width_mm, limits::SIZE_MM)?;
        Setting::KerfMm.check(choices.kerf_mm, KERF_MM)?;
        let is_profile = body.is_profile();
        if choices.axis.is_some() && !is_profile {
            return Err(Setting::Axis
                .fault(format!("is for a revolved body, not a {}", body.kind))
                .into());
        }
        let axis = choices.axis.or(is_profile.then_some(AxisChoice::AsDrawn));
        let Reading { cutout, mut findings } =
            self.drawing.read(&Choices { axis, ..choices.clone() });
        job.check_cancelled()?;
        let outcome = cutout.and_then(|cutout| {
            let (mut design, assumed) = body.design(&cutout);
            design.name = Some(self.name.clone());
            Part::validated(&design).map_err(|fault| over_limits(&cutout, &fault))?;
            findings.caveats.extend(assumed.map(|words| Caveat { words, remedies: Vec::new() }));
            let is_unit_given = choices.unit_mm.or(choices.width_mm).is_some();
            Ok(Imported {
                design,
                cutout,
                assumed_unit: self.drawing.assumption.filter(|_| !is_unit_given),
            })
        });
        Ok(Preview { outcome, findings })
    }
}

/// The fault of a drawing whose material is past some limit of a design.
fn over_limits(cutout: &Cutout, fault: &Invalid) -> DrawingFault {
    let [width, height] = cutout.size_mm;
    let is_too_many = fault.field.ends_with("parts") || fault.field.ends_with("holes");
    let remedy = match fault.field.as_str() {
        "material" => None,
        _ if is_too_many => Some(Remedy::Edit(
            "remove lettering and artwork, or take only the layer or colour that is cut",
        )),
        _ => Some(Remedy::Unit),
    };
    DrawingFault {
        cause: format!("at {width:.1} × {height:.1} mm it makes no design: {fault}"),
        places_mm: Vec::new(),
        remedies: Vec::from_iter(remedy),
    }
}

impl Preview {
    /// The design to work on, with a remark on how it was read.
    pub fn opened(&self) -> Result<Opened, &DrawingFault> {
        let imported = self.outcome.as_ref()?;
        let mut remark = format!("Imported {}.", imported.describe(false));
        remark.extend(summary(&self.findings).iter().map(|line| format!(" {line}.")));
        remark.extend(imported.assumed_unit.map(|unit| format!(" Units assumed: {unit}.")));
        Ok(Opened { remark: Some(remark), ..Opened::new(imported.design.clone()) })
    }

    /// What was left out and what was healed, a line for each.
    pub fn summary(&self) -> Vec<String> {
        summary(&self.findings)
    }

    /// Triangles that cover the material, at the drawing's own coordinates.
    pub fn triangles_mm(&self) -> Vec<[Point; 3]> {
        let edges = self.findings.marks.iter().filter(|mark| mark.role == Role::Edge);
        let rings: Vec<_> =
            edges.map(|mark| mark.points_mm[1..].to_vec()).filter(|ring| ring.len() > 2).collect();
        if rings.is_empty() { Vec::new() } else { triangles_within(&rings) }
    }

    /// The box to show. What was left out far from the material does not shrink the picture.
    pub fn bounds_mm(&self) -> [Point; 2] {
        let boxes = |is_wanted: &dyn Fn(Role) -> bool| -> Vec<Point> {
            let marks = self.findings.marks.iter().filter(|mark| is_wanted(mark.role));
            marks.flat_map(|mark| bounds(&mark.points_mm)).collect()
        };
        let taken = boxes(&|role| !matches!(role, Role::LeftOut(_)));
        let shown = boxes(&|role| role != Role::LeftOut(Omission::Hidden) || taken.is_empty());
        if taken.is_empty() {
            return if shown.is_empty() {
                [Point::zeros(), Point::repeat(1.0)]
            } else {
                bounds(&shown)
            };
        }
        let [low, high] = bounds(&taken);
        let [shown_low, shown_high] = bounds(&shown);
        let reach = (high - low).max();
        [shown_low.sup(&low.add_scalar(-reach)), shown_high.inf(&high.add_scalar(reach))]
    }
}

impl Imported {
    /// The material's size, and its parts and holes or its diameter.
    pub fn describe(&self, inches: bool) -> String {
        let Cutout { parts, size_mm: [width, height], area_mm2, radius_mm } = &self.cutout;
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let unit = length::unit(inches);
        let figure =
            |mm: f64| if inches { length::number(mm, true, 3) } else { format!("{mm:.2}") };
        let area = if inches {
            format!("{:.2} in²", area_mm2 / length::MM_PER_INCH.powi(2))
        } else {
            format!("{area_mm2:.1} mm²")
        };
        match radius_mm {
            Some(radius_mm) => format!(
                "a revolved body {} {unit} across and {} {unit} high, with a profile of {area}",
                figure(2.0 * radius_mm),
                figure(*height)
            ),
            None => format!(
                "{} × {} {unit}: {} with {}, {area} of material",
                figure(*width),
                figure(*height),
                counted(parts.len(), "part"),
                counted(self.holes(), "hole")
            ),
        }
    }

    pub(super) fn holes(&self) -> usize {
        self.cutout.parts.iter().map(|part| part.holes.len()).sum()
    }
}
