//! Bodies that are cut from a sheet: membranes, planar bodies, plates, shells and formed sheets.

use super::capabilities::{Capabilities, Grain, Layout, Stiffness};
use crate::invalid::{Invalid, check_count, within, within_if_given};
use crate::{
    Contour, Dome, Form, Parameter, Parametric, Part, Rectangle, Role, Sheet, Theory, limits,
};

/// Which of the five bodies a sheet is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SheetKind {
    Membrane,
    Planar,
    Plate,
    Shell,
    Formed,
}

impl SheetKind {
    fn name(self) -> &'static str {
        match self {
            Self::Membrane => "membrane",
            Self::Planar => "planar",
            Self::Plate => "plate",
            Self::Shell => "shell",
            Self::Formed => "formed sheet",
        }
    }
}

impl Sheet {
    /// Checks the sheet as a body of the type `kind`.
    pub(super) fn validate(&self, kind: SheetKind) -> Result<(), Invalid> {
        let particular = [
            ("theory", SheetKind::Plate, self.theory.is_some(), false),
            ("tension_n_m", SheetKind::Membrane, self.tension_n_m.is_some(), true),
            ("dome", SheetKind::Shell, self.dome.is_some(), true),
            ("form", SheetKind::Formed, self.form.is_some(), true),
        ];
        for (field, owner, is_given, is_required) in particular {
            if is_given && kind != owner {
                return Err(Invalid::new(
                    field,
                    format!("belongs to a {}, not a {}", owner.name(), kind.name()),
                ));
            } else if !is_given && is_required && kind == owner {
                return Err(Invalid::new(field, "is missing"));
            }
        }
        within_if_given("thickness_mm", self.thickness_mm, limits::THICKNESS_MM)?;
        within_if_given("tension_n_m", self.tension_n_m, limits::TENSION)?;
        if let Some(Dome { radius_mm }) = self.dome {
            within("dome.radius_mm", radius_mm, limits::DOME_MM)?;
        }

        if self.outline.is_none() && self.parts.is_empty() {
            return Err(Invalid::new("outline", "is missing"));
        } else if !self.parts.is_empty() && (self.outline.is_some() || !self.holes.is_empty()) {
            return Err(Invalid::new("parts", "replace outline and holes; give one or the other"));
        }
        check_count("parts", self.parts.len(), limits::PARTS)?;
        if let Some(form) = &self.form {
            form.validate().map_err(|fault| fault.under("form"))?;
            if !self.parts.is_empty() {
                return Err(Invalid::new(
                    "parts",
                    "are for flat sheets and domes; a formed sheet has one outline",
                ));
            }
        }
        let mut parts = self.each_part().into_iter().enumerate();
        parts.try_for_each(|(index, part)| {
            part.validate().map_err(|fault| self.fault_in_part(index, fault))
        })
    }

    pub(super) fn example(kind: SheetKind) -> Self {
        let outline = Rectangle { width_mm: 200.0, height_mm: 140.0, origin_mm: [0.0; 2] };
        Self {
            thickness_mm: Some(2.0),
            tension_n_m: (kind == SheetKind::Membrane).then_some(3000.0),
            dome: (kind == SheetKind::Shell).then_some(Dome { radius_mm: 733.0 }),
            form: (kind == SheetKind::Formed).then(|| Form {
                center_mm: [100.0, 70.0],
                arching_mm: vec![[100.0, 70.0, 10.0]],
                ..Form::default()
            }),
            outline: Some(Contour::Rectangle(outline)),
            ..Self::default()
        }
    }

    pub(super) fn capabilities(&self, kind: SheetKind) -> Capabilities {
        let theory = match kind {
            SheetKind::Membrane => "a membrane",
            SheetKind::Planar => "plane stress",
            SheetKind::Plate if self.theory == Some(Theory::Thin) => "a Kirchhoff plate",
            SheetKind::Plate if self.theory == Some(Theory::Thick) => "a Mindlin plate",
            SheetKind::Plate => "a plate in 3-D elasticity",
            SheetKind::Shell => "a shear-deformable shell",
            SheetKind::Formed => "a formed sheet in 3-D elasticity",
        };
        let has_deflection_theory = ![SheetKind::Planar, SheetKind::Formed].contains(&kind);
        Capabilities {
            stiffness: if kind == SheetKind::Membrane {
                Stiffness::Tension
            } else {
                Stiffness::Elastic
            },
            can_be_thin: kind == SheetKind::Plate,
            can_stretch: has_deflection_theory,
            can_seal_cavity: has_deflection_theory,
            grain: Grain::Turnable,
            ..Capabilities::solved(theory, Layout::Plan)
        }
    }
}

impl Parametric for Sheet {
    fn parameters(&mut self) -> Vec<Parameter<'_>> {
        let thickness = self
            .thickness_mm
            .as_mut()
            .map(|mm| Parameter::new("Thickness", mm, limits::THICKNESS_MM, "mm"));
        let tension = self.tension_n_m.as_mut().map(|tension_n_m| {
            Parameter::new("Tension", tension_n_m, limits::TENSION, "N/m").with_role(Role::Tension)
        });
        let dome = self.dome.as_mut().map(|dome| {
            Parameter::new("Dome radius", &mut dome.radius_mm, limits::DOME_MM, "mm")
                .with_role(Role::Radius)
        });
        [thickness, tension, dome].into_iter().flatten().collect()
    }

    fn tension(&self) -> Option<f64> {
        self.tension_n_m
    }

    fn named_theory(&self) -> Option<Theory> {
        self.theory
    }

    fn theory_mut(&mut self) -> Option<&mut Option<Theory>> {
        Some(&mut self.theory)
    }

    fn sheet(&self) -> Option<&Sheet> {
        Some(self)
    }

    fn sheet_mut(&mut self) -> Option<&mut Sheet> {
        Some(self)
    }
}

impl Part {
    fn validate(&self) -> Result<(), Invalid> {
        let thickness_mm = self.thickness_mm.ok_or(Invalid::new("thickness_mm", "is missing"))?;
        within("thickness_mm", thickness_mm, limits::THICKNESS_MM)?;
        self.outline.validate().map_err(|fault| fault.under("outline"))?;
        check_count("holes", self.holes.len(), limits::HOLES)?;
        Invalid::among("holes", &self.holes, Contour::validate)
    }
}
