//! Jumps to a block that the text does not settle: `indirectbr` on a `blockaddress`, and `callbr`.

use crate::Unknown;
use crate::exec::{Exec, Res};
use crate::value::{Lane, scalar_width};
use llrefine_ir::{BlockId, Inst, Value, global_name, is_numbered, local_name};
use llrefine_term::Term;

/// The low bits of a block's address, which tell it from the others and from null.
const NUMBER_BITS: u32 = 16;

impl Exec<'_, '_> {
    /// LangRef "Addresses of Basic Blocks". Blocks of the two sides that have one name have one address.
    pub(super) fn block_address(&mut self, text: &str, width: u32) -> Res<Lane> {
        let function = self.frames[0].function;
        let named = text.strip_prefix(&format!("blockaddress({}, ", global_name(&function.name)));
        let block = named
            .and_then(|rest| rest.strip_suffix(')'))
            .and_then(|name| function.blocks.iter().position(|block| local_name(&block.name) == name));
        let Some(block) = block else { return self.unsupported(format!("the constant `{text}`")) };
        let address = self.address_of(BlockId(block as u32), width)?;
        let address = self.w.number(address);
        Ok(self.w.null_based(address))
    }

    fn address_of(&mut self, block: BlockId, width: u32) -> Res<Term> {
        let name = &self.frames[0].function.blocks[block.0 as usize].name;
        let number = u64::from(self.w.intern(&local_name(name))) + 1;
        if width <= NUMBER_BITS || number >> NUMBER_BITS != 0 || self.frames.len() > 1 {
            return self.unsupported("the address of a block in a followed call, or one that is too narrow");
        }
        self.w.assume("the address of a block is only passed on, jumped to or compared with null");
        let is_in_both =
            [self.source, self.target].iter().all(|it| it.function.blocks.iter().any(|it| it.name == *name));
        let may_be_renamed = self.w.t.bool(is_numbered(name) || !is_in_both);
        self.w.approximate_if(may_be_renamed, "which blocks of the two sides have one address is not known");
        let low = self.w.t.int(NUMBER_BITS, number);
        let high = self.w.input(Unknown::BlockAddress, &[low], width - NUMBER_BITS, 0);
        Ok(self.w.t.concat(high, low))
    }

    /// LangRef "indirectbr": undefined unless the address is that of a listed block.
    pub(super) fn indirect_branch(&mut self, inst: &Inst) -> Res<()> {
        let address = self.operand(&inst.operands[0])?[0];
        self.require_defined(address, "a branch on poison or undef");
        let is_given = self.w.t.bool(self.w.t.as_const(address.block).is_none());
        self.w.approximate_if(is_given, "which blocks have their address taken elsewhere is not known");
        let width = scalar_width(&self.module.layout, &inst.operands[0].ty);
        let mut arms: Vec<(BlockId, Term)> = Vec::new();
        for block in &inst.blocks {
            let own = self.address_of(*block, width)?;
            let arm = (*block, self.w.t.eq(address.bits, own));
            arms.extend((!arms.contains(&arm)).then_some(arm));
        }
        let is_listed = self.w.t.any(arms.iter().map(|arm| arm.1));
        let is_unlisted = self.w.t.not(is_listed);
        self.undefined_if(is_unlisted, "`indirectbr` goes to a block that it does not list");
        arms.into_iter().try_for_each(|(block, condition)| {
            let state = self.state_if(condition);
            self.jump(block, state, None)
        })
    }

    /// LangRef "callbr": the assembly, which has just run as the latest event, picks the successor by its position.
    /// `events` is the count of events from before it ran.
    pub(super) fn leave_assembly(&mut self, inst: &Inst, events: usize) -> Res<()> {
        let is_assembly = inst.call().is_some_and(|call| matches!(call.callee.value, Value::Asm(_)));
        let is_event = self.run.events[events..].iter().any(|event| event.kind == super::EventKind::Call);
        if self.is_scouting() || self.state.guard == super::Guard::NEVER {
            return Ok(());
        }
        if !is_assembly || !is_event {
            return self.unsupported("`callbr` of anything but assembly with side effects");
        }
        let successor = self.w.input(Unknown::Successor, &[self.state.index], 32, 0);
        for (position, block) in inst.blocks.iter().enumerate().skip(1) {
            let jumps = self.w.equals(successor, position as u64);
            let (state, stays) = (self.state_if(jumps), self.w.t.not(jumps));
            self.jump(*block, state, None)?;
            self.continue_if(stays);
        }
        self.jump(inst.blocks[0], self.state.clone(), None)
    }
}
