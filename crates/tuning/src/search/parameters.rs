//! From the dimensions that may vary to the numbers that a search turns, each a logarithm that is
//! zero on the blank.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Contour, Design, FormGroup, Layout, Section, Stiffness};
use eigentone_sketch::{Anchors, Chain, Tongue, Tongues, is_slit};

use super::slits::{is_branched, length_mm, notch_ends, tips};
use super::{Dimension, Varied};

const DEFAULT_FACTOR: f64 = 4.0;
/// With more holes than this, they all change together.
const MAX_OWN_HOLES: usize = 16;
/// The most waves round an outline, and half waves along a wall or an arch.
const OUTLINE_WAVES: usize = 6;
const WALL_WAVES: usize = 5;
const ARCH_WAVES: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantity {
    /// Along x, y or z; on a profile, r or z.
    Stretch(usize),
    Scale,
    /// Of a sheet, a wire, or the wall of a tube or a mesh.
    Thickness,
    Tension,
    /// One, or all.
    Hole(Option<usize>),
    Slit(Option<usize>),
    /// A slit that is cut in from the edge, or one arm of a branched slit.
    Notch(usize),
    /// The tip of a comb's tooth, or the slit between two tongues' tips.
    Tip(usize),
    /// Counted among those of the part.
    Mass(usize),
    /// Waves round an outline, as a cosine or as a sine.
    Ripple(usize, bool),
    /// Half waves along a profile's thickness, its radius, or an undercut.
    Wall(usize),
    Flare(usize),
    Arch(usize),
    /// One of the numbers of a formed sheet.
    Form(FormGroup, usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Parameter {
    pub(super) quantity: Quantity,
    pub(super) dimension: Dimension,
    pub(super) bounds: [f64; 2],
    /// The blank's own figure and its unit, if the dimension has one.
    pub(super) figure: Option<(f64, &'static str)>,
}

/// What changes when the user does not say.
pub fn default_dimensions(
    design: &Design,
    part: usize,
    notes: usize,
    partials: usize,
) -> Vec<Dimension> {
    let is_cut_freely = design.supports.iter().all(|support| support.from_mm.is_none());
    let has = |&dimension: &Dimension| !meaning(design, part, dimension).0.is_empty();
    let is_membrane = design.body.capabilities().stiffness == Stiffness::Tension;
    match (design.body.layout(), notes * partials > 1) {
        (_, true) if design.body.undercut().is_some() => {
            vec![Dimension::Length, Dimension::Undercut]
        }
        (_, false) if design.body.facets().is_some() => vec![Dimension::Scale],
        (_, true) if design.body.facets().is_some() => {
            [Dimension::Length, Dimension::Width, Dimension::Height, Dimension::Thickness]
                .into_iter()
                .filter(has)
                .collect()
        }
        (_, true) if has(&Dimension::Fields) => vec![Dimension::Fields],
        (_, true) if design.body.form().is_some() && !(notes > 1 && has(&Dimension::Slits)) => {
            vec![Dimension::Graduation]
        }
        (Layout::Box(_), true) => vec![Dimension::Length, Dimension::Width, Dimension::Height],
        (Layout::Line { .. } | Layout::Box(_), _) => {
            vec![Dimension::Length]
        }
        (_, false) if is_membrane => vec![Dimension::Tension],
        (_, false) => vec![Dimension::Scale],
        _ if notes > 1 && has(&Dimension::Slits) => {
            [Dimension::Slits, Dimension::Tips].into_iter().filter(has).collect()
        }
        _ if !is_cut_freely => vec![Dimension::Width, Dimension::Height],
        (Layout::Profile, true) => vec![Dimension::Profile],
        (Layout::Plan | Layout::Unshaped, true) => vec![Dimension::Outline],
    }
}

/// All that can change, each under one name.
pub fn possible_dimensions(design: &Design, part: usize) -> Vec<Dimension> {
    let is_alias = |dimension: Dimension| match design.body.layout() {
        _ if design.body.facets().is_some() => false,
        Layout::Line { .. } | Layout::Box(_) => dimension == Dimension::Height,
        Layout::Plan | Layout::Profile | Layout::Unshaped => dimension == Dimension::Length,
    };
    let all = super::dimension::NAMED.into_iter().map(|(dimension, _)| dimension);
    all.filter(|&dimension| !is_alias(dimension) && of(design, part, &[dimension.into()]).is_ok())
        .collect()
}

fn holes(design: &Design, part: usize) -> &[Contour] {
    design.body.sheet().map_or(&[], |sheet| sheet.holes_of(part))
}

pub(super) fn of(
    design: &Design,
    part: usize,
    varied: &[Varied],
) -> Result<Vec<Parameter>, SettingFault> {
    let mut parameters: Vec<Parameter> = Vec::new();
    let is_shaped = varied.iter().any(|varied| varied.dimension != Dimension::Masses);
    if is_shaped && design.body.facets().is_some() && design.body.part_count() > 1 {
        return Err(Setting::Vary.fault("would change all the parts of this mesh together; import the one to be tuned by itself"));
    }
    let anchors = Anchors::of(design, part);
    let least_factor = |quantity: Quantity| match (quantity, &anchors) {
        (Quantity::Stretch(axis @ ..2), Some(anchors)) => anchors.least_factor(axis),
        (Quantity::Scale, Some(anchors)) => anchors.least_factor(0).max(anchors.least_factor(1)),
        _ => 0.0,
    };
    // A dimension that is named by itself keeps its bounds within one that includes it.
    let (whole, single): (Vec<&Varied>, Vec<_>) = varied
        .iter()
        .partition(|varied| matches!(varied.dimension, Dimension::Outline | Dimension::Profile));
    for &Varied { dimension, bounds } in single.into_iter().chain(whole) {
        let (quantities, figure) = meaning(design, part, dimension);
        let bends = matches!(dimension, Dimension::Outline | Dimension::Profile);
        if quantities.is_empty() {
            let cause = format!("this {} has no {dimension} to vary", design.body.kind());
            return Err(Setting::Vary.fault(cause));
        } else if bends && design.supports.iter().any(|support| support.from_mm.is_some()) {
            let cause = format!("the {dimension} would bend a straight stretch that is held");
            return Err(Setting::Vary.fault(cause));
        }
        let blank_value = figure.map_or(1.0, |figure| figure.0);
        if blank_value == 0.0 {
            return Err(
                Setting::Vary.fault(format!("give the {dimension} more than 0 to start from"))
            );
        }
        // A cut that has been made can only grow.
        let least = if dimension == Dimension::Roots { 1.0 } else { DEFAULT_FACTOR.recip() };
        let bounds =
            bounds.map_or([least, DEFAULT_FACTOR], |ends| ends.map(|end| end / blank_value));
        for quantity in quantities {
            if parameters.iter().all(|parameter| parameter.quantity != quantity) {
                let bounds = [bounds[0].max(least_factor(quantity)).min(bounds[1]), bounds[1]];
                parameters.push(Parameter {
                    quantity,
                    dimension,
                    bounds: bounds.map(f64::ln),
                    figure,
                });
            }
        }
    }
    if parameters.is_empty() {
        Err(Setting::Vary.fault("names no dimension"))
    } else {
        Ok(parameters)
    }
}

impl Parameter {
    /// What it has become in a design, if it is one of several slits, masses or numbers of a form.
    pub(super) fn part_figure(
        &self,
        design: &Design,
        part: usize,
    ) -> Option<(String, f64, &'static str)> {
        let (name, index, value, unit) = match self.quantity {
            Quantity::Slit(Some(hole)) => {
                // Round a tongue, a slit is measured back from the tip, as in the drawings.
                let tongues = Tongues::of(design, part).all;
                let freed = tongues.iter().find(|tongue| tongue.contour.hole == Some(hole));
                let end_to_end_mm = || length_mm(&holes(design, part)[hole]);
                ("slit", hole, freed.map_or_else(end_to_end_mm, Tongue::length_mm), "mm")
            }
            Quantity::Notch(notch) => {
                let notches = notch_ends(&design.body.sheet()?.part(part)?);
                ("notch", notch, notches.get(notch)?.depth_mm.norm(), "mm")
            }
            Quantity::Form(group, index) => {
                let mut form = design.body.form()?.clone();
                return form
                    .numbers(group)
                    .into_iter()
                    .nth(index)
                    .map(|(name, mm)| (name, *mm, "mm"));
            }
            Quantity::Mass(mass) if self.figure.is_none() => {
                let mut masses = design.masses.iter().filter(|mass| mass.part.unwrap_or(0) == part);
                ("mass", mass, masses.nth(mass)?.mass_g, "g")
            }
            _ => return None,
        };
        Some((format!("{name} no. {}", index + 1), value, unit))
    }
}

/// The mean thickness of a closed mesh's first part.
pub(super) fn mean_wall_mm(facets: &eigentone_model::Facets) -> f64 {
    let place = facets.placement();
    let mesh = eigentone_mesh::TriangleMesh::from(&facets.parts[0])
        .mapped(|point| place(point.into()).into());
    mesh.mean_thickness() + 2.0 * facets.offset_mm.unwrap_or(0.0)
}

/// Each number of one group of a form. A sheet of even thickness is given a graduation to vary.
fn of_form(design: &Design, group: FormGroup) -> (Vec<Quantity>, Option<(f64, &'static str)>) {
    let mut sheet = design.body.sheet().cloned().unwrap_or_default();
    eigentone_sketch::graduate(&mut sheet);
    let count = sheet.form.as_mut().map_or(0, |form| form.numbers(group).len());
    ((0..count).map(|index| Quantity::Form(group, index)).collect(), None)
}

fn meaning(
    design: &Design,
    part: usize,
    dimension: Dimension,
) -> (Vec<Quantity>, Option<(f64, &'static str)>) {
    use Dimension::{Height, Length, Thickness, Width};
    let size = |quantity: Quantity, mm: f64| (vec![quantity], Some((mm, "mm")));
    let along = |axis: usize, sizes_mm: &[f64]| size(Quantity::Stretch(axis), sizes_mm[axis]);
    let extents_mm = |contour: &Contour| {
        let [low, high] = Chain::of(contour).bounds();
        [high.x - low.x, high.y - low.y]
    };
    let each_hole = |are_slits: bool, quantity: fn(Option<usize>) -> Quantity| {
        let holes = holes(design, part);
        let hole_indices: Vec<_> = (0..holes.len())
            .filter(|&hole| is_slit(&holes[hole]) == are_slits && !is_branched(&holes[hole]))
            .collect();
        let each = hole_indices.iter().map(|&hole| quantity(Some(hole)));
        (
            if hole_indices.len() > MAX_OWN_HOLES { vec![quantity(None)] } else { each.collect() },
            None,
        )
    };
    let sheet_part =
        design.body.sheet().and_then(|sheet| Some((sheet.tension_n_m, sheet.part(part)?)));
    let axis = [Length, Width].iter().position(|&known| known == dimension).unwrap_or(2);
    let both = [Quantity::Stretch(0), Quantity::Stretch(1)].into_iter();
    let body = &design.body;
    match (body.layout(), sheet_part, dimension) {
        (.., Dimension::Scale) => (vec![Quantity::Scale], None),
        (.., Dimension::Masses) => {
            let masses: Vec<_> =
                design.masses.iter().filter(|mass| mass.part.unwrap_or(0) == part).collect();
            let figure = (masses.len() == 1).then(|| (masses[0].mass_g, "g"));
            ((0..masses.len()).map(Quantity::Mass).collect(), figure)
        }
        (Layout::Line { length_mm, .. }, _, Length | Width | Height | Thickness)
            if let Some(section) = body.section() =>
        {
            match section {
                Section::Rectangle(flat) => {
                    along(axis, &[length_mm, flat.width_mm, flat.thickness_mm])
                }
                _ if let Some(wall_mm) = section.wall_mm().filter(|_| dimension == Thickness) => {
                    size(Quantity::Thickness, wall_mm)
                }
                _ => along(axis.min(1), &[length_mm, section.across_mm()[0]]),
            }
        }
        (Layout::Line { length_mm, .. }, _, Length) => size(Quantity::Stretch(0), length_mm),
        (Layout::Line { depth_mm, .. }, _, Thickness) => size(Quantity::Thickness, depth_mm),
        (Layout::Line { .. }, _, Dimension::Tension) if let Some(tension_n) = body.tension() => {
            (vec![Quantity::Tension], Some((tension_n, "N")))
        }
        (.., Dimension::Undercut) if body.undercut().is_some() => {
            ((0..=ARCH_WAVES).map(Quantity::Arch).collect(), None)
        }
        (.., Thickness) if let Some(facets) = body.facets() => {
            size(Quantity::Thickness, facets.thickness_mm.unwrap_or_else(|| mean_wall_mm(facets)))
        }
        (Layout::Box(size_mm), _, Length | Width | Height) if size_mm[axis] == 0.0 => {
            (Vec::new(), None)
        }
        (.., Dimension::Arching) => of_form(design, FormGroup::Heights),
        (.., Dimension::Graduation) => of_form(design, FormGroup::Thicknesses),
        (.., Dimension::Fields) => of_form(design, FormGroup::Fields),
        (.., Dimension::Braces) => of_form(design, FormGroup::Braces),
        (Layout::Box(size_mm), _, Length | Width | Height | Thickness) => along(axis, &size_mm),
        (.., Dimension::Holes) if body.tunnels().is_some_and(|tunnels| !tunnels.is_empty()) => {
            (vec![Quantity::Hole(None)], None)
        }
        (.., Width) if let Some(profile) = body.profile() => {
            size(Quantity::Stretch(0), 2.0 * Chain::of(profile).bounds()[1].x)
        }
        (.., Length | Height) if let Some(profile) = body.profile() => {
            along(1, &extents_mm(profile))
        }
        (Layout::Profile, _, Thickness) => (vec![Quantity::Wall(0)], None),
        (Layout::Profile, _, Dimension::Profile) => {
            let waves =
                (0..=WALL_WAVES).map(Quantity::Wall).chain((1..WALL_WAVES).map(Quantity::Flare));
            (both.chain(waves).collect(), None)
        }
        (_, Some((_, sheet_part)), Length | Width | Height) => {
            let extents_mm @ [width_mm, height_mm] = extents_mm(&sheet_part.outline);
            let is_upright = dimension == Height || (dimension == Length && height_mm > width_mm);
            along(is_upright.into(), &extents_mm)
        }
        (_, Some((_, sheet_part)), Thickness) => {
            size(Quantity::Thickness, sheet_part.thickness_mm.unwrap_or(1.0))
        }
        (_, Some((Some(tension), _)), Dimension::Tension) => {
            (vec![Quantity::Tension], Some((tension, "N/m")))
        }
        (_, Some(_), Dimension::Holes) => each_hole(false, Quantity::Hole),
        (_, Some((_, sheet_part)), Dimension::Slits | Dimension::Roots) => {
            let notches = (0..notch_ends(&sheet_part).len()).map(Quantity::Notch);
            (each_hole(true, Quantity::Slit).0.into_iter().chain(notches).collect(), None)
        }
        (_, Some((_, sheet_part)), Dimension::Tips) => {
            ((0..tips(&sheet_part).len()).map(Quantity::Tip).collect(), None)
        }
        (_, Some(_), Dimension::Outline) => {
            let ripples = (2..=OUTLINE_WAVES)
                .flat_map(|waves| [false, true].map(|is_sine| Quantity::Ripple(waves, is_sine)));
            (both.chain(ripples).collect(), None)
        }
        _ => (Vec::new(), None),
    }
}
