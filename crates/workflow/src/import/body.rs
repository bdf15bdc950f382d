//! The body that a drawing's material is made into.

use eigentone_instrument::{Setting, SettingFault};
use eigentone_model::{BodyKind, Design, Dome, Role, Sheet, library, limits};
use eigentone_outline::drawing::Cutout;
use itertools::Itertools;

/// What a drawing is made of, and into.
#[derive(Debug, Clone, PartialEq)]
pub struct BodyOptions {
    /// One of [`Self::kinds`].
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
            kind: BodyKind::DEFAULT,
            material: "aluminium".into(),
            thickness_mm: Some(2.0),
            tension_n_m: None,
            dome_radius_mm: None,
        }
    }
}

impl BodyOptions {
    /// The types that a drawing can be, the default first: those with a sheet or a profile.
    pub fn kinds() -> Vec<BodyKind> {
        let is_drawn = |kind: &BodyKind| !kind.example().contours(0).is_empty();
        let mut kinds: Vec<_> = BodyKind::ALL.iter().copied().filter(is_drawn).collect();
        kinds.sort_by_key(|&kind| kind != BodyKind::DEFAULT);
        kinds
    }

    /// The names of the types that a drawing can be, as a list in a sentence.
    pub fn kind_names() -> String {
        Self::kinds().iter().join(", ")
    }

    pub(super) fn validate(&self) -> Result<(), SettingFault> {
        if !Self::kinds().contains(&self.kind) {
            let kinds = Self::kind_names();
            return Err(Setting::As.fault(format!("a drawing can be one of {kinds}")));
        } else if !self.is_profile() && self.thickness_mm.is_none() {
            return Err(Setting::ThicknessMm.fault(format!("is needed for a {}", self.kind)));
        }
        Setting::ThicknessMm.check(self.thickness_mm, limits::THICKNESS_MM)?;
        let particular = [
            (Setting::Tension, Role::Tension, self.tension_n_m, limits::TENSION),
            (Setting::DomeRadiusMm, Role::Radius, self.dome_radius_mm, limits::DOME_MM),
        ];
        for (option, role, value, range) in particular {
            if value.is_some()
                && !takes(self.kind, role)
                && let Some(owner) = Self::kinds().into_iter().find(|&kind| takes(kind, role))
            {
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
        let mut body = self.kind.example();
        if let Some(profile) = body.profile_mut() {
            *profile = parts.swap_remove(0).outline;
            return (Design::new(body, material), None);
        }
        let mut sheet = Sheet { thickness_mm: self.thickness_mm, ..Sheet::default() };
        if let Some(only) = parts.pop_if(|_| cutout.parts.len() == 1) {
            sheet.outline = Some(only.outline);
            sheet.holes = only.holes;
        }
        // A change of type gives the drawing whatever else its own type needs.
        let mut design = Design::new(BodyKind::DEFAULT.example(), material);
        *design.body.sheet_mut().expect("the default type is a sheet") = Sheet { parts, ..sheet };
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

    /// Whether the drawing is the profile of the body, and so has an axis and no thickness.
    pub fn is_profile(&self) -> bool {
        self.kind.example().profile().is_some()
    }

    /// Whether the body takes a tension.
    pub fn has_tension(&self) -> bool {
        takes(self.kind, Role::Tension)
    }

    /// Whether the body takes the radius of a dome.
    pub fn has_dome(&self) -> bool {
        takes(self.kind, Role::Radius)
    }
}

/// Whether a type of body has a parameter with a role.
fn takes(kind: BodyKind, role: Role) -> bool {
    kind.example().parameter(role).is_some()
}
