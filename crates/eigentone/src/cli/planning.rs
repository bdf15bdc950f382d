//! The flags and the reports of `new` and `plan`.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use eigentone_instrument::{Setting, Warnings};
use eigentone_model::{
    Material, Order, PipeSize, Pitch, Plan, in_figures, length, library, parse_notes,
};
use eigentone_tuning::{Grading, NoteReport, PlanOptions};
use eigentone_workflow::starter::{StartReport, StartRequest, Starter};
use eigentone_workflow::{PlanReport, PlanRequest, typed};

use super::exporting::cords_table;
use super::report::{Report, Unit};
use super::tuning::TuneFlags;
use super::tuning_tables::{notes_table, remarks};
use super::values::List;

const WHOLE: &str = "The whole instrument";

#[derive(Debug, Args)]
pub(super) struct NewFlags {
    /// What to start
    #[arg(value_name = "KIND", ignore_case = true, value_parser = PossibleValuesParser::new(Starter::ALL.iter().map(<&str>::from)).try_map(|name| name.parse::<Starter>()))]
    starter: Starter,
    /// A name from `eigentone materials` [default: padauk for a bar, mylar for a drum, steel for a tine or a tongue drum, a pipe's own, or else aluminium]
    #[arg(long, value_parser = library::find)]
    material: Option<Material>,
    /// The length, along any grain. A tine's is what stands free of its clamp
    #[arg(long, alias = "length-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    length: Option<f64>,
    /// The width
    #[arg(long, alias = "width-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    width: Option<f64>,
    /// The thickness
    #[arg(long, alias = "thickness-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    thickness: Option<f64>,
    /// The outer diameter
    #[arg(long, alias = "diameter-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    diameter: Option<f64>,
    /// A tube's wall
    #[arg(long, alias = "wall-mm", value_name = "LENGTH", value_parser = typed::length_mm)]
    wall: Option<f64>,
    /// A pipe's trade name from `eigentone materials`, such as emt-3/4 or copper-m-1/2, in place of its diameter and wall
    #[arg(long, value_name = "NAME")]
    pipe: Option<PipeSize>,
    /// The thickness at the middle of a bar that has an arch already
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    arch_thickness: Option<f64>,
    /// The length of that arch [default: 55 % of the bar]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    arch_length: Option<f64>,
    /// Put a resonator tube under it
    #[arg(long)]
    resonator: bool,
    /// A drumhead's tension [default: 3000]
    #[arg(long, value_name = "N/M")]
    tension_n_m: Option<f64>,
    /// The depth of a closed shell under a drumhead [default: none]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    depth: Option<f64>,
    /// The notes of a tongue drum, such as C4..C5:pentatonic
    #[arg(long, value_parser = parse_notes)]
    notes: Option<List<Pitch>>,
    /// The order of its tongues: rising, or alternating from the middle [default: rising]
    #[arg(long)]
    order: Option<Order>,
    /// The width of its slits [default: 1.5]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm)]
    kerf_mm: Option<f64>,
}

#[derive(Debug, Args)]
pub(super) struct PlanFlags {
    /// The lengths of arched bars from bass to treble, as for a frame that you have: graded evenly as 400..250, or listed as 400,385,370 [default: what suits straight rails]
    #[arg(long, value_name = "SIZES", help_heading = WHOLE)]
    lengths: Option<Grading>,
    /// The widths from bass to treble, or a tube's diameters: graded evenly as 64..40, or picked from your stock as 2-1/4in,2in,1-1/2in [default: the design's]
    #[arg(long, value_name = "SIZES", help_heading = WHOLE)]
    widths: Option<Grading>,
    /// The thicknesses, or a tube's walls, given in the same way. Two lists of one length are picked in pairs [default: the design's]
    #[arg(long, value_name = "SIZES", help_heading = WHOLE)]
    thicknesses: Option<Grading>,
    /// The space between neighbouring pieces
    #[arg(long, default_value_t = Plan::default().gap_mm, value_name = "LENGTH", value_parser = typed::length_mm, help_heading = WHOLE)]
    gap_mm: f64,
    /// The order of the pieces: rising, or alternating from the middle as on a kalimba
    #[arg(long, default_value_t = Order::Rising, help_heading = WHOLE)]
    order: Order,
    /// Drill each key that is cut from sheet with two holes of this diameter, on the nodal lines of its note
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm, help_heading = WHOLE)]
    mounting_holes_mm: Option<f64>,
    /// Plan a second set this many hertz higher, which plays with the first and beats against it
    #[arg(long, value_name = "HZ", help_heading = WHOLE)]
    partner_hz: Option<f64>,
    /// The temperature at which the instrument is to be in tune, as 22 or 72F
    #[arg(long, default_value_t = Plan::default().temperature_c, value_name = "DEGREES", value_parser = typed::temperature_c, help_heading = WHOLE)]
    temperature_c: f64,
    /// How near a finished note must be. An overtone may be two and a half times as far
    #[arg(long, default_value_t = Plan::default().tolerance_cents, value_name = "CENTS", help_heading = WHOLE)]
    tolerance_cents: f64,
    /// The piece exists already as it is drawn, so keep its shape and only give it targets
    #[arg(long, help_heading = WHOLE, conflicts_with_all = ["lengths", "widths", "thicknesses", "mounting_holes_mm", "partner_hz"])]
    as_made: bool,
    #[command(flatten)]
    tuning: TuneFlags,
}

impl NewFlags {
    pub(super) fn request(&self) -> StartRequest {
        let numbers = [
            (Setting::Length, self.length),
            (Setting::Width, self.width),
            (Setting::Thickness, self.thickness),
            (Setting::Diameter, self.diameter),
            (Setting::Wall, self.wall),
            (Setting::ArchThickness, self.arch_thickness),
            (Setting::ArchLength, self.arch_length),
            (Setting::Tension, self.tension_n_m),
            (Setting::Depth, self.depth),
            (Setting::KerfMm, self.kerf_mm),
        ];
        StartRequest {
            starter: self.starter,
            material: self.material.clone(),
            numbers: numbers
                .into_iter()
                .filter_map(|(setting, number)| Some((setting, number?)))
                .collect(),
            pipe: self.pipe.clone(),
            notes: self.notes.clone().unwrap_or_default(),
            order: self.order,
            has_resonator: self.resonator,
        }
    }
}

impl PlanFlags {
    pub(super) fn request(&self, pitches: &[Pitch]) -> PlanRequest {
        let Self {
            gap_mm,
            order,
            temperature_c,
            tolerance_cents,
            mounting_holes_mm,
            partner_hz,
            ..
        } = *self;
        let plan = Plan { gap_mm, order, temperature_c, tolerance_cents, ..Plan::default() };
        let options = PlanOptions {
            lengths: self.lengths.clone(),
            widths: self.widths.clone(),
            thicknesses: self.thicknesses.clone(),
            mounting_holes_mm,
            is_made: self.as_made,
            plan,
        };
        PlanRequest { tuning: self.tuning.request(pitches), options, partner_hz }
    }
}

impl Report for StartReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let size = self.size_mm.map(|mm| length::number(mm, unit.inches, 2)).join(" × ");
        vec![format!(
            "{size} {unit} of {}, weighing about {} g",
            self.material,
            in_figures(self.mass_g, 3)
        )]
    }
}

impl Report for PlanReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let notes = match &self.build.notes[..] {
            [] => vec![
                "It keeps its shape. Tap it at the bench to see how far it is from its note."
                    .into(),
            ],
            [only] => only.paragraphs(unit),
            notes if self.sets.len() > 1 => {
                let of_set = |(name, notes): (&str, &[NoteReport])| {
                    format!("The {name} set:\n{}", notes_table(notes, unit))
                };
                self.by_set().map(of_set).chain([remarks(notes)]).collect()
            }
            _ => self.build.paragraphs(unit),
        };
        notes.into_iter().chain(cords_table(&self.cords, unit)).collect()
    }

    fn warnings(&self) -> Warnings {
        self.build.warnings()
    }

    fn fell_short(&self) -> bool {
        self.build.fell_short()
    }
}
