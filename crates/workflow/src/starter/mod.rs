//! Starting a design from its sizes.

mod tongue_drum;

use std::collections::BTreeMap;
use std::path::Path;

use eigentone_geometry::Part;
use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{
    Body, Circle, Contour, Design, Document, Flat, Grip, Material, Order, PipeSize, Pitch, Place,
    Rectangle, Resonator, ResonatorKind, Section, Sheet, SquareTube, Support, Theory, Tube,
    library, limits,
};
use eigentone_sketch::{ContourId, hold_rim};
use serde::Serialize;

use crate::output::{Kind, PendingFile};
use crate::{Error, Host};

/// A drumhead's tension, unless it is given. It is that of a tom of middling pitch.
const DRUM_TENSION_N_M: f64 = 3000.0;
/// The points along a measured arch.
const ARCH_POINTS: u32 = 12;

/// What can be started from its sizes.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[allow(missing_docs, reason = "the names explain themselves")]
pub enum Starter {
    Bar,
    Tube,
    Rod,
    SquareTube,
    Tine,
    Plate,
    Disc,
    Drum,
    TongueDrum,
}

impl Starter {
    /// Every starter.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The sizes that must be given, each with an example in millimetres.
    pub fn sizes(self) -> &'static [(Setting, f64)] {
        use Setting::{Diameter, Length, Thickness, Wall, Width};
        match self {
            Self::Bar => &[(Length, 450.0), (Width, 55.0), (Thickness, 22.0)],
            Self::Tube => &[(Length, 500.0), (Diameter, 25.0), (Wall, 1.5)],
            Self::Rod => &[(Length, 300.0), (Diameter, 12.0)],
            Self::SquareTube => &[(Length, 400.0), (Width, 25.0), (Wall, 2.0)],
            Self::Tine => &[(Length, 60.0), (Width, 5.0), (Thickness, 1.2)],
            Self::Plate => &[(Length, 200.0), (Width, 140.0), (Thickness, 3.0)],
            Self::Disc => &[(Diameter, 200.0), (Thickness, 3.0)],
            Self::Drum => &[(Diameter, 355.0), (Thickness, 0.25)],
            Self::TongueDrum => &[(Length, 300.0), (Width, 130.0), (Thickness, 2.5)],
        }
    }

    /// The other settings that it takes.
    pub fn extras(self) -> &'static [Setting] {
        match self {
            Self::Bar => &[Setting::ArchThickness, Setting::ArchLength, Setting::Resonator],
            Self::Tube => &[Setting::Pipe, Setting::Resonator],
            Self::Rod | Self::SquareTube | Self::Plate | Self::Disc => &[Setting::Resonator],
            Self::Tine => &[],
            Self::Drum => &[Setting::Tension, Setting::Depth],
            Self::TongueDrum => &[Setting::Notes, Setting::Order, Setting::KerfMm],
        }
    }

    /// The library's name for what it is usually made of.
    pub fn usual_material(self) -> &'static str {
        match self {
            Self::Bar => "padauk",
            Self::Drum => "mylar",
            Self::Tine | Self::TongueDrum => "steel",
            _ => "aluminium",
        }
    }
}

/// A design to start.
#[derive(Debug, Clone)]
pub struct StartRequest {
    /// What it is.
    pub starter: Starter,
    /// What it is made of. When absent, a named pipe's usual material, or else the starter's.
    pub material: Option<Material>,
    /// Each size in millimetres, and any tension in N/m.
    pub numbers: BTreeMap<Setting, f64>,
    /// A pipe's trade size, in place of a diameter and a wall.
    pub pipe: Option<PipeSize>,
    /// The notes of a drum's tongues.
    pub notes: Vec<Pitch>,
    /// The order of those tongues; rising when absent.
    pub order: Option<Order>,
    /// Whether a tube stands under it.
    pub has_resonator: bool,
}

/// A design that was started.
#[derive(Debug, Clone, Serialize)]
pub struct StartReport {
    /// The name of its material.
    pub material: String,
    /// The box round it.
    pub size_mm: [f64; 3],
    /// Its weight.
    pub mass_g: f64,
}

impl StartRequest {
    /// The design, which is valid.
    pub fn design(&self) -> Result<Design, Error> {
        self.check()?;
        let starter = self.starter;
        let material = match &self.material {
            Some(material) => material.clone(),
            None => library::find(
                self.pipe.as_ref().map_or(starter.usual_material(), |pipe| pipe.material),
            )
            .expect("it is in the library"),
        };
        let mut design = Design::new(self.body(&material)?, Some(material));
        design.name = Some(starter.to_string().replace('-', " "));
        match starter {
            Starter::Tine => design.supports.push(Support {
                grip: Grip::Clamped,
                part: None,
                edge: None,
                hole: None,
                from_mm: None,
                to_mm: None,
                at_mm: Some(Place::Along(0.0)),
                radius_mm: None,
            }),
            // In 3-D, the modes of its flat walls take a minute to refine.
            Starter::SquareTube => design
                .body
                .theory_mut()
                .into_iter()
                .for_each(|theory| *theory = Some(Theory::Thick)),
            Starter::Drum => _ = hold_rim(&mut design, ContourId::outline(0), Grip::Pinned),
            Starter::TongueDrum => {
                hold_rim(&mut design, ContourId::outline(0), Grip::Clamped);
            }
            _ => {}
        }
        if starter == Starter::TongueDrum && design.has_grain() {
            design.grain_deg = Some(90.0);
        }
        design.resonators.extend(self.has_resonator.then(|| Resonator::new(ResonatorKind::Tube)));
        design.resonators.extend(
            self.given(Setting::Depth).map(|mm| Resonator {
                depth_mm: Some(mm),
                ..Resonator::new(ResonatorKind::Cavity)
            }),
        );
        Part::validated(&design).map_err(|fault| {
            Error::Unsuited(format!("those sizes make no {starter}: {fault}").into())
        })?;
        Ok(design)
    }

    /// Writes the design.
    pub fn write(&self, output: &Path, host: &Host) -> Result<StartReport, Error> {
        let design = self.design()?;
        let shape = &Part::all_of(&design).map_err(Error::Document)?[0].shape;
        let [low, high] = shape.bounds_m();
        let mut size_mm: [f64; 3] = (high - low).map(|m| eigentone_sketch::rounded(1e3 * m)).into();
        // A circle's box is found from points round it.
        size_mm[1] = self.given(Setting::Diameter).unwrap_or(size_mm[1]);
        size_mm[2] = design.body.sheet().and_then(|sheet| sheet.thickness_mm).unwrap_or(size_mm[2]);
        let material = design.solid_material();
        let report = StartReport {
            material: material.name.clone().unwrap_or_default(),
            size_mm,
            mass_g: 1e3 * material.density_kg_m3 * shape.volume_m3(),
        };
        PendingFile::create(output, Kind::Design, &[], host)?
            .save(Document::Design(design.into()))?;
        Ok(report)
    }

    fn given(&self, setting: Setting) -> Option<f64> {
        self.numbers.get(&setting).copied()
    }

    fn check(&self) -> Result<(), SettingFault> {
        let starter = self.starter;
        let others = [
            (Setting::Pipe, self.pipe.is_some()),
            (Setting::Notes, !self.notes.is_empty()),
            (Setting::Order, self.order.is_some()),
            (Setting::Resonator, self.has_resonator),
        ];
        let is_from_pipe = |setting: Setting| {
            self.pipe.is_some() && [Setting::Diameter, Setting::Wall].contains(&setting)
        };
        for setting in self
            .numbers
            .keys()
            .copied()
            .chain(others.into_iter().filter(|other| other.1).map(|other| other.0))
        {
            if !starter.extras().contains(&setting)
                && starter.sizes().iter().all(|size| size.0 != setting)
            {
                return Err(setting.fault(format!("is not a setting of a {starter}")));
            } else if is_from_pipe(setting) {
                return Err(setting.fault("is fixed by the pipe's name; give one or the other"));
            }
            setting.check(
                self.given(setting),
                if setting == Setting::Tension { limits::TENSION } else { limits::THICKNESS_MM },
            )?;
        }
        match starter
            .sizes()
            .iter()
            .find(|size| self.given(size.0).is_none() && !is_from_pipe(size.0))
        {
            Some(&(setting, _)) => Err(setting.fault(format!("is needed for a {starter}"))),
            None => Ok(()),
        }
    }

    fn body(&self, material: &Material) -> Result<Body, SettingFault> {
        let [length_mm, width_mm, thickness_mm, diameter_mm, wall_mm] =
            [Setting::Length, Setting::Width, Setting::Thickness, Setting::Diameter, Setting::Wall]
                .map(|setting| self.given(setting).unwrap_or(0.0));
        let outline = match diameter_mm {
            0.0 => Contour::Rectangle(Rectangle {
                width_mm: length_mm,
                height_mm: width_mm,
                origin_mm: [0.0; 2],
            }),
            _ => Contour::Circle(Circle { radius_mm: diameter_mm / 2.0, center_mm: [0.0; 2] }),
        };
        let sheet =
            Sheet { thickness_mm: Some(thickness_mm), outline: Some(outline), ..Sheet::default() };
        let round = |wall_mm: f64| Tube { outer_diameter_mm: diameter_mm, wall_mm };
        Ok(match self.starter {
            Starter::Bar => {
                let mut bar = Body::bar([length_mm, width_mm, thickness_mm]);
                bar.set_undercut(self.arch_mm(length_mm, thickness_mm)?);
                bar
            }
            Starter::Tube => Body::beam(
                length_mm,
                Section::Tube(self.pipe.as_ref().map_or(round(wall_mm), |pipe| pipe.section)),
            ),
            Starter::Rod => Body::beam(length_mm, Section::Tube(round(diameter_mm / 2.0))),
            Starter::SquareTube => {
                Body::beam(length_mm, Section::SquareTube(SquareTube { width_mm, wall_mm }))
            }
            Starter::Tine => {
                Body::beam(length_mm, Section::Rectangle(Flat { width_mm, thickness_mm }))
            }
            Starter::Plate | Starter::Disc => Body::plate(sheet),
            Starter::Drum => Body::membrane(Sheet {
                tension_n_m: Some(self.given(Setting::Tension).unwrap_or(DRUM_TENSION_N_M)),
                ..sheet
            }),
            Starter::TongueDrum => {
                Body::plate(Sheet { holes: tongue_drum::slits(self, material)?, ..sheet })
            }
        })
    }

    /// A smooth arch with the thickness and the length that were measured, or none if neither was.
    fn arch_mm(&self, length_mm: f64, thickness_mm: f64) -> Result<Vec<[f64; 2]>, SettingFault> {
        let (centre_mm, span_mm) = match [Setting::ArchThickness, Setting::ArchLength]
            .map(|setting| self.given(setting))
        {
            [None, None] => return Ok(Vec::new()),
            [None, Some(_)] => return Err(Setting::ArchThickness.fault("is needed for an arch")),
            [Some(centre_mm), span_mm] => (centre_mm, span_mm.unwrap_or(0.55 * length_mm)),
        };
        Setting::ArchThickness.check(centre_mm, 0.0..=thickness_mm)?;
        Setting::ArchLength.check(span_mm, 0.0..=length_mm)?;
        let point = |index: u32| {
            let share = 2.0 * f64::from(index) / f64::from(ARCH_POINTS) - 1.0;
            [
                (length_mm + share * span_mm) / 2.0,
                centre_mm + (thickness_mm - centre_mm) * share.abs().powf(2.5),
            ]
            .map(eigentone_sketch::rounded)
        };
        Ok((0..=ARCH_POINTS).map(point).collect())
    }
}
