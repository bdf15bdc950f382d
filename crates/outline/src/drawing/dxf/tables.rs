//! What a DXF file's entities refer to: its header, layers, line types and blocks.

use std::collections::{HashMap, HashSet};

use encoding_rs::Encoding;

use super::records::{Pair, Record};
use crate::Point;
use crate::drawing::{Colour, DrawingFault};

/// Parts of the names of AutoCAD's broken line types, for files that do not define them.
const DASHED_NAMES: [&str; 8] =
    ["dash", "dot", "center", "hidden", "phantom", "divide", "border", "acad_iso"];

/// A file's sections, with names in lower case.
pub(super) struct Tables<'a> {
    header: Option<Record<'a>>,
    /// The encoding of text that is not UTF-8.
    code_page: &'static Encoding,
    layers: HashMap<String, Layer>,
    dashed_line_types: HashSet<String>,
    pub(super) blocks: HashMap<String, Block<'a>>,
    pub(super) entities: &'a [Record<'a>],
    /// The handles of the inserts that are clipped.
    pub(super) clipped_inserts: HashSet<&'a [u8]>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Layer {
    pub(super) is_frozen: bool,
    pub(super) is_off: bool,
    pub(super) is_plotted: bool,
    pub(super) is_dashed: bool,
    pub(super) colour: Colour,
}

pub(super) struct Block<'a> {
    pub(super) definition: Record<'a>,
    pub(super) entities: &'a [Record<'a>],
}

impl<'a> Tables<'a> {
    pub(super) fn new(records: &'a [Record<'a>]) -> Result<Self, DrawingFault> {
        let section = |name: &str| {
            let is_start = |record: &Record<'_>| {
                record.kind() == "SECTION" && record.bytes(2) == Some(name.as_bytes())
            };
            let rest = &records[records.iter().position(is_start)?..];
            Some(&rest[..rest.iter().position(|record| record.kind() == "ENDSEC")?])
        };
        let Some([_, entities @ ..]) = section("ENTITIES") else {
            let cause = "not a DXF file that can be read: it has no whole ENTITIES section, so it may be cut short";
            return Err(DrawingFault::new(cause));
        };
        let header = section("HEADER").map(|records| records[0]);
        let mut tables = Self {
            header,
            code_page: header.and_then(code_page).unwrap_or(encoding_rs::WINDOWS_1252),
            layers: HashMap::new(),
            dashed_line_types: HashSet::new(),
            blocks: HashMap::new(),
            entities,
            clipped_inserts: clipped_inserts(section("OBJECTS").unwrap_or_default()),
        };
        let entries = |kind: &'static str| {
            section("TABLES").unwrap_or_default().iter().filter(move |entry| entry.kind() == kind)
        };
        let is_gap = |dash: &Pair<'_>| dash.number().is_ok_and(|length| length < 0.0);
        for line_type in entries("LTYPE").filter(|line_type| line_type.each(49).any(is_gap)) {
            tables.dashed_line_types.insert(tables.name(line_type, 2));
        }
        for entry in entries("LAYER") {
            let layer = Layer {
                is_frozen: entry.has_flag(1),
                is_off: entry.integer(62).is_some_and(|index| index < 0),
                is_plotted: entry.integer(290) != Some(0),
                is_dashed: tables.is_dashed(&tables.name(entry, 6)),
                colour: colour(entry).unwrap_or(Colour::BLACK),
            };
            tables.layers.insert(tables.name(entry, 2), layer);
        }
        for block in
            section("BLOCKS").unwrap_or_default().chunk_by(|_, next| next.kind() != "BLOCK")
        {
            tables.blocks.insert(
                tables.name(&block[0], 2),
                Block { definition: block[0], entities: &block[1..] },
            );
        }
        Ok(tables)
    }

    /// The decoded text under a group code. Many programs write UTF-8 whatever code page they
    /// declare, and other text is seldom valid as it.
    pub(super) fn text(&self, record: &Record<'_>, code: u16) -> String {
        let bytes = record.bytes(code).unwrap_or_default();
        unescaped(
            &str::from_utf8(bytes).map_or_else(|_| self.code_page.decode(bytes).0, Into::into),
        )
    }

    /// The text under a group code in lower case, since names are matched in any case.
    pub(super) fn name(&self, record: &Record<'_>, code: u16) -> String {
        self.text(record, code).to_lowercase()
    }

    pub(super) fn is_dashed(&self, line_type: &str) -> bool {
        self.dashed_line_types.contains(line_type)
            || DASHED_NAMES.iter().any(|name| line_type.contains(name))
    }

    pub(super) fn layer(&self, name: &str) -> Layer {
        let name = name.to_lowercase();
        let undefined = Layer {
            is_frozen: false,
            is_off: false,
            is_plotted: true,
            is_dashed: false,
            colour: Colour::BLACK,
        };
        let layer = self.layers.get(&name).copied().unwrap_or(undefined);
        Layer { is_plotted: layer.is_plotted && name != "defpoints", ..layer }
    }

    pub(super) fn unit_mm(&self) -> Option<f64> {
        Some(match self.header?.variable("$INSUNITS")?.integer(70)? {
            1 | 22 => 25.4,
            2 | 21 => 304.8,
            4 => 1.0,
            5 => 10.0,
            6 => 1000.0,
            8 => 25.4e-6,
            9 => 0.0254,
            10 | 23 => 914.4,
            13 => 1e-3,
            14 => 100.0,
            _ => return None,
        })
    }

    /// The drawing's limits, which stand for its sheet of paper.
    pub(super) fn page(&self) -> Option<[Point; 2]> {
        let corner = |name: &str| Some(self.header?.variable(name)?.point(10).ok()?.xy());
        let [low, high] = [corner("$LIMMIN")?, corner("$LIMMAX")?];
        // Some programs set the limits to the extents, and then they say nothing of a page.
        let are_extents = corner("$EXTMIN") == Some(low) && corner("$EXTMAX") == Some(high);
        ((high - low).min() > 0.0 && !are_extents).then_some([low, high])
    }
}

/// The encoding that the header names, such as `ANSI_1251` or `DOS866`.
fn code_page(header: Record<'_>) -> Option<&'static Encoding> {
    let name = header.variable("$DWGCODEPAGE")?.bytes(3)?;
    let number =
        str::from_utf8(name).ok()?.trim_start_matches(|letter: char| !letter.is_ascii_digit());
    Encoding::for_label(name).or_else(|| codepage::to_encoding(number.parse().ok()?))
}

/// Before release 2007, a letter outside the code page is written as `\U+041A`.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split("\\U+");
    let mut plain = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let number = piece.get(..4).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        match number.and_then(char::from_u32) {
            Some(letter) => plain.extend([letter].into_iter().chain(piece[4..].chars())),
            None => plain.extend(["\\U+", piece]),
        }
    }
    plain
}

/// An entity's or a layer's true colour, or else its indexed one, unless it inherits its colour.
pub(super) fn colour(record: &Record<'_>) -> Option<Colour> {
    let true_colour =
        record.integer(420).map(|rgb| Colour([16, 8, 0].map(|shift| (rgb >> shift) as u8)));
    true_colour.or_else(|| indexed_colour(u8::try_from(record.integer(62)?.unsigned_abs()).ok()?))
}

/// AutoCAD's colour index. From 10 to 249 it has 24 hues, each in five shades, full and pale.
fn indexed_colour(index: u8) -> Option<Colour> {
    const FIRST: [[u8; 3]; 9] = [
        [255, 0, 0],
        [255, 255, 0],
        [0, 255, 0],
        [0, 255, 255],
        [0, 0, 255],
        [255, 0, 255],
        [0, 0, 0],
        [128; 3],
        [192; 3],
    ];
    const SHADES: [f64; 5] = [255.0, 165.0, 127.0, 76.0, 38.0];
    Some(Colour(match index {
        0 => return None,
        1..=9 => FIRST[usize::from(index - 1)],
        10..=249 => {
            let sextant = f64::from(index / 10 - 1) / 4.0;
            let saturation = if index.is_multiple_of(2) { 1.0 } else { 0.5 };
            [5.0, 3.0, 1.0].map(|offset: f64| {
                let turn = (sextant + offset) % 6.0;
                let fade = saturation * turn.min(4.0 - turn).clamp(0.0, 1.0);
                (SHADES[usize::from(index % 10 / 2)] * (1.0 - fade)) as u8
            })
        }
        _ => [[51, 91, 132, 173, 214, 255][usize::from(index - 250)]; 3],
    }))
}

/// A clip is owned by a dictionary, that by another, and that by the insert.
fn clipped_inserts<'a>(objects: &[Record<'a>]) -> HashSet<&'a [u8]> {
    let owner = |object: &Record<'a>| object.each(330).last().map(Pair::bytes);
    let owners: HashMap<_, _> =
        objects.iter().filter_map(|object| object.bytes(5).zip(owner(object))).collect();
    let clips = objects
        .iter()
        .filter(|object| object.kind() == "SPATIAL_FILTER" && object.integer(71) != Some(0));
    clips.filter_map(|clip| owners.get(owners.get(owner(clip)?)?).copied()).collect()
}
