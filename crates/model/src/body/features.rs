//! The features that can be read or edited on whichever body has them. A body that lacks one gives
//! `None`.

use crate::{Bar, Body, Contour, Invalid, Pipe, Section, Sheet, Tunnel, WireGuide, within};

impl Body {
    /// A wire's or a pipe's pitch.
    pub fn guide_hz(&self) -> Option<f64> {
        match *self {
            Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) => Some(hz),
            _ => None,
        }
    }

    /// Changes a wire's or a pipe's pitch, and leaves any other body as it is.
    pub fn set_guide_hz(&mut self, new_hz: f64) {
        if let Self::Wire(WireGuide { hz, .. }) | Self::Pipe(Pipe { hz, .. }) = self {
            *hz = new_hz;
        }
    }

    /// The sheet that the body is cut from, if it is.
    pub fn sheet(&self) -> Option<&Sheet> {
        match self {
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// The sheet that the body is cut from, if it is, to change.
    pub fn sheet_mut(&mut self) -> Option<&mut Sheet> {
        match self {
            Self::Membrane(sheet)
            | Self::Planar(sheet)
            | Self::Plate(sheet)
            | Self::Shell(sheet) => Some(sheet),
            _ => None,
        }
    }

    /// A profile, or one part's outline and then its holes. Other bodies have none.
    pub fn contours(&self, part: usize) -> Vec<Contour> {
        match (self.profile(), self.sheet().and_then(|sheet| sheet.part(part))) {
            (Some(profile), _) => vec![profile.clone()],
            (_, Some(piece)) => [vec![piece.outline], piece.holes].concat(),
            _ => Vec::new(),
        }
    }

    /// The number of the body's separate pieces.
    pub fn part_count(&self) -> usize {
        self.sheet().map_or(1, |sheet| sheet.parts.len().max(1))
    }

    pub(crate) fn check_part(&self, part: Option<usize>) -> Result<(), Invalid> {
        within("part", part.unwrap_or(0) as f64, 0.0..=(self.part_count() - 1) as f64)
    }

    /// The profile that is turned about z.
    pub fn profile(&self) -> Option<&Contour> {
        if let Self::Revolved(body) = self { Some(&body.profile) } else { None }
    }

    /// The profile that is turned about z, to change.
    pub fn profile_mut(&mut self) -> Option<&mut Contour> {
        if let Self::Revolved(body) = self { Some(&mut body.profile) } else { None }
    }

    /// The tunnels through a body that can be drilled.
    pub fn tunnels(&self) -> Option<&[Tunnel]> {
        if let Self::Solid(solid) = self { Some(&solid.tunnels) } else { None }
    }

    /// The tunnels through a body that can be drilled, to change.
    pub fn tunnels_mut(&mut self) -> Option<&mut Vec<Tunnel>> {
        if let Self::Solid(solid) = self { Some(&mut solid.tunnels) } else { None }
    }

    /// The dimensions and undercut of a body whose underside can be cut.
    pub fn undercut_bar(&self) -> Option<&Bar> {
        if let Self::Bar(bar) = self { Some(bar) } else { None }
    }

    /// The dimensions and undercut of a body whose underside can be cut, to change.
    pub fn undercut_bar_mut(&mut self) -> Option<&mut Bar> {
        if let Self::Bar(bar) = self { Some(bar) } else { None }
    }

    /// The cross-section, where that is chosen.
    pub fn section(&self) -> Option<Section> {
        if let Self::Beam(beam) = self { Some(beam.section) } else { None }
    }

    /// The tension: in N along a line, and in N/m across a sheet.
    pub fn tension(&self) -> Option<f64> {
        match self {
            Self::String(string) => Some(string.tension_n),
            _ => self.sheet()?.tension_n_m,
        }
    }

    /// The [tension](Self::tension), to change.
    pub fn tension_mut(&mut self) -> Option<&mut f64> {
        match self {
            Self::String(string) => Some(&mut string.tension_n),
            _ => self.sheet_mut()?.tension_n_m.as_mut(),
        }
    }

    /// The size along x, y or z of a body that is given by its dimensions, to change.
    pub fn extent_mm_mut(&mut self, axis: usize) -> Option<&mut f64> {
        match self {
            Self::String(string) => (axis == 0).then_some(&mut string.length_mm),
            Self::Beam(beam) => (axis == 0).then_some(&mut beam.length_mm),
            Self::Bar(bar) => {
                [&mut bar.length_mm, &mut bar.width_mm, &mut bar.thickness_mm].into_iter().nth(axis)
            }
            Self::Solid(solid) => solid.size_mm.get_mut(axis),
            Self::Membrane(_)
            | Self::Planar(_)
            | Self::Plate(_)
            | Self::Shell(_)
            | Self::Revolved(_)
            | Self::Table(_)
            | Self::Wire(_)
            | Self::Pipe(_) => None,
        }
    }

    /// Takes any noise and vibrato out of the body's sound, so that its pitch can be measured.
    pub fn steady_sound(&mut self) {
        if let Self::Pipe(pipe) = self {
            pipe.noise = Some(0.0);
            pipe.vibrato = None;
        }
    }
}
