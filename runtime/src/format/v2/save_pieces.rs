//! Goes through the pieces of an image, to change what they name.

use super::save::{Bits, Member, Rule, Running, Scene, Table, Things};

impl Things {
    /// Every value in the facts of its locations and actors.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Bits> {
        let of_locations = self.locations.iter_mut().flat_map(|here| &mut here.facts);
        let tables = of_locations.chain(self.actors.iter_mut().flat_map(|it| &mut it.facts));
        tables.flat_map(|table: &mut Table| &mut table.words)
    }
}

impl Scene {
    /// Every value in its facts, and all that its members keep.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Bits> {
        let of_members = self.members.iter_mut().flat_map(|member| {
            let Member { running, stack, pauses, failures, .. } = member;
            let targets = pauses.iter_mut().map(|it| &mut it.1);
            let targets = targets.chain(failures.iter_mut().map(|it| &mut it.1));
            targets.chain(stack.iter_mut().chain(running).flat_map(Running::values_mut))
        });
        self.facts.iter_mut().flat_map(|table| &mut table.words).chain(of_members)
    }
}

impl Member {
    /// What it has set aside, the earliest first, and then what it is doing.
    pub fn under_way(&self) -> impl Iterator<Item = &Running> {
        self.stack.iter().chain(&self.running)
    }

    pub fn under_way_mut(&mut self) -> impl Iterator<Item = &mut Running> {
        self.stack.iter_mut().chain(&mut self.running)
    }

    pub fn rules_mut(&mut self) -> impl Iterator<Item = &mut Rule> {
        let under_way = self.stack.iter_mut().chain(&mut self.running).flat_map(|running| {
            let of_pursuit = running.pursuit.iter_mut().flat_map(|pursuit| {
                let failed = pursuit.failed.iter_mut().map(|it| &mut it.0);
                failed.chain(pursuit.steps.iter_mut().map(|it| &mut it.0))
            });
            of_pursuit.chain([&mut running.rule])
        });
        let paused = self.pauses.iter_mut().map(|it| &mut it.0);
        under_way.chain(paused).chain(self.failures.iter_mut().map(|it| &mut it.0))
    }
}

impl Running {
    fn values_mut(&mut self) -> impl Iterator<Item = &mut Bits> {
        let of_pursuit = self.pursuit.iter_mut().flat_map(|pursuit| {
            let targets = pursuit.failed.iter_mut().map(|it| &mut it.1);
            targets.chain(pursuit.steps.iter_mut().flat_map(|it| &mut it.1))
        });
        let claimed = self.claims.iter_mut().flat_map(|claim| &mut claim.args);
        self.kept.iter_mut().chain(claimed).chain(of_pursuit)
    }
}
