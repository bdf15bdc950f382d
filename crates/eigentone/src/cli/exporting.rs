//! The flags and the report of `export`.

use clap::{Args, ValueEnum};
use eigentone_instrument::Warnings;
use eigentone_model::Note;
use eigentone_workflow::export::{
    self, CordReport, ExportOptions, ExportReport, Format, ShopReport, Stock,
};
use eigentone_workflow::typed;

use super::report::{Report, Unit, counted, table};
use super::sounding::TouchFlags;
use super::tuning::TemperamentFlags;
use super::values::List;

const SHOP: &str = "Drawings and cut lists";
const SOUND: &str = "Samples, Faust and mode tables";

#[derive(Debug, Args)]
pub(super) struct ExportFlags {
    /// The format to write: dxf, svg, pdf (templates), stl, csv (a cut list), sfz, faust or modes (JSON)
    #[arg(long, value_name = "FORMAT")]
    to: Format,
    /// Export only the set with this name or number
    #[arg(long, value_name = "SET")]
    only: Option<String>,
    /// Export only the bodies for these notes, such as C2..B2,F#4
    #[arg(long, value_parser = typed::keys)]
    notes: Option<List<Note>>,

    /// The paper size for templates
    #[arg(long, default_value = "a4", ignore_case = true, help_heading = SHOP)]
    paper: Paper,
    /// The width of a cut. A drawing is offset for it, so that the part comes out at its size. The cut list adds it to each piece [default: 0 in a drawing, and 3 in a cut list]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm, help_heading = SHOP)]
    kerf_mm: Option<f64>,
    /// The diameter of cord holes, or 0 for none [default: the design's, or else 5, or 3 in a tube, or less in a thin body]
    #[arg(long, value_name = "LENGTH", value_parser = typed::length_mm, help_heading = SHOP)]
    hole_mm: Option<f64>,
    /// The gap between a keyboard's bars, which decides where its cords cross them
    #[arg(long, default_value_t = defaults().gap_mm, value_name = "LENGTH", value_parser = typed::length_mm, help_heading = SHOP)]
    gap_mm: f64,
    /// The boards or sheets to nest the pieces on, as 8ft or 1200x600. Parts of a sheet are then drawn for cutting where they lie [default: boards of 2400 for a planned set]
    #[arg(long, value_name = "LENGTH[xWIDTH]", value_parser = |typed: &str| typed::stock(typed, false), help_heading = SHOP)]
    stock_mm: Option<Stock>,
    /// How many velocity layers a sample library has
    #[arg(long, default_value_t = defaults().layers, value_name = "N", help_heading = SOUND)]
    layers: u8,
    /// How many takes (round robins) each layer has. Each is struck at a slightly different place
    #[arg(long, default_value_t = defaults().takes, value_name = "N", help_heading = SOUND)]
    takes: u8,
    /// The longest sample of a struck note
    #[arg(long, default_value_t = defaults().seconds, value_name = "S", help_heading = SOUND)]
    seconds: f64,
    /// The sample rate
    #[arg(long, default_value_t = defaults().rate_hz, value_name = "HZ", help_heading = SOUND)]
    rate: u32,
    /// How many modes to keep for each body: the strongest for Faust [default: 48], or the lowest for a mode table [default: all]
    #[arg(long, value_name = "N", help_heading = SOUND)]
    modes: Option<usize>,
    /// Where to strike, as fractions of the length and width. Repeat it to put several places in a mode table [default: each note's strike point]
    #[arg(long, value_name = "X,Y", value_parser = typed::fractions, help_heading = SOUND)]
    at: Vec<List<f64>>,
    #[command(flatten)]
    touch: TouchFlags,
    #[command(flatten)]
    temperament: TemperamentFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Paper {
    A4,
    Letter,
}

fn defaults() -> ExportOptions {
    ExportOptions::new(Format::Dxf)
}

impl ExportFlags {
    pub(super) fn options(&self, inches: bool) -> ExportOptions {
        ExportOptions {
            format: self.to,
            only: self.only.clone(),
            notes: self.notes.clone(),
            inches,
            stock: self.stock_mm,
            paper: match self.paper {
                Paper::A4 => export::Paper::A4,
                Paper::Letter => export::Paper::Letter,
            },
            kerf_mm: self.kerf_mm,
            hole_mm: self.hole_mm,
            gap_mm: self.gap_mm,
            layers: self.layers,
            takes: self.takes,
            seconds: self.seconds,
            rate_hz: self.rate,
            technique: self.touch.technique(),
            temperament: self.temperament.options(),
            max_modes: self.modes,
            points: self.at.clone(),
        }
    }
}

impl Report for ExportReport {
    fn paragraphs(&self, unit: Unit) -> Vec<String> {
        let ExportReport {
            files,
            bodies,
            pages,
            seconds,
            shop: ShopReport { cords, stock, boards, .. },
        } = self;
        let length = |mm: f64| unit.number(mm, 1);
        let mut summary = if *bodies == 1 { "1 body".into() } else { format!("{bodies} bodies") };
        summary.extend(pages.map(|pages| format!(", on {}", counted(pages, "page"))));
        summary.extend(
            boards.map(|count| format!(", nested on {}", counted(count, "piece")) + " of stock"),
        );
        let samples = files.iter().filter(|name| name.ends_with(".wav")).count();
        summary.extend(seconds.map(|total_s| {
            format!(", in {} of {total_s:.1} s in all", counted(samples, "sample"))
        }));
        let maps = files.iter().skip(1).filter(|name| name.ends_with(".sfz"));
        summary.extend(maps.map(|name| format!("\nOne set alone: {name}")));

        let cords = cords_table(cords, unit);
        let stock = (!stock.is_empty()).then(|| {
            let rows = stock.iter().map(|stock| {
                let section = match stock.wall_mm {
                    Some(wall) => {
                        format!("{} across, wall {}", length(stock.width_mm), length(wall))
                    }
                    None => format!("{} × {}", length(stock.width_mm), length(stock.thickness_mm)),
                };
                vec![
                    stock.material.clone(),
                    section,
                    stock.pieces.to_string(),
                    length(stock.length_mm),
                ]
            });
            table(
                &["Stock", &format!("Section, {unit}"), ">Pieces", &format!(">With kerf, {unit}")],
                rows,
            )
        });
        [Some(summary), cords, stock].into_iter().flatten().collect()
    }

    fn warnings(&self) -> Warnings {
        self.shop.warnings.clone()
    }
}

/// How well each row's cords fit, if there are any rows.
pub(super) fn cords_table(cords: &[CordReport], unit: Unit) -> Option<String> {
    let row = |row: &CordReport| {
        vec![
            row.set.clone(),
            row.row.into(),
            format!("{:.1}", row.angle_deg),
            unit.number(row.worst_mm, 1),
            row.worst_note.to_string(),
        ]
    };
    let headings = ["Straight cords", "Row", ">Degrees", &format!(">Worst miss, {unit}"), "On"];
    (!cords.is_empty()).then(|| table(&headings, cords.iter().map(row)))
}
