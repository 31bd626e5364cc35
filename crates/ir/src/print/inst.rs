//! Printing instructions and debug records.

use super::attr::spaced;
use super::names::Names;
use super::{list, optional, show, when};
use crate::{Atomic, BlockId, Call, DebugRecord, Flags, Inst, MemoryAccess, Metadata, Op, Quoted, Tail, Type, Value};
use std::fmt::{Display, Formatter, Result};

/// The keyword with its flags and predicate: `icmp samesign ult`.
impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(self.keyword())?;
        let mut flags = self.flags();
        // `nusw` alone is a keyword, but `inbounds` is one with or without it.
        if flags.has(Flags::INBOUNDS) {
            flags.0 |= Flags::NUSW.0;
        }
        for (keyword, flag) in Flags::KEYWORDS {
            if flags.has(flag) {
                write!(f, " {keyword}")?;
                flags.0 &= !flag.0;
            }
        }
        match self {
            Op::ICmp(predicate, _) => write!(f, " {}", predicate.keyword()),
            Op::FCmp(predicate, _) => write!(f, " {}", predicate.keyword()),
            Op::GetElementPtr { in_range: Some((low, high)), .. } => write!(f, " inrange({low}, {high})"),
            _ => Ok(()),
        }
    }
}

impl Display for Atomic {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}{}", optional("syncscope(", self.scope.as_deref().map(Quoted), ") "), self.ordering.keyword())
    }
}

fn qualifiers(access: &MemoryAccess) -> impl Display {
    show(move |f| write!(f, "{}{}", when(access.atomic.is_some(), " atomic"), when(access.volatile, " volatile")))
}

fn ordering(access: &MemoryAccess) -> impl Display {
    optional(" ", access.atomic.as_ref(), "")
}

fn alignment(align: Option<u64>) -> impl Display {
    optional(", align ", align, "")
}

impl Names<'_> {
    /// `code_space` is the address space of callees that need not be written.
    pub fn inst(&self, f: &mut Formatter, inst: &Inst, code_space: u32) -> Result {
        optional("", inst.result.map(|id| self.local(id)), " = ").fmt(f)?;
        let (op, ty, operands) = (&inst.op, &inst.ty, self.operands(&inst.operands));
        match (op, &inst.operands[..]) {
            (Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..), [a, b]) => {
                write!(f, "{op} {}, {}", self.operand(a), self.value(b))
            }
            (Op::Phi(_), values) => {
                let entry =
                    |(value, &block)| show(move |f| write!(f, "[ {}, {} ]", self.value(value), self.block(block)));
                write!(f, "{op} {ty} {}", list(values.iter().zip(&inst.blocks).map(entry)))
            }
            (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => self.call(f, inst, call, code_space),
            (Op::Alloca { .. } | Op::Load(_) | Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..), _) => {
                self.memory(f, inst)
            }
            (Op::Fence(atomic), _) => write!(f, "fence {atomic}"),
            (Op::VaArg, _) => write!(f, "va_arg {operands}, {ty}"),
            (Op::LandingPad { cleanup, filters }, clauses) => {
                write!(f, "landingpad {ty}{}", when(*cleanup, " cleanup"))?;
                let kinds = filters.iter().map(|&filter| if filter { "filter" } else { "catch" });
                kinds.zip(clauses).try_for_each(|(kind, clause)| write!(f, " {kind} {}", self.operand(clause)))
            }
            (Op::Ret, []) => f.write_str("ret void"),
            (Op::Unreachable, _) => f.write_str("unreachable"),
            (Op::Br, condition) => {
                write!(f, "br {operands}{}{}", when(!condition.is_empty(), ", "), self.labels(&inst.blocks))
            }
            (Op::Switch, [value, cases @ ..]) => {
                writeln!(f, "switch {}, {} [", self.operand(value), self.labels(split(&inst.blocks, 1).0))?;
                for (case, &block) in cases.iter().zip(split(&inst.blocks, 1).1) {
                    writeln!(f, "    {}, label {}", self.operand(case), self.block(block))?;
                }
                f.write_str("  ]")
            }
            (Op::IndirectBr, _) => write!(f, "indirectbr {operands}, [{}]", self.labels(&inst.blocks)),
            (Op::Funclet { keyword, unwinds_to_caller }, [parent, arguments @ ..]) => {
                write!(
                    f,
                    "{keyword} {} {} ",
                    if keyword.ends_with("ret") { "from" } else { "within" },
                    self.value(parent)
                )?;
                match *keyword {
                    "catchpad" | "cleanuppad" => write!(f, "[{}]", self.operands(arguments)),
                    "catchret" => write!(f, "to {}", self.labels(&inst.blocks)),
                    _ => self.unwinding(f, &inst.blocks, *unwinds_to_caller),
                }
            }
            (_, operands) => {
                write!(f, "{op} ")?;
                self.pure_operands(f, op, operands, ty)
            }
        }?;
        self.attachments(", ", &inst.metadata).fmt(f)
    }

    fn labels(&self, blocks: &[BlockId]) -> impl Display {
        list(blocks.iter().map(move |&block| show(move |f| write!(f, "label {}", self.block(block)))))
    }

    fn unwinding(&self, f: &mut Formatter, blocks: &[BlockId], to_caller: bool) -> Result {
        let (handlers, unwind) = split(blocks, blocks.len().saturating_sub(usize::from(!to_caller)));
        let handlers = optional("[", (!handlers.is_empty()).then(|| self.labels(handlers)), "] ");
        write!(f, "{handlers}unwind {}{}", when(to_caller, "to caller"), self.labels(unwind))
    }

    fn memory(&self, f: &mut Formatter, inst: &Inst) -> Result {
        let operands = self.operands(&inst.operands);
        let access = match &inst.op {
            Op::Alloca { allocated, align, in_alloca, swift_error } => {
                write!(f, "alloca {}{}{allocated}", when(*in_alloca, "inalloca "), when(*swift_error, "swifterror "))?;
                write!(f, "{}{operands}{}", when(!inst.operands.is_empty(), ", "), alignment(*align))?;
                return if let Type::Ptr(space @ 1..) = inst.ty { write!(f, ", addrspace({space})") } else { Ok(()) };
            }
            Op::Load(access) => {
                write!(f, "load{} {}, {operands}{}", qualifiers(access), inst.ty, ordering(access)).map(|()| access)
            }
            Op::Store(access) => {
                write!(f, "store{} {operands}{}", qualifiers(access), ordering(access)).map(|()| access)
            }
            Op::CmpXchg { access, failure, weak } => {
                write!(f, "cmpxchg{}{}", when(*weak, " weak"), when(access.volatile, " volatile"))?;
                write!(f, " {operands}{} {}", ordering(access), failure.keyword()).map(|()| access)
            }
            Op::AtomicRmw(operation, access) => {
                let operation = operation.keyword();
                write!(f, "atomicrmw{} {operation} {operands}{}", when(access.volatile, " volatile"), ordering(access))
                    .map(|()| access)
            }
            _ => return Ok(()),
        }?;
        alignment(access.align).fmt(f)
    }

    fn call(&self, f: &mut Formatter, inst: &Inst, call: &Call, code_space: u32) -> Result {
        let tail = match call.tail {
            Tail::None => "",
            Tail::Tail => "tail ",
            Tail::MustTail => "musttail ",
            Tail::NoTail => "notail ",
        };
        write!(f, "{tail}{}{}{}", inst.op, optional(" ", call.convention.as_ref(), ""), spaced(&call.ret_attrs))?;
        match (&call.callee.ty, &call.callee.value) {
            (_, Value::Asm(_)) => {}
            (Type::Ptr(space), _) if *space != 0 || code_space != 0 => write!(f, " addrspace({space})")?,
            _ => {}
        }
        if call.signature.variadic { write!(f, " {}", call.signature) } else { write!(f, " {}", call.signature.ret) }?;
        let arguments = inst.operands.iter().zip(&call.arg_attrs).map(|(argument, attrs)| {
            show(move |f| write!(f, "{}{} {}", argument.ty, spaced(attrs), self.value(argument)))
        });
        let forwards = call.tail == Tail::MustTail && self.in_variadic_function();
        let dots = when(forwards, if inst.operands.is_empty() { "..." } else { ", ..." });
        write!(f, " {}({}{dots}){}", self.value(&call.callee), list(arguments), spaced(&call.attrs))?;
        if !call.bundles.is_empty() {
            let bundles = call
                .bundles
                .iter()
                .map(|bundle| format!("{}({})", Quoted(&bundle.tag.name), self.operands(&bundle.operands)));
            write!(f, " [ {} ]", list(bundles))?;
        }
        let (normal, others) = split(&inst.blocks, 1);
        match inst.op {
            Op::Invoke(_) => write!(f, "\n          to {} unwind {}", self.labels(normal), self.labels(others)),
            Op::CallBr(_) => write!(f, "\n          to {} [{}]", self.labels(normal), self.labels(others)),
            _ => Ok(()),
        }
    }

    pub fn record(&self, record: &DebugRecord) -> impl Display {
        let args = record.args.iter().enumerate().map(move |(index, arg)| {
            show(move |f| match arg {
                Metadata::Tuple { items, .. } if record.arg_list && index == 0 => {
                    write!(f, "!DIArgList({})", self.metadata_list(items))
                }
                _ => self.metadata(arg).fmt(f),
            })
        });
        show(move |f| write!(f, "#dbg_{}({})", record.kind, list(args.clone())))
    }
}

fn split(blocks: &[BlockId], at: usize) -> (&[BlockId], &[BlockId]) {
    blocks.split_at(at.min(blocks.len()))
}
