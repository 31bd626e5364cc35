//! Global variables, aliases, and the heads of functions.

use super::attr::Place;
use super::lexer::{Kind, Token};
use super::locals::Locals;
use super::parser::{Mark, Parser, name_of};
use super::{ParseError, Result};
use crate::{Alias, Function, FunctionType, Global, Linkage, Name, Symbol, SymbolExtra, Type, UnnamedAddr};
use std::sync::Arc;

const SANITIZERS: [&str; 4] =
    ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit"];

impl<'a> Parser<'a> {
    /// Enters the name. What has none takes the next number.
    pub fn define_symbol(&mut self, token: Token<'a>, symbol: Symbol) -> Result<Name> {
        let name = Some(token).filter(|token| token.kind == Kind::Global).map(name_of).filter(|name| !name.is_empty());
        let next = self.references.next_global_number;
        let name = self.intern(name.unwrap_or_else(|| next.to_string().into()));
        if self.out.module.symbols.insert(name.clone(), symbol).is_some() {
            return Err(ParseError::new(token.span(), format!("`{}` is defined twice", crate::global_name(&name))));
        }
        if crate::is_numbered(&name) {
            let following = name.parse::<u32>().ok().filter(|&number| number >= next).and_then(|n| n.checked_add(1));
            let error = || ParseError::new(token.span(), format!("the next unnamed global is `@{next}` or later"));
            self.references.next_global_number = following.ok_or_else(error)?;
        }
        Ok(name)
    }

    fn linkage(&mut self, extra: &mut SymbolExtra) -> Option<Linkage> {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        extra.dso_local = self.eat_one_of(&["dso_local", "dso_preemptable"]) == Some("dso_local");
        extra.visibility = self.eat_one_of(&["default", "hidden", "protected"]).filter(|&word| word != "default");
        extra.dll_storage = self.eat_one_of(&["dllimport", "dllexport"]);
        linkage
    }

    fn unnamed_addr(&mut self) -> UnnamedAddr {
        match self.eat_one_of(&["unnamed_addr", "local_unnamed_addr"]) {
            Some("unnamed_addr") => UnnamedAddr::Global,
            Some(_) => UnnamedAddr::Local,
            None => UnnamedAddr::None,
        }
    }

    /// Reads one of `section`, `partition`, `comdat` and their like, if one is next.
    fn property(&mut self, name: &Name, extra: &mut SymbolExtra, align: &mut Option<u64>) -> Result<bool> {
        match self.eat_one_of(&["align", "section", "partition", "code_model", "prefalign", "comdat"]) {
            Some("align") => *align = Some(self.alignment()?),
            Some("section") => extra.section = Some(self.string()?),
            Some("partition") => extra.partition = Some(self.string()?),
            Some("code_model") => extra.code_model = Some(self.string()?),
            // Trunk's preferred alignment promises nothing.
            Some("prefalign") => _ = self.in_parens(Self::alignment)?,
            Some(_) => {
                let span = self.last.span();
                let comdat = match self.at(b'(') {
                    true => name_of(self.in_parens(|p| p.expect_kind(Kind::Comdat, "a comdat"))?).into(),
                    false => name.clone(),
                };
                self.references.comdats.push((comdat.clone(), span));
                extra.comdat = Some(comdat);
            }
            None => return Ok(false),
        }
        Ok(true)
    }

    /// A variable, alias or ifunc. Before LLVM 3.9 its name could be left out.
    pub fn global(&mut self) -> Result<()> {
        let first = self.token;
        if self.eat_kind(Kind::Global) {
            self.expect(b'=')?;
        }
        let mut extra = SymbolExtra::default();
        let linkage = self.linkage(&mut extra);
        let thread_local = self.eat_word("thread_local");
        if thread_local && self.eat(b'(') {
            let model = self.eat_one_of(&["localdynamic", "initialexec", "localexec"]);
            extra.tls_model = Some(model.ok_or_else(|| self.expected("a thread-local model"))?);
            self.expect(b')')?;
        }
        let unnamed_addr = self.unnamed_addr();
        if let Some(keyword) = self.eat_one_of(&["alias", "ifunc"]) {
            let extra = SymbolExtra { thread_local, unnamed_addr: Some(unnamed_addr), ..extra };
            return self.alias(first, linkage.unwrap_or(Linkage::External), keyword == "ifunc", extra);
        }
        let address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let keyword =
            self.eat_one_of(&["global", "constant"]).ok_or_else(|| self.expected("`global` or `constant`"))?;
        let name = self.define_symbol(first, Symbol::Global(self.out.module.globals.len()))?;
        let ty = self.value_type()?;
        let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
        let init = if is_declaration { None } else { Some(self.constant_of(ty.clone())?) };
        let align = self.properties(&name, &mut extra)?;
        extra.attrs = self.attrs(Place::Function)?;
        self.expect_end_of_item()?;
        self.out.module.globals.push(Global {
            name,
            linkage: linkage.unwrap_or(Linkage::External),
            unnamed_addr,
            address_space,
            constant: keyword == "constant",
            thread_local,
            externally_initialized,
            ty,
            init,
            align,
            span: self.span_from(first),
            extra,
        });
        Ok(())
    }

    /// What follows a variable or an alias, each after a comma. Returns the alignment.
    fn properties(&mut self, name: &Name, extra: &mut SymbolExtra) -> Result<Option<u64>> {
        let mut align = None;
        while self.eat(b',') {
            if let Some(sanitizer) = self.eat_one_of(&SANITIZERS) {
                extra.sanitizers.push(sanitizer);
            } else if !self.property(name, extra, &mut align)? {
                extra.metadata.push(self.attachment()?);
            }
        }
        Ok(align)
    }

    fn alias(&mut self, first: Token<'a>, linkage: Linkage, ifunc: bool, mut extra: SymbolExtra) -> Result<()> {
        let name = self.define_symbol(first, Symbol::Alias(self.out.module.aliases.len()))?;
        let at_expression = |p: &Self| matches!(p.word(), "bitcast" | "getelementptr" | "addrspacecast" | "inttoptr");
        // LLVM 3.7 gave no type but the target's.
        let start = self.mark();
        let written = if at_expression(self) { None } else { Some(self.ty()?).filter(|_| self.eat(b',')) };
        let pointee = self.types.pointee.take();
        if written.is_none() {
            self.go_to(start);
        }
        let target = if at_expression(self) { self.expression()? } else { self.constant()? };
        let ty = written.or(pointee).or(self.types.pointee.take()).unwrap_or(Type::Int(8));
        self.properties(&name, &mut extra)?;
        self.out.module.aliases.push(Alias { name, linkage, ifunc, ty, target, span: self.span_from(first), extra });
        Ok(())
    }

    /// A new keyword on the same line belongs to this item, and is not the start of the next.
    fn expect_end_of_item(&self) -> Result<()> {
        let is_on_same_line = self.token.span().line == self.last.span().line;
        is_on_same_line.then(|| self.newer_word()).flatten().map_or(Ok(()), Err)
    }

    /// `define` or `declare`.
    pub fn function(&mut self) -> Result<()> {
        let first = self.advance();
        self.locals = Locals::default();
        let mut function = self.function_head(first)?;
        self.function_properties(&mut function)?;
        let defined = first.text == "define";
        if defined {
            self.function_attachments(&mut function.extra)?;
        } else {
            self.expect_end_of_item()?;
        }
        function.span = self.span_from(first);
        if defined {
            self.function_body(&mut function)?;
        }
        function.values = std::mem::take(&mut self.locals.values);
        self.out.module.functions.push(function);
        Ok(())
    }

    fn function_attachments(&mut self, extra: &mut SymbolExtra) -> Result<()> {
        while self.token.kind == Kind::MetadataName {
            extra.metadata.push(self.attachment()?);
        }
        Ok(())
    }

    fn function_head(&mut self, first: Token<'a>) -> Result<Function> {
        let mut extra = SymbolExtra::default();
        self.function_attachments(&mut extra)?;
        let linkage = self.linkage(&mut extra).unwrap_or(Linkage::External);
        let convention = self.convention()?;
        let ret_attrs = self.attrs(Place::Result)?;
        let ret = self.ty()?;
        self.check_result_type(&ret)?;
        let name = self.expect_kind(Kind::Global, "a function's name")?;
        let name = self.define_symbol(name, Symbol::Function(self.out.module.functions.len()))?;
        let (param_attrs, variadic) = self.variadic_list(|p| {
            let ty = p.value_type()?;
            let attrs = p.parameter_attrs()?;
            let name = p.eat_kind(Kind::Local).then_some(p.last);
            p.locals.define_value(name, p.last.span(), ty)?;
            Ok(attrs)
        })?;
        let params = self.locals.values.iter().map(|param| param.ty.clone()).collect();
        Ok(Function {
            name,
            linkage,
            unnamed_addr: self.unnamed_addr(),
            address_space: self.address_space()?.unwrap_or(self.out.module.layout.program_address_space()),
            convention,
            signature: Arc::new(FunctionType { ret, params, variadic }),
            attrs: self.attrs(Place::Function)?,
            ret_attrs,
            param_attrs,
            align: None,
            personality: None,
            values: Vec::new(),
            blocks: Vec::new(),
            span: first.span(),
            extra,
        })
    }

    fn function_properties(&mut self, function: &mut Function) -> Result<()> {
        loop {
            match self.eat_one_of(&["gc", "prefix", "prologue", "personality"]) {
                Some("gc") => function.extra.gc = Some(self.string()?),
                Some("prefix") => function.extra.prefix = Some(self.constant()?),
                Some("prologue") => function.extra.prologue = Some(self.constant()?),
                Some(_) => function.personality = Some(self.constant()?),
                None if self.property(&function.name, &mut function.extra, &mut function.align)? => {}
                None => return Ok(()),
            }
        }
    }

    /// An error in a body whose end can be found costs that function alone.
    fn function_body(&mut self, function: &mut Function) -> Result<()> {
        let start = self.mark();
        match self.body() {
            Ok(blocks) => function.blocks = blocks,
            Err(error) if self.skip_body(start) => {
                self.locals.values.truncate(function.param_attrs.len());
                self.out.ill_formed.push((function.name.clone(), error));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn skip_body(&mut self, start: Mark<'a>) -> bool {
        self.go_to(start);
        let mut open = i64::from(self.eat(b'{'));
        while open > 0 && self.token.kind != Kind::End && self.word() != "define" {
            open += i64::from(self.at(b'{')) - i64::from(self.at(b'}'));
            self.advance();
        }
        open == 0 && self.last.kind == Kind::Punct(b'}')
    }
}
