//! The instructions that allocate or access memory.

use super::Result;
use super::inst::Operation;
use super::parser::Parser;
use crate::{Atomic, AtomicOp, MemoryAccess, Op, Operand, Ordering, Type};

impl Parser<'_> {
    pub fn alloca(&mut self) -> Result<Operation> {
        let (in_alloca, swift_error) = (self.eat_word("inalloca"), self.eat_word("swifterror"));
        let allocated = self.value_type()?;
        let (mut operands, mut align, mut space) = (Vec::new(), None, 0);
        while self.eat_inner_comma() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if let Some(written) = self.address_space()? {
                space = written;
            } else {
                operands.push(self.operand()?);
            }
        }
        Ok(Operation::new(Op::Alloca { allocated, align, in_alloca, swift_error }, operands).of_type(Type::Ptr(space)))
    }

    pub fn atomic(&mut self) -> Result<Atomic> {
        let scope = match self.eat_one_of(&["syncscope", "singlethread"]) {
            Some("syncscope") => Some(self.in_parens(Self::string)?).filter(|scope| !scope.is_empty()),
            old => old.map(Into::into),
        };
        Ok(Atomic { ordering: self.ordering()?, scope })
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.expect_keyword("an atomic ordering", Ordering::from_keyword)
    }

    fn trailing_alignment(&mut self) -> Result<Option<u64>> {
        if !self.eat_inner_comma() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment().map(Some)
    }

    fn access(&mut self, atomic: bool, volatile: bool) -> Result<MemoryAccess> {
        let atomic = if atomic { Some(self.atomic()?) } else { None };
        Ok(MemoryAccess { align: self.trailing_alignment()?, volatile, atomic })
    }

    fn operands<const N: usize>(&mut self) -> Result<Vec<Operand>> {
        let mut operands = Vec::with_capacity(N);
        for index in 0..N {
            if index > 0 {
                self.expect(b',')?;
            }
            operands.push(self.operand()?);
        }
        Ok(operands)
    }

    pub fn load(&mut self) -> Result<Operation> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let (ty, pointer) = self.pointee_and_pointer(Self::operand_of)?;
        Ok(Operation::new(Op::Load(self.access(atomic, volatile)?), vec![pointer]).of_type(ty))
    }

    pub fn store(&mut self) -> Result<Operation> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let operands = self.operands::<2>()?;
        Ok(Operation::new(Op::Store(self.access(atomic, volatile)?), operands))
    }

    pub fn cmpxchg(&mut self) -> Result<Operation> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        let operands = self.operands::<3>()?;
        let (atomic, failure) = (Some(self.atomic()?), self.ordering()?);
        let access = MemoryAccess { align: self.trailing_alignment()?, volatile, atomic };
        Ok(Operation::new(Op::CmpXchg { access, failure, weak }, operands))
    }

    pub fn atomic_rmw(&mut self) -> Result<Operation> {
        let volatile = self.eat_word("volatile");
        let operation = self.expect_keyword("an atomic operation", AtomicOp::from_keyword)?;
        let operands = self.operands::<2>()?;
        Ok(Operation::new(Op::AtomicRmw(operation, self.access(true, volatile)?), operands))
    }

    pub fn va_arg(&mut self) -> Result<Operation> {
        let list = self.operand()?;
        self.expect(b',')?;
        Ok(Operation::new(Op::VaArg, vec![list]).of_type(self.value_type()?))
    }
}
