//! The body that a drawing's material is made into.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{Body, BodyKind, Design, Dome, Revolved, Sheet, library, limits};
use eigentone_outline::drawing::Cutout;

/// The bodies that a drawing can be.
pub const BODY_KINDS: [BodyKind; 5] =
    [BodyKind::Plate, BodyKind::Membrane, BodyKind::Planar, BodyKind::Shell, BodyKind::Revolved];

/// What a drawing is made of, and into.
#[derive(Debug, Clone, PartialEq)]
pub struct BodyOptions {
    /// One of [`BODY_KINDS`].
    pub kind: BodyKind,
    /// A name in the library.
    pub material: String,
    /// Required of every body but a revolved one.
    pub thickness_mm: Option<f64>,
    /// A membrane's tension. When absent, a common one is taken.
    pub tension_n_m: Option<f64>,
    /// The radius of a shell's dome. When absent, the dome is a shallow one.
    pub dome_radius_mm: Option<f64>,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self {
            kind: BodyKind::Plate,
            material: "aluminium".into(),
            thickness_mm: Some(2.0),
            tension_n_m: None,
            dome_radius_mm: None,
        }
    }
}

impl BodyOptions {
    pub(super) fn validate(&self) -> Result<(), SettingFault> {
        if !BODY_KINDS.contains(&self.kind) {
            let kinds = BODY_KINDS.map(|kind| kind.to_string()).join(", ");
            return Err(Setting::As.fault(format!("a drawing can be one of {kinds}")));
        } else if self.kind != BodyKind::Revolved && self.thickness_mm.is_none() {
            return Err(Setting::ThicknessMm.fault(format!("is needed for a {}", self.kind)));
        }
        Setting::ThicknessMm.check(self.thickness_mm, limits::THICKNESS_MM)?;
        let particular = [
            (Setting::Tension, BodyKind::Membrane, self.tension_n_m, limits::TENSION),
            (Setting::DomeRadiusMm, BodyKind::Shell, self.dome_radius_mm, limits::DOME_MM),
        ];
        for (option, owner, value, range) in particular {
            if value.is_some() && self.kind != owner {
                return Err(option.fault(format!("is for a {owner}, not a {}", self.kind)));
            }
            option.check(value, range)?;
        }
        library::find(&self.material).map(drop).map_err(|cause| Setting::Material.fault(cause))
    }

    /// The design, which has yet to be validated, and what was assumed in making it.
    pub(super) fn design(&self, cutout: &Cutout) -> (Design, Option<String>) {
        let material = library::find(&self.material).ok();
        let mut parts = cutout.parts.clone();
        if self.kind == BodyKind::Revolved {
            let profile = parts.swap_remove(0).outline;
            return (Design::new(Body::Revolved(Revolved { profile }), material), None);
        }
        let mut sheet = Sheet { thickness_mm: self.thickness_mm, ..Sheet::default() };
        if let Some(only) = parts.pop_if(|_| cutout.parts.len() == 1) {
            sheet.outline = Some(only.outline);
            sheet.holes = only.holes;
        }
        let mut design = Design::new(Body::Plate(Sheet { parts, ..sheet }), material);
        eigentone_sketch::convert(&mut design, self.kind);
        let Some(sheet) = design.body.sheet_mut() else { return (design, None) };
        let default_tension = sheet.tension_n_m.filter(|_| self.tension_n_m.is_none());
        let default_dome = sheet.dome.filter(|_| self.dome_radius_mm.is_none());
        sheet.tension_n_m = self.tension_n_m.or(sheet.tension_n_m);
        sheet.dome = self.dome_radius_mm.map(|radius_mm| Dome { radius_mm }).or(sheet.dome);
        let assumed = default_tension
            .map(|tension_n_m| format!("no tension was given, so it is {tension_n_m} N/m"))
            .or(default_dome.map(|dome| {
                format!("no radius was given for the dome, so it is {} mm", dome.radius_mm)
            }));
        (design, assumed)
    }
}
