//! From the names of a blank's modes to the modes that are tuned.

use eigentone_geometry::Part;
use eigentone_instrument::numbering::{self, Counting};
use eigentone_instrument::{Error, Setting};
use eigentone_modal::{Mode, Request, Solved};
use eigentone_model::{Design, ModeChoice, ModeName, Theory};
use eigentone_solver::Job;

use crate::Picking;

/// Fine enough to keep modes of different kinds in their order.
const ORDERING_CENTS: f64 = 3.0;
/// A name is sought among so many of the lowest modes, in turn.
const SEARCHED_MODES: [usize; 3] = [12, 36, 100];

/// One part of a blank.
#[derive(Clone, Copy)]
pub(super) struct Blank<'a> {
    pub(super) design: &'a Design,
    pub(super) part: usize,
    pub(super) job: Job<'a>,
}

impl Blank<'_> {
    /// The picking of some modes, and a rising number for each.
    pub(super) fn picking(self, choices: &[ModeChoice]) -> Result<(Picking, Vec<usize>), Error> {
        if let Some(numbers) =
            choices.iter().map(|choice| choice.number()).collect::<Option<Vec<_>>>()
        {
            return Ok((Picking::Numbered(numbers.clone()), numbers));
        }
        let (modes, indices) = self.find(choices)?;
        if self.design.body.capabilities().is_tuned_by_bending {
            let number = |(&index, choice): (&usize, &ModeChoice)| {
                let cause = format!("a bar is tuned by its long modes, and not by {choice}");
                self.number(&modes, index).ok_or_else(|| Setting::Partials.fault(cause))
            };
            let numbers: Vec<_> =
                indices.iter().zip(choices).map(number).collect::<Result<_, _>>()?;
            return Ok((Picking::Numbered(numbers.clone()), numbers));
        }
        let places: Vec<_> = indices.iter().map(|index| index + 1).collect();
        let among = places.iter().copied().max().unwrap_or(1);
        Ok((Picking::Named { choices: choices.into(), among }, places))
    }

    /// The picking of one mode and those next above it, to a `count` in all. Above a mode that has no
    /// number come the rest of its family.
    pub(super) fn picking_from(
        self,
        first: ModeChoice,
        count: usize,
    ) -> Result<(Picking, Vec<usize>), Error> {
        let from = |number: usize| Ok((Picking::From(number), (number..number + count).collect()));
        let name = match first {
            ModeChoice::Number(number) => return from(number),
            ModeChoice::Name(_) if count == 1 => return self.picking(&[first]),
            ModeChoice::Name(name) => name,
        };
        let (modes, indices) = self.find(&[first])?;
        if let Some(number) = self.number(&modes, indices[0]) {
            return from(number);
        }
        let ranks = name.rank..name.rank + count;
        self.picking(
            &ranks.map(|rank| ModeChoice::Name(ModeName { rank, ..name })).collect::<Vec<_>>(),
        )
    }

    /// The name of the lowest mode, if that has no number, as a fork's has not.
    pub(super) fn uncounted_lowest(self) -> Result<Option<ModeName>, Error> {
        let Self { design, part, .. } = self;
        if design.theory() != Some(Theory::Elasticity) {
            return Ok(None);
        }
        let modes = self.lowest(2)?;
        let lowest = numbering::lowest_mode(design, &modes, part).map(|index| modes[index]);
        Ok(lowest.filter(|mode| numbering::is_uncounted(design, mode)).and_then(|mode| mode.name))
    }

    /// Whether two choices are one mode.
    pub(super) fn are_one(self, pair: [ModeChoice; 2]) -> Result<bool, Error> {
        if pair[0].number().is_some() == pair[1].number().is_some() {
            return Ok(pair[0] == pair[1]);
        }
        let (modes, indices) = self.find(&pair)?;
        Ok(modes[indices[0]].hz == modes[indices[1]].hz)
    }

    /// Enough of the lowest modes to hold some choices, and the index of each.
    fn find(self, choices: &[ModeChoice]) -> Result<(Vec<Mode>, Vec<usize>), Error> {
        let index =
            |choice, modes: &[Mode]| numbering::chosen_mode(self.design, self.part, choice, modes);
        let mut modes = Vec::new();
        for count in SEARCHED_MODES {
            modes = self.lowest(count)?;
            if let Some(indices) = choices.iter().map(|&choice| index(choice, &modes)).collect() {
                return Ok((modes, indices));
            }
        }
        let missing = choices.iter().find(|&&choice| index(choice, &modes).is_none());
        let firsts = modes.iter().filter_map(|mode| mode.name).filter(|name| name.rank == 1);
        let mut names: Vec<_> = firsts.map(|name| name.to_string()).collect();
        names.dedup();
        let known = if names.is_empty() {
            "none has a name".into()
        } else {
            format!("it has {}", names.join(", "))
        };
        Err(Error::in_body(format!(
            "there is no mode {} among its lowest {}; {known}",
            missing.expect("the search fell short"),
            modes.len()
        )))
    }

    fn number(self, modes: &[Mode], index: usize) -> Option<usize> {
        let mut listed = Counting::Partials.indices(self.design, self.part, modes);
        listed.position(|listed| listed == index).map(|place| place + 1)
    }

    /// Only the first dozen are refined, since the rest cost far more and are seldom tuned.
    fn lowest(self, count: usize) -> Result<Vec<Mode>, Error> {
        let parts = Part::all_of(self.design).map_err(Error::Document)?;
        let request = if count <= SEARCHED_MODES[0] {
            Request::lowest(count, ORDERING_CENTS)
        } else {
            Request::preview(count)
        };
        let request = Request { part: Some(self.part), ..request };
        Ok(Solved::new(self.design, &parts, &request, self.job.quiet())?.modes().to_vec())
    }
}
