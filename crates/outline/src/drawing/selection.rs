//! Which of a drawing's lines are taken, by their layers, their paint and the user's picks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use eigentone_model::ExtremeByValue;
use nalgebra::Matrix3;

use super::fault::place;
use super::nesting::Nest;
use super::stroke::{Stroke, box_contains, box_round};
use super::tolerances::Tolerances;
use super::{
    Choices, Colour, Drawing, DrawingFault, Entity, Findings, Omission, Remedy, Style, Target,
    healing,
};
use crate::Point;
use crate::point::distance_to_polyline;

/// A drawing's lines in millimetres, each with what became of it.
pub(super) struct Selection {
    pub(super) candidates: Vec<Candidate>,
    pub(super) unit_mm: f64,
}

pub(super) struct Candidate {
    pub(super) entity: Entity,
    /// Why the line is left out, if it is.
    pub(super) omission: Option<Omission>,
    /// Whether the user picked the line, so that no later rule leaves it out.
    pub(super) is_picked: bool,
}

/// The rules that need only a line's style.
struct Filter<'a> {
    choices: &'a Choices,
    /// The names of the layers to take, in lower case.
    layers: Vec<String>,
    colours: Vec<Colour>,
    /// A shop drawing has a layer CUT, and its layer NOTES is not material.
    is_shop_drawing: bool,
}

impl<'a> Filter<'a> {
    fn new(drawing: &Drawing, choices: &'a Choices) -> Result<Self, DrawingFault> {
        let known = drawing.layers();
        let layer = |typed: &String| {
            let name = typed.trim().to_lowercase();
            let is_known = known.iter().any(|layer| layer.to_lowercase() == name);
            is_known.then_some(name).ok_or_else(|| {
                DrawingFault::new(format!("no visible layer {typed:?} has lines"))
                    .or(Remedy::Layers(known.iter().copied().map(String::from).collect()))
            })
        };
        let palette = drawing.colours();
        let colour = |typed: &String| {
            // CAD shows its default colour as black or as white, to suit the background.
            let is_white = drawing.is_cad && Colour::find(typed, &[Colour::WHITE]).is_some();
            let default = || Colour::find("#000", &palette).filter(|_| is_white);
            Colour::find(typed, &palette).or_else(default).ok_or_else(|| {
                DrawingFault::new(format!("no one colour of its lines and fills is {typed:?}"))
                    .or(Remedy::Colours(palette.clone()))
            })
        };
        let is_cut = |style: &Style| style.is_on("cut") && !style.is_on("notes");
        Ok(Self {
            choices,
            layers: choices.layers.iter().map(layer).collect::<Result<_, _>>()?,
            colours: choices.colours.iter().map(colour).collect::<Result<_, _>>()?,
            is_shop_drawing: drawing.shown_styles().any(is_cut),
        })
    }

    fn omission(&self, style: &Style) -> Option<Omission> {
        let keeps = |target: Target| self.choices.keeps(target) == Some(true);
        let is_on_named_layer = self.layers.iter().any(|name| style.is_on(name));
        let is_overruled = |omission: &Omission| match omission {
            Omission::Hidden | Omission::Invisible => keeps(Target::Hidden),
            Omission::Unplotted => keeps(Target::Guides) || is_on_named_layer,
            _ => keeps(Target::Guides),
        };
        let has_colour = style.colours().any(|colour| self.colours.contains(&colour));
        let rules = [
            (Omission::OtherLayer, !self.layers.is_empty() && !is_on_named_layer),
            (
                Omission::Notes,
                self.layers.is_empty() && self.is_shop_drawing && style.is_on("notes"),
            ),
            (Omission::OtherColour, !self.colours.is_empty() && !has_colour),
        ];
        let by_choice = || rules.iter().find(|(_, holds)| *holds).map(|&(omission, _)| omission);
        style.omission.filter(|omission| !is_overruled(omission)).or_else(by_choice)
    }
}

impl Selection {
    /// Leaves out only what the file itself does.
    pub(super) fn new(drawing: &Drawing, choices: &Choices) -> Self {
        let unit_mm = choices.unit_mm.unwrap_or(drawing.unit_mm);
        let to_mm = Matrix3::new_scaling(unit_mm);
        let candidate = |entity: &Entity| Candidate {
            entity: Entity {
                stroke: entity.stroke.transformed(&to_mm),
                style: entity.style.clone(),
            },
            omission: entity.style.omission,
            is_picked: false,
        };
        Self { candidates: drawing.entities.iter().map(candidate).collect(), unit_mm }
    }

    pub(super) fn taken(&self) -> impl Iterator<Item = &Entity> + Clone {
        let taken = self.candidates.iter().filter(|candidate| candidate.omission.is_none());
        taken.map(|candidate| &candidate.entity)
    }

    /// The lines that are drawn only to be looked at.
    pub(super) fn guides(&self) -> impl Iterator<Item = &Stroke> {
        use Omission::{Dashed, Notes, OtherColour, OtherLayer, Unplotted};
        let guides = self.candidates.iter().filter(|candidate| {
            matches!(
                candidate.omission,
                Some(Dashed | Unplotted | Notes | OtherLayer | OtherColour)
            )
        });
        guides.map(|candidate| &candidate.entity.stroke)
    }

    pub(super) fn choose(
        &mut self,
        drawing: &Drawing,
        choices: &Choices,
        findings: &mut Findings,
    ) -> Result<(), DrawingFault> {
        let filter = Filter::new(drawing, choices)?;
        for shape in self.candidates.chunk_by_mut(are_one_shape) {
            let omission = filter.omission(&shape[0].entity.style);
            shape.iter_mut().for_each(|candidate| candidate.omission = omission);
        }
        if choices.keeps(Target::Hidden) != Some(true) {
            self.leave_out_white_on_white();
        }
        self.apply_picks(choices)?;

        let unreadable = drawing.unreadable.iter();
        let mut unreadable = unreadable.filter(|entity| filter.omission(&entity.style).is_none());
        if choices.keeps(Target::Unreadable) == Some(false) {
            let count = unreadable.count();
            findings.left_out.extend((count > 0).then_some((Omission::Unreadable, count)));
        } else if let Some(first) = unreadable.next() {
            let layer = first.style.layers.last().map_or("", String::as_str);
            let cause = format!("its {} on the layer {layer:?} cannot be read", first.kind);
            return Err(DrawingFault::new(cause)
                .or_edit("explode it into lines and arcs, and save the drawing again")
                .or(Remedy::LeaveOut(Target::Unreadable)));
        }
        if self.taken().next().is_none() { Err(self.nothing_taken(findings)) } else { Ok(()) }
    }

    /// A white shape with no line round it shows only over other paint, or within another line.
    fn leave_out_white_on_white(&mut self) {
        let is_white = |entity: &Entity| entity.style.plain_fill().is_some_and(Colour::is_white);
        let inked = self.taken().filter(|entity| !is_white(entity));
        let Some(inked) = box_round(inked.map(|entity| entity.stroke.rough_bounds())) else {
            return;
        };
        let mut painted = None;
        for shape in self.candidates.chunk_by_mut(are_one_shape) {
            let boxes = shape.iter().map(|candidate| candidate.entity.stroke.rough_bounds());
            let Some(bounds) = box_round(boxes).filter(|_| shape[0].omission.is_none()) else {
                continue;
            };
            let overlaps =
                |[low, high]: [Point; 2]| (high.inf(&bounds[1]) - low.sup(&bounds[0])).min() > 0.0;
            if !is_white(&shape[0].entity) {
                let filled = shape[0].entity.style.fill.map(|_| bounds);
                painted = box_round(painted.into_iter().chain(filled));
            } else if !painted.is_some_and(overlaps) && !box_contains(inked, bounds, 0.0) {
                let is_behind = box_contains(bounds, inked, 0.0);
                let omission = if is_behind { Omission::Backdrop } else { Omission::Invisible };
                shape.iter_mut().for_each(|candidate| candidate.omission = Some(omission));
            }
        }
    }

    /// A pick takes or leaves a whole contour, however many lines it is drawn with.
    fn apply_picks(&mut self, choices: &Choices) -> Result<(), DrawingFault> {
        let has_place = |pick: &super::Pick| matches!(pick.target(), Target::LineAt(_));
        if !choices.picks.iter().any(has_place) {
            return Ok(());
        }
        let strokes = self.candidates.iter().map(|candidate| &candidate.entity.stroke);
        let tolerances = Tolerances::new(strokes.clone(), 1.0);
        let polylines: Vec<_> = strokes.map(|stroke| stroke.points(tolerances.gap / 4.0)).collect();
        let runs = self.runs(&tolerances);
        for pick in &choices.picks {
            let Target::LineAt(place_mm) = pick.target() else { continue };
            tolerances.spend(polylines.iter().map(Vec::len).sum())?;
            let distance = |&member: &usize| {
                // Of two lines that lie together, the one that the pick would change is meant.
                let is_unchanged = self.candidates[member].omission.is_none() == pick.is_kept();
                distance_to_polyline(&polylines[member], place_mm.into())
                    + f64::from(is_unchanged) * tolerances.gap
            };
            let distances =
                runs.iter().map(|run| run.iter().map(distance).fold(f64::INFINITY, f64::min));
            let nearest = distances.zip(&runs).min_by_value(|&(distance, _)| distance);
            let Some((_, run)) = nearest.filter(|(distance, _)| *distance < 0.1 * tolerances.size)
            else {
                let cause =
                    format!("no line passes near {}, where y is upward", place(place_mm.into()));
                return Err(DrawingFault::new(cause).at(place_mm.into()));
            };
            for &member in run {
                self.candidates[member].omission = (!pick.is_kept()).then_some(Omission::Picked);
                self.candidates[member].is_picked = true;
            }
        }
        Ok(())
    }

    /// The indices of the lines that make each contour or open line, with their copies.
    fn runs(&self, tolerances: &Tolerances) -> Vec<Vec<usize>> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            alike.entry(candidate.omission).or_default().push(index);
        }
        let runs = alike.into_values().flat_map(|indices| {
            let strokes: Vec<_> =
                indices.iter().map(|&index| &self.candidates[index].entity.stroke).collect();
            let runs = healing::connected_strokes(&strokes, tolerances).into_iter();
            runs.map(move |run| run.into_iter().map(|member| indices[member]).collect())
        });
        runs.collect()
    }

    fn nothing_taken(&self, findings: &Findings) -> DrawingFault {
        let mut all = Findings { left_out: findings.left_out.clone(), ..Findings::default() };
        self.report(&mut all);
        let each: Vec<_> =
            all.left_out.iter().map(|(omission, &count)| omission.words(count)).collect();
        let only =
            if each.is_empty() { String::new() } else { format!(", only {}", each.join(", ")) };
        let mut fault = DrawingFault::new(format!("has no visible lines to take{only}"));
        for omission in all.left_out.keys() {
            let remedy = match omission {
                Omission::Dashed | Omission::Unplotted => Remedy::Keep(Target::Guides),
                Omission::Hidden | Omission::Invisible => Remedy::Keep(Target::Hidden),
                Omission::Text | Omission::Image => Remedy::Edit("turn text and images into paths"),
                Omission::Hatch => Remedy::Edit("draw the boundary of each hatch"),
                Omission::PaperSpace => Remedy::Edit("move the lines to model space"),
                _ => continue,
            };
            if !fault.remedies.contains(&remedy) {
                fault.remedies.push(remedy);
            }
        }
        fault
    }

    /// What shows of a clipped shape is not what a cutter would follow, so neither can be assumed.
    pub(super) fn check_clips(&self) -> Result<(), DrawingFault> {
        self.taken().find(|entity| entity.style.is_clipped).map_or(Ok(()), |entity| {
            let start = entity.stroke.ends()[0];
            let cause = format!("a clip or a mask hides some of the shape at {}", place(start));
            Err(DrawingFault::new(cause)
                .at(start)
                .or_edit(
                    "release the clip, or intersect it with the shape, and save the drawing again",
                )
                .or_leave_out(start))
        })
    }

    /// Adds that layers or colours can be picked, to a fault in some line.
    pub(super) fn with_filters(&self, mut fault: DrawingFault) -> DrawingFault {
        if fault.places_mm.is_empty() {
            return fault;
        }
        let layers: BTreeSet<_> =
            self.taken().flat_map(|entity| entity.style.layers.iter()).collect();
        let colours = self.line_colours();
        let is_split =
            |layer: &&String| self.taken().any(|entity| !entity.style.layers.contains(layer));
        if colours.len() > 1 {
            fault.remedies.push(Remedy::Colours(colours));
        }
        if layers.iter().any(is_split) {
            fault.remedies.push(Remedy::Layers(layers.into_iter().cloned().collect()));
        }
        fault
    }

    /// The colours by which the taken lines could be told apart. White fills are holes.
    fn line_colours(&self) -> Vec<Colour> {
        let colour = |entity: &Entity| {
            entity.style.line.or(entity.style.fill.filter(|fill| !fill.is_white()))
        };
        self.taken().filter_map(colour).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Warns of holes that the paint says may be engraving, or may not be holes.
    pub(super) fn caveat_paint(&self, nest: &Nest, choices: &Choices, findings: &mut Findings) {
        if nest.parts.iter().all(|part| part.holes.is_empty()) {
            return;
        }
        let colours = self.line_colours();
        let first = self.taken().next().map(|entity| &entity.style);
        let is_same_fill = |entity: &Entity| {
            entity
                .style
                .plain_fill()
                .is_some_and(|fill| first.is_some_and(|style| style.fill == Some(fill)))
        };
        let is_engraving = |entity: &Entity| {
            entity.style.line.is_none() && entity.style.fill.is_some_and(|fill| !fill.is_white())
        };
        let is_other_shape =
            |entity: &Entity| first.is_some_and(|style| !Arc::ptr_eq(style, &entity.style));
        if colours.len() > 1 && choices.colours.is_empty() {
            let words = format!("all of its {} colours were taken as cut through", colours.len());
            findings.caveat(words, vec![Remedy::Colours(colours)]);
        } else if self.taken().any(|entity| entity.style.fill.is_none())
            && self.taken().any(is_engraving)
        {
            findings.caveat(
                "its filled shapes were taken as cut through, though a laser would engrave them",
                Vec::new(),
            );
        } else if self.taken().all(is_same_fill) && self.taken().any(is_other_shape) {
            findings.caveat(
                "a shape inside another was taken as a hole, though all have one fill",
                Vec::new(),
            );
        }
    }

    pub(super) fn report(&self, findings: &mut Findings) {
        for candidate in &self.candidates {
            if let Some(omission) = candidate.omission {
                findings.leave_out(omission, &candidate.entity.stroke);
            }
        }
    }
}

pub(super) fn are_one_shape(a: &Candidate, b: &Candidate) -> bool {
    Arc::ptr_eq(&a.entity.style, &b.entity.style)
}
