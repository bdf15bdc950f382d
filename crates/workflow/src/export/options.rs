//! What can be asked of an export, and which formats use each setting.

use std::ops::RangeInclusive;

use eigentone_instrument::{Message, Setting, SettingFault, Technique, message};
use eigentone_model::{Note, limits};
use eigentone_shop::{ShopOptions, Stock};

use super::Paper;
use super::format::Format;
use crate::TemperamentOptions;

/// What to export, and how.
#[derive(Debug, Clone, PartialEq)]
pub struct ExportOptions {
    /// The kind of file to write.
    pub format: Format,
    /// The one set to export, by its name or its number from 1.
    pub only: Option<String>,
    /// If given, only the bodies that play one of these notes are exported.
    pub notes: Option<Vec<Note>>,
    /// Whether a drawing's notes are in inches, and a cut list has columns in inches too.
    pub inches: bool,
    /// The paper that templates are tiled over.
    pub paper: Paper,
    /// The width of a cut. A drawing is offset for it, and has none when it is absent. A cut list
    /// adds it to each piece, or else [`Self::SAW_KERF_MM`].
    pub kerf_mm: Option<f64>,
    /// The diameter of a cord hole; one that suits each body when absent.
    pub hole_mm: Option<f64>,
    /// The gap between a keyboard's bars.
    pub gap_mm: f64,
    /// The boards or the sheets that a drawing nests its pieces on.
    pub stock: Option<Stock>,
    /// How many velocity layers a library has.
    pub layers: u8,
    /// How many round robins each layer has.
    pub takes: u8,
    /// The longest sample of a note that dies away.
    pub seconds: f64,
    /// The sample rate of a library.
    pub rate_hz: u32,
    /// The tool, mallet and damper, in place of the ensemble's own.
    pub technique: Technique,
    /// What a library's or a Faust instrument's keys are shifted to.
    pub temperament: TemperamentOptions,
    /// The most modes of each body: in Faust its strongest, and in a mode table its lowest.
    pub max_modes: Option<usize>,
    /// A mode table's points, as strikes' `at`; each note's own when empty.
    pub points: Vec<Vec<f64>>,
}

impl ExportOptions {
    /// The kerf of a cut list that is given none.
    pub const SAW_KERF_MM: f64 = ShopOptions::SAW_KERF_MM;
    /// The limits of the kerf that a drawing is offset for.
    pub const CUTTER_KERF_MM: RangeInclusive<f64> = 0.0..=10.0;
    /// The limits of a saw's kerf, and of the gap between bars.
    pub const SPACE_MM: RangeInclusive<f64> = limits::SPACE_MM;
    /// The limits of the number of velocity layers, and of round robins.
    pub const COUNT: RangeInclusive<u8> = 1..=16;
    /// The limits of the longest sample's length.
    pub const SECONDS: RangeInclusive<f64> = 0.1..=60.0;
    /// The limits of a cord hole's diameter, where 0 leaves the holes out.
    pub const HOLE_MM: RangeInclusive<f64> = 0.0..=*limits::CORD_HOLE_MM.end();
    /// The most modes of one body that can be asked for.
    pub const MAX_MODES: usize = 1000;
    const MAX_POINTS: usize = 256;

    /// The default settings for a format.
    pub fn new(format: Format) -> Self {
        Self {
            format,
            only: None,
            notes: None,
            inches: false,
            paper: Paper::A4,
            kerf_mm: None,
            hole_mm: None,
            gap_mm: ShopOptions::default().gap_mm,
            stock: None,
            layers: 4,
            takes: 3,
            seconds: 15.0,
            rate_hz: 48_000,
            technique: Technique::default(),
            temperament: TemperamentOptions::default(),
            max_modes: None,
            points: Vec::new(),
        }
    }

    pub(super) fn validate(&self) -> Result<(), SettingFault> {
        let counts = f64::from(*Self::COUNT.start())..=f64::from(*Self::COUNT.end());
        let kerfs_mm = if self.format.is_drawing() { Self::CUTTER_KERF_MM } else { Self::SPACE_MM };
        Setting::KerfMm.check(self.kerf_mm, kerfs_mm)?;
        Setting::GapMm.check(self.gap_mm, Self::SPACE_MM)?;
        let mut stock_mm =
            self.stock.iter().flat_map(|stock| [Some(stock.length_mm), stock.width_mm]);
        stock_mm.try_for_each(|mm| Setting::StockMm.check(mm, limits::SIZE_MM))?;
        Setting::HoleMm.check(self.hole_mm, Self::HOLE_MM)?;
        Setting::Layers.check(f64::from(self.layers), counts.clone())?;
        Setting::Takes.check(f64::from(self.takes), counts)?;
        Setting::Seconds.check(self.seconds, Self::SECONDS)?;
        Setting::Rate.check(f64::from(self.rate_hz), limits::RATE_HZ)?;
        Setting::Modes.check(self.max_modes.map(|max| max as f64), 1.0..=Self::MAX_MODES as f64)?;
        Setting::At.check_aspect(
            "their number",
            self.points.len() as f64,
            0.0..=Self::MAX_POINTS as f64,
        )?;
        self.technique.validate()
    }

    /// These options, with the default in place of each setting that the format does not use.
    #[must_use]
    pub fn used(&self) -> Self {
        let Self { inches, paper, kerf_mm, hole_mm, gap_mm, technique, max_modes, .. } = *self;
        let Self { layers, takes, seconds, rate_hz, stock, .. } = *self;
        let defaults =
            Self { only: self.only.clone(), notes: self.notes.clone(), ..Self::new(self.format) };
        let temperament = self.temperament.clone();
        match self.format {
            Format::Dxf | Format::Svg => {
                Self { inches, hole_mm, gap_mm, kerf_mm, stock, ..defaults }
            }
            Format::Csv => Self { inches, hole_mm, gap_mm, kerf_mm, ..defaults },
            Format::Pdf => Self { inches, hole_mm, gap_mm, kerf_mm, paper, ..defaults },
            Format::Stl => Self { hole_mm, ..defaults },
            Format::Sfz => {
                let points = if self.points.len() == 1 { self.points.clone() } else { Vec::new() };
                Self { layers, takes, seconds, rate_hz, technique, temperament, points, ..defaults }
            }
            Format::Faust => Self { technique, temperament, max_modes, ..defaults },
            Format::Modes => Self { max_modes, points: self.points.clone(), ..defaults },
        }
    }

    /// A warning for each setting that was given, but that the format does not use.
    pub(super) fn unused_settings(&self) -> impl Iterator<Item = Message> {
        let used = self.used();
        let format = self.format;
        let settings = [
            (Message::from(Setting::Inches), self.inches != used.inches),
            (Message::from(Setting::HoleMm), self.hole_mm != used.hole_mm),
            (Message::from(Setting::GapMm), self.gap_mm != used.gap_mm),
            (Message::from(Setting::StockMm), self.stock != used.stock),
            (Message::from(Setting::Paper), self.paper != used.paper),
            (Message::from(Setting::KerfMm), self.kerf_mm != used.kerf_mm),
            (Message::from(Setting::Layers), self.layers != used.layers),
            (Message::from(Setting::Takes), self.takes != used.takes),
            (Message::from(Setting::Seconds), self.seconds != used.seconds),
            (Message::from(Setting::Rate), self.rate_hz != used.rate_hz),
            (Message::from("a touch"), self.technique != used.technique),
            (Message::from("a tuning system"), self.temperament != used.temperament),
            (Message::from(Setting::Modes), self.max_modes != used.max_modes),
            (Message::from(Setting::At), self.points != used.points),
        ];
        let unused = settings.into_iter().filter(|&(_, is_unused)| is_unused);
        unused.map(move |(setting, _)| {
            message![setting, format!(" changes nothing in an export to {format}")]
        })
    }

    /// The settings that the workshop's formats use.
    pub(super) fn for_shop(&self) -> ShopOptions {
        let Self { inches, kerf_mm, gap_mm, stock, .. } = *self;
        ShopOptions { inches, kerf_mm, gap_mm, stock }
    }
}
