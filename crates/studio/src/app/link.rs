//! A body of the ensemble that is edited in place, in the Design workspace.

use eigentone_model::{Design, Ensemble, Note};
use eigentone_music::BodyNote;
use eigentone_workflow::editing::Opened;

use super::state::Studio;
use crate::document::Saveable;

/// Which member the open design is.
pub(super) struct Link {
    /// The indices of the set and of the member in it.
    pub(super) member: [usize; 2],
    set_name: String,
    note: Note,
    /// The design as both last had it.
    shared: Design,
}

impl Link {
    /// Where the member now is. Sets and members may have been moved or removed, or the member edited in Music.
    fn find(&self, ensemble: &Ensemble) -> Option<[usize; 2]> {
        let places =
            || {
                ensemble.sets.iter().enumerate().flat_map(|(set, held)| {
                    (0..held.members.len()).map(move |member| [set, member])
                })
            };
        let is_unchanged =
            |&[set, member]: &[usize; 2]| ensemble.sets[set].members[member].design == self.shared;
        let is_named = |&[set, member]: &[usize; 2]| {
            let set = &ensemble.sets[set];
            set.name == self.set_name
                && set.members[member].playable().any(|playable| playable.note == self.note)
        };
        let same_place = || places().find(|&place| place == self.member);
        let in_place = same_place().filter(|place| is_unchanged(place) || is_named(place));
        in_place.or_else(|| places().find(is_named))
    }

    /// The body's name, for a title.
    pub(super) fn title(&self) -> String {
        format!("{} of {}", self.note, self.set_name)
    }
}

impl Studio {
    /// Opens one of the ensemble's bodies as the design.
    pub(super) fn edit_in_place(&mut self, source: BodyNote) {
        let ensemble = &self.music.document.contents;
        let Some(shared) = source.member_in(ensemble).map(|member| member.design.clone()) else {
            return;
        };
        let link = Link {
            member: [source.set, source.member],
            set_name: ensemble.sets[source.set].name.clone(),
            note: source.note,
            shared,
        };
        self.load_design(Opened::new(link.shared.clone()));
        self.notice
            .info(format!("You are editing {} in place. Save writes the ensemble.", link.title()));
        self.link = Some(link);
    }

    /// Carries a finished edit from the design to its member, or the other way.
    pub(super) fn follow_link(&mut self) {
        let Some(link) = &mut self.link else { return };
        let ensemble = &mut self.music.document.contents;
        let Some([set, index]) = link.find(ensemble) else {
            self.link = None;
            return;
        };
        link.member = [set, index];
        link.set_name.clone_from(&ensemble.sets[set].name);
        let member = &mut ensemble.sets[set].members[index];
        let design = &mut self.document.contents;
        if *design == link.shared && member.design != link.shared {
            design.clone_from(&member.design);
        } else if *design != link.shared && design.validate().is_ok() {
            member.redesign(design.clone(), link.note);
        } else {
            return;
        }
        link.shared.clone_from(design);
        // The ensemble holds the change, and is asked about in its place.
        self.document.mark_saved();
    }
}
