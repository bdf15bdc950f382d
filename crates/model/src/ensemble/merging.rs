//! Adding sets to an ensemble, and making one set of several.

use std::collections::HashSet;

use super::{Ensemble, Member, Set};

impl Ensemble {
    /// Adds a set after the others. A name that is taken gets a number.
    pub fn append(&mut self, mut set: Set) {
        let taken: HashSet<_> = self.sets.iter().map(|set| set.name.to_ascii_lowercase()).collect();
        let is_free = |name: &String| !taken.contains(&name.to_ascii_lowercase());
        let numbered = (2..).map(|number| format!("{} {number}", set.name));
        let name = std::iter::once(set.name.clone()).chain(numbered).find(is_free);
        set.name = name.unwrap_or_default();
        self.sets.push(set);
    }

    /// The ensemble's one set, or else all of them merged under its name or a `stand_in`.
    pub fn into_set(mut self, stand_in: &str) -> Set {
        match self.sets.len() {
            1 => self.sets.remove(0),
            _ => Set::merged(self.name.unwrap_or(stand_in.into()), self.sets),
        }
    }

    /// Makes one set of all that are [loose](Set::is_loose), in the place of the first.
    pub fn group(&mut self, name: String) {
        let Some(first) = self.sets.iter().position(Set::is_loose) else { return };
        let loose = self.sets.extract_if(.., |set| set.is_loose()).collect();
        self.append(Set::merged(name, loose));
        self.sets[first..].rotate_right(1);
    }
}

impl Set {
    /// Whether the set is one body with one note.
    pub fn is_loose(&self) -> bool {
        self.playable().count() == 1
    }

    /// Each member takes over its set's limits and manner. The tracks and channels are pooled.
    fn merged(name: String, sets: Vec<Self>) -> Self {
        let mut merged = Self::new(name, Vec::new());
        merged.plan = sets.iter().find_map(|set| set.plan.clone());
        let is_given = |set: &Self| !set.tracks.is_empty() || !set.channels.is_empty();
        let are_all_given = sets.iter().all(is_given);
        for mut set in sets {
            let members = std::mem::take(&mut set.members).into_iter();
            merged.members.extend(members.map(|member| narrowed(member, &set)));
            if are_all_given {
                merged.tracks.extend(set.tracks);
                merged.channels.extend(set.channels);
            }
        }
        merged.tracks.sort_unstable();
        merged.tracks.dedup();
        merged.channels.sort_unstable();
        merged.channels.dedup();
        merged
    }
}

fn narrowed(mut member: Member, set: &Set) -> Member {
    let lowest = member.lowest.max(set.lowest);
    let highest = member.highest.into_iter().chain(set.highest).min();
    if lowest.zip(highest).is_some_and(|(lowest, highest)| lowest > highest) {
        // Ranges that do not meet allow nothing.
        member.names = Some(Vec::new());
    } else {
        (member.lowest, member.highest) = (lowest, highest);
    }
    if let Some(names) = &set.names {
        member.names.get_or_insert(names.clone()).retain(|name| names.contains(name));
    }
    member.most_shift = member.most_shift.into_iter().chain(set.most_shift).min();
    member.disabled |= set.disabled;
    member.playing = member.playing.within(set.playing);
    member
}
