//! What is round a body: the mounts that it rests on, and the resonators that it drives.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::invalid::{Invalid, within, within_if_given};
use crate::json::named_enum;
use crate::{Body, Contour, Strike, limits};

/// A cord or a felt. It only damps, in step with the motion where it touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a mount")]
pub struct Mount {
    /// It sets the usual resistance and width.
    #[serde(rename = "type")]
    pub kind: MountKind,
    /// As a strike's. When absent, on a bar or beam, there is one across each node of its first mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Vec<f64>>,
    /// Which part, from 0; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// The resistance of each mount; 1 for a cord and 3 for a felt when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resistance_n_s_m: Option<f64>,
    /// The width of a mount that lies across a node; 4 for a cord and 20 for a felt when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_mm: Option<f64>,
}

named_enum! {
    /// What a body rests on.
    MountKind "mount" { Cord "cord", Felt "felt" }
}

/// Enclosed air that a body drives, and that pushes back on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a resonator")]
pub struct Resonator {
    /// A stopped tube or a Helmholtz box has its mouth under the body. A cavity has a sheet for its lid.
    #[serde(rename = "type")]
    pub kind: ResonatorKind,
    /// The mouth's diameter; when absent, the body's width or 0.3 of its note's wavelength.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bore_mm: Option<f64>,
    /// The length of a tube, which is tuned to the body when absent; or of a box's neck, 10 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_mm: Option<f64>,
    /// The volume of a box, which is tuned to the body when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volume_l: Option<f64>,
    /// From the mouth up to the level of the body's lowest point; 20 when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap_mm: Option<f64>,
    /// The mouth's place, as fractions of the part's length and width; the middle when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f64; 2]>,
    /// Which part the mouth is under, from 0; the first when absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<usize>,
    /// How often a fan in the mouth opens it, as in a vibraphone. With 0 or none it stays open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub motor_hz: Option<f64>,
    /// The depth of a cavity, which every cavity needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_mm: Option<f64>,
    /// A cavity's plan; when absent, the sheet's outline, or the rectangle round its parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Contour>,
}

named_enum! {
    /// A resonator's type.
    ResonatorKind "resonator" { Tube "tube", Helmholtz "helmholtz", Cavity "cavity" }
}

impl Mount {
    /// A mount with the default figures, across the nodes of a bar or beam.
    pub fn new(kind: MountKind) -> Self {
        Self { kind, at: None, part: None, resistance_n_s_m: None, width_mm: None }
    }

    /// The mount's resistance in N·s/m and its width in mm, each given or by default.
    pub fn resistance_and_width(&self) -> [f64; 2] {
        let [resistance, width_mm] =
            if self.kind == MountKind::Cord { [1.0, 4.0] } else { [3.0, 20.0] };
        [self.resistance_n_s_m.unwrap_or(resistance), self.width_mm.unwrap_or(width_mm)]
    }

    /// The place where the mount touches, unless that is across the nodes.
    pub fn place(&self) -> Option<Strike> {
        Some(Strike { part: self.part, ..Strike::at(self.at.clone()?) })
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Invalid> {
        within_if_given("resistance_n_s_m", self.resistance_n_s_m, limits::RESISTANCE_N_S_M)?;
        within_if_given("width_mm", self.width_mm, limits::SIZE_MM)?;
        match self.place() {
            Some(_) if self.width_mm.is_some() => Err(Invalid::new(
                "width_mm",
                "belongs to a mount across the nodes, which has no \"at\"",
            )),
            Some(place) => place.validate(body),
            None if body.capabilities().finds_nodes => body.check_part(self.part),
            None => Err(Invalid::new("at", "is missing; only a bar or a beam finds its own nodes")),
        }
    }
}

impl Resonator {
    /// A resonator with no dimension given.
    pub fn new(kind: ResonatorKind) -> Self {
        Self {
            kind,
            bore_mm: None,
            length_mm: None,
            volume_l: None,
            gap_mm: None,
            at: None,
            part: None,
            motor_hz: None,
            depth_mm: None,
            outline: None,
        }
    }

    /// Whether the resonator is a cavity, and has no mouth.
    pub fn is_sealed(&self) -> bool {
        self.kind == ResonatorKind::Cavity
    }

    pub(crate) fn validate(&self, body: &Body) -> Result<(), Invalid> {
        let is_sealed = self.is_sealed();
        let is_box = self.kind == ResonatorKind::Helmholtz;
        let particular = [
            ("bore_mm", self.bore_mm.is_some(), !is_sealed),
            ("length_mm", self.length_mm.is_some(), !is_sealed),
            ("volume_l", self.volume_l.is_some(), is_box),
            ("gap_mm", self.gap_mm.is_some(), !is_sealed),
            ("at", self.at.is_some(), !is_sealed),
            ("part", self.part.is_some(), !is_sealed),
            ("motor_hz", self.motor_hz.is_some(), !is_sealed),
            ("depth_mm", self.depth_mm.is_some(), is_sealed),
            ("outline", self.outline.is_some(), is_sealed),
        ];
        if let Some((field, ..)) = particular.into_iter().find(|field| field.1 && !field.2) {
            return Err(Invalid::new(field, "does not belong to this type of resonator"));
        }
        let sizes = [
            ("bore_mm", self.bore_mm),
            ("length_mm", self.length_mm),
            ("gap_mm", self.gap_mm),
            ("depth_mm", self.depth_mm),
        ];
        sizes
            .into_iter()
            .try_for_each(|(field, mm)| within_if_given(field, mm, limits::RESONATOR_MM))?;
        within_if_given("volume_l", self.volume_l, limits::VOLUME_L)?;
        within_if_given("motor_hz", self.motor_hz, limits::MOTOR_HZ)?;
        self.at.iter().flatten().try_for_each(|&share| within("at", share, 0.0..=1.0))?;
        self.outline
            .iter()
            .try_for_each(|plan| plan.validate().map_err(|fault| fault.under("outline")))?;
        if is_sealed && !body.capabilities().can_seal_cavity {
            let cause =
                format!("a cavity lies behind a plate, membrane or shell, not a {}", body.kind());
            return Err(Invalid::new("type", cause));
        } else if is_sealed && self.depth_mm.is_none() {
            return Err(Invalid::new("depth_mm", "is missing"));
        }
        body.check_part(self.part)
    }
}

named_enum! {
    /// What surrounds a body as it rings.
    Medium "medium" { Air "air", Vacuum "vacuum" }
}
