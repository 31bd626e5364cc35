//! The iterations of the source that stand for one of a vector loop or an unrolled loop, while they run.

use llrefine_ir::{Inst, Value};
use llrefine_kernel::{Candidate, Move, Position, Site};

pub struct Window<'a> {
    pub(super) instance: u32,
    /// The branch that ends an iteration, and the value with which it goes round.
    pub(super) latch: &'a Inst,
    stays: u64,
    pub(super) left: u32,
}

impl<'a> Window<'a> {
    /// The window that a move opens, if the loop is left at its latch.
    pub fn of(x: &Position<'_, 'a>, site: &Site, chosen: Move) -> Option<Window<'a>> {
        let Move::Pair { instance, steps: left @ 2.. } = chosen else { return None };
        let latch = x.frame.function.blocks[x.frame.nest.latches(site.cut.id).next()?.0 as usize].terminator();
        let stays = (latch.blocks[0] == site.cut.block).into();
        (latch.blocks.len() == 2).then_some(Window { instance, latch, stays, left })
    }

    /// Whether an instruction computes what the latch goes by, before the last iteration.
    pub fn is_tested(&self, inst: &Inst) -> bool {
        self.left > 1 && inst.result.map(Value::Local).as_ref() == self.latch.operands.first().map(|it| &it.value)
    }

    /// What a branch goes by, if it keeps the source in its loop until the window ends. The last latch closes the window.
    pub fn stays(window: &mut Option<Window>, branch: &Inst) -> Option<Candidate> {
        let open = window.as_mut().filter(|it| std::ptr::eq(it.latch, branch))?;
        open.left -= 1;
        let stays = (open.left > 0).then_some(Candidate::Constant(open.stays));
        window.take_if(|it| it.left == 0);
        stays
    }
}
