//! Sorting numbered things into connected groups, by union–find.

pub(super) struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    /// Each thing starts in a group by itself.
    pub(super) fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The lowest number in a thing's group.
    pub(super) fn first(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|member| self.first(member));
        self.parents[a.max(b)] = a.min(b);
    }

    /// The members of each group, in rising order.
    pub(super) fn into_lists(mut self) -> Vec<Vec<usize>> {
        let mut lists = vec![Vec::new(); self.parents.len()];
        for member in 0..self.parents.len() {
            lists[self.first(member)].push(member);
        }
        lists.retain(|list| !list.is_empty());
        lists
    }
}
