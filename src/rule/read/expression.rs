//! Types, operands and conditions.

use super::Parser;
use super::vocabulary::{ARITHMETIC, COMPARISON, FUNCTIONS, LIMITS, OPERATORS};
use crate::rule::syntax::{Expr, Function, Kind, Predicate, Written};
use crate::rule::{MAX_WIDTH, Result};
use llrefine_ir::parse::ParseError;
use llrefine_ir::parse::limits::{MAX_LITERAL_DIGITS, MAX_NESTING};
use llrefine_ir::span::Span;
use llrefine_ir::{FloatKind, Type};

/// The elements of a vector or an array.
pub const MAX_LENGTH: u32 = 1024;

/// A symbolic constant starts with a capital C.
pub fn is_constant(word: &str) -> bool {
    word.starts_with('C') && !FUNCTIONS.iter().any(|function| function.0 == word)
}

fn limit(word: &str) -> Option<Kind> {
    LIMITS.iter().find(|limit| limit.0 == word).map(|limit| Kind::Limit(limit.1))
}

/// What to say of a capitalised name that stands where a number may.
pub fn unknown_name(word: &str) -> String {
    let names = LIMITS.map(|limit| limit.0).join(", ");
    format!("unknown name `{word}`; a constant starts with `C`, and the named integers are {names}")
}

fn scalar(word: &str) -> Option<Written> {
    let named = word.starts_with(|c: char| c.is_ascii_uppercase() && c != 'C') && limit(word).is_none();
    Some(Written::Scalar(match word {
        "half" => Type::Float(FloatKind::Half),
        "bfloat" => Type::Float(FloatKind::BFloat),
        "float" => Type::Float(FloatKind::Float),
        "double" => Type::Float(FloatKind::Double),
        "fp128" => Type::Float(FloatKind::Fp128),
        "ptr" => Type::Ptr(0),
        _ if named => return Some(Written::Named(word.into())),
        _ => Type::Int(word.strip_prefix('i')?.parse().ok()?),
    }))
}

impl Parser<'_, '_> {
    /// A type, if one comes next.
    pub(super) fn ty(&mut self) -> Result<Option<Written>> {
        self.nested_type(0)
    }

    fn nested_type(&mut self, depth: u32) -> Result<Option<Written>> {
        let start = self.lexer;
        if depth > MAX_NESTING {
            return Err(ParseError::new(start.here(), format!("types may be nested at most {MAX_NESTING} deep")));
        }
        let ty = match self.lexer.word(scalar) {
            Some(Written::Scalar(Type::Int(width))) if !(1..=MAX_WIDTH).contains(&width) => {
                return Err(ParseError::new(start.here(), format!("an integer has 1 to {MAX_WIDTH} bits")));
            }
            Some(Written::Named(_)) if self.lexer.sees("(") => None,
            Some(ty) => Some(ty),
            None if self.lexer.eat("<") => self.sequence(">", depth)?.map(|(len, of)| Written::Vector(len, of)),
            None if self.lexer.eat("[") => self.sequence("]", depth)?.map(|(len, of)| Written::Array(len, of)),
            None if self.lexer.eat("{") => self.fields(depth)?.map(Written::Struct),
            None => None,
        };
        match &ty {
            None => self.lexer = start,
            Some(Written::Named(name)) if !self.lexer.rest().starts_with(['-', '+']) => {
                self.notes.type_names.insert(name.clone());
            }
            Some(_) => {}
        }
        Ok(ty)
    }

    /// The rest of `<2 x i8>`. `None` if the bracket opens a literal.
    fn sequence(&mut self, close: &str, depth: u32) -> Result<Option<(u32, Box<Written>)>> {
        let at = self.lexer.here();
        let Some(len) = self.lexer.digits().ok().filter(|_| self.lexer.rest().starts_with('x')) else {
            return Ok(None);
        };
        if !(1..=MAX_LENGTH).contains(&len) {
            return Err(ParseError::new(at, format!("a length is 1 to {MAX_LENGTH}")));
        }
        self.lexer.take(1);
        let element = self.nested_type(depth + 1)?.ok_or_else(|| self.lexer.expected("a type"))?;
        self.lexer.expect(close)?;
        Ok(Some((len, Box::new(element))))
    }

    /// The rest of `{i8, i1}`. `None` if the brace opens a literal.
    fn fields(&mut self, depth: u32) -> Result<Option<Vec<Written>>> {
        let mut fields = Vec::new();
        while let Some(field) = self.nested_type(depth + 1)? {
            fields.push(field);
            if !self.lexer.eat(",") {
                return Ok(self.lexer.eat("}").then_some(fields));
            }
        }
        Ok(None)
    }

    /// A capitalised name is a type only if an operand follows it.
    fn type_of_operand(&mut self) -> Result<Option<Written>> {
        let at = self.lexer.here();
        let ty = self.ty()?;
        if let Some(Written::Named(name)) = &ty {
            let rest = self.lexer.rest();
            if rest.starts_with(['-', '+']) {
                self.notes.doubtful_types.push((at, name.clone()));
            } else if self.lexer.peek().trim_start_matches('%').is_empty() && !rest.starts_with('~') {
                return Err(ParseError::new(at, unknown_name(name)));
            }
        }
        Ok(ty)
    }

    pub(super) fn operand(&mut self) -> Result<Expr> {
        let ty = self.type_of_operand()?;
        let operand = self.expression(ARITHMETIC)?;
        require(&operand, false)?;
        Ok(Expr { ty: ty.or(operand.ty), ..operand })
    }

    pub(super) fn precondition(&mut self) -> Result<Expr> {
        let condition = self.expression(0)?;
        require(&condition, true).map(|()| condition)
    }

    /// Items with commas between them, and then `close`.
    pub(super) fn list(&mut self, close: &str, item: fn(&mut Self) -> Result<Expr>) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.lexer.eat(close) {
            if !items.is_empty() && !self.lexer.eat(",") {
                return Err(self.lexer.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn expression(&mut self, loosest: u8) -> Result<Expr> {
        let start = self.lexer.here();
        let mut left = self.unary()?;
        while let Some((token, precedence, kind)) = OPERATORS.iter().find(|operator| self.lexer.sees(operator.0)) {
            // `add %x %y` lacks a comma, and is no remainder.
            let is_value = *token == "%" && self.lexer.peek().len() > 1 && left.value().is_some();
            if *precedence < loosest || is_value {
                break;
            }
            self.lexer.take(token.len());
            let (id, right) = (self.next_id()?, self.expression(precedence + 1)?);
            left = self.node(id, start, kind.clone(), vec![left, right])?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expr> {
        let (id, start) = (self.next_id()?, self.lexer.here());
        let (kind, args) = if let Some(number) = self.number()? {
            (number, vec![])
        } else if self.lexer.eat("-") {
            (Kind::Number(Function::Negate), vec![self.unary()?])
        } else if self.lexer.eat("~") {
            (Kind::Number(Function::Complement), vec![self.unary()?])
        } else if self.lexer.eat("!") {
            (Kind::Condition(Predicate::Not), vec![self.expression(COMPARISON)?])
        } else if self.lexer.eat("(") {
            let inner = self.expression(0)?;
            self.lexer.expect(")")?;
            return Ok(Expr { span: self.lexer.since(start), ..inner });
        } else if let Some((close, kind)) = self.bracket() {
            (kind, self.list(close, Parser::element)?)
        } else {
            self.named()?
        };
        self.node(id, start, kind, args)
    }

    fn bracket(&mut self) -> Option<(&'static str, Kind)> {
        let brackets = [("<", ">", Kind::Vector), ("[", "]", Kind::Array), ("{", "}", Kind::Struct)];
        brackets.into_iter().find(|(open, ..)| self.lexer.eat(open)).map(|(_, close, kind)| (close, kind))
    }

    fn element(&mut self) -> Result<Expr> {
        let (ty, element) = (self.type_of_operand()?, self.unary()?);
        match element.kind {
            Kind::Name(_) | Kind::Number(_) => Err(ParseError::new(element.span, "expected a literal")),
            _ => Ok(Expr { ty, ..element }),
        }
    }

    fn number(&mut self) -> Result<Option<Kind>> {
        let rest = self.lexer.rest();
        let sign = usize::from(rest.starts_with(['-', '+']));
        if !rest[sign..].starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(None);
        }
        let signs_exponent = |at: usize| rest[..at].ends_with(['e', 'E']) && !rest[sign..].starts_with("0x");
        let ends = |(at, c): &(usize, char)| {
            !(c.is_ascii_alphanumeric() || *c == '.' || "+-".contains(*c) && signs_exponent(*at))
        };
        let text = &rest[..rest.char_indices().skip(sign).find(ends).map_or(rest.len(), |(at, _)| at)];
        let number = match text.strip_prefix("0x") {
            _ if text.len() > MAX_LITERAL_DIGITS => None,
            Some(hex) => (!hex.is_empty() && hex.chars().all(|c| c.is_ascii_hexdigit())).then(|| Kind::Hex(hex.into())),
            None if text[sign..].starts_with("0x") => return Ok(None),
            // As a float, `-0` is not `0`, so it is read as a negation.
            None if text.strip_prefix('-').is_some_and(|digits| digits.bytes().all(|digit| digit == b'0')) => {
                return Ok(None);
            }
            None => {
                text.parse().map(Kind::Integer).or_else(|_| text.parse::<f64>().map(|_| Kind::Float(text.into()))).ok()
            }
        };
        let number = number.ok_or_else(|| self.lexer.expected("a number"))?;
        self.lexer.take(text.len());
        Ok(Some(number))
    }

    /// A name, a keyword, or a function with its arguments.
    fn named(&mut self) -> Result<(Kind, Vec<Expr>)> {
        let (word, start) = (self.lexer.peek(), self.lexer);
        self.lexer.take(word.len());
        let keyword = ["undef", "poison", "zeroinitializer", "null"].into_iter().find(|keyword| *keyword == word);
        let kind = match (word, keyword.map(Kind::Keyword).or_else(|| limit(word))) {
            (_, Some(kind)) => kind,
            ("true" | "false", _) => Kind::Bool(word == "true"),
            _ if word.starts_with(char::is_alphabetic) && self.lexer.eat("(") => return self.call(word, start.here()),
            _ if is_constant(word) || word.len() > 1 && word.starts_with('%') => Kind::Name(word.into()),
            _ if word.starts_with(char::is_uppercase) => return Err(ParseError::new(start.here(), unknown_name(word))),
            _ => return Err(start.expected("a value such as %x, a constant such as C1, or a number")),
        };
        Ok((kind, vec![]))
    }

    fn call(&mut self, name: &str, at: Span) -> Result<(Kind, Vec<Expr>)> {
        let Some((_, count, kind)) = FUNCTIONS.iter().find(|function| function.0.eq_ignore_ascii_case(name)) else {
            let distances = FUNCTIONS.iter().map(|function| (strsim::osa_distance(name, function.0), function.0));
            let nearest = distances.min().filter(|(distance, _)| *distance <= name.len() / 3 + 1);
            let guess = nearest.map_or_else(String::new, |(_, name)| format!("; did you mean `{name}`?"));
            return Err(ParseError::new(at, format!("unknown function `{name}`{guess}")));
        };
        let args = self.list(")", Parser::operand)?;
        if args.len() != *count {
            let wanted = if *count == 1 { "one argument" } else { "two arguments" };
            return Err(ParseError::new(self.lexer.since(at), format!("`{name}` takes {wanted}")));
        }
        Ok((kind.clone(), args))
    }

    fn node(&self, id: usize, start: Span, kind: Kind, args: Vec<Expr>) -> Result<Expr> {
        let span = self.lexer.since(start);
        if args.is_empty() && matches!(kind, Kind::Vector | Kind::Array | Kind::Struct) {
            return Err(ParseError::new(span, "expected at least one element"));
        }
        let is_logic = matches!(kind, Kind::Condition(Predicate::And | Predicate::Or | Predicate::Not));
        for arg in &args {
            require(arg, is_logic)?;
            if matches!(kind, Kind::Number(_) | Kind::Condition(_)) && matches!(arg.kind, Kind::Keyword(_)) {
                return Err(ParseError::new(arg.span, "this may only be a whole operand"));
            }
        }
        Ok(Expr { id, span, ty: None, kind, args })
    }
}

/// Keeps conditions and numbers apart. `true` and `false` are both.
fn require(expr: &Expr, condition: bool) -> Result<()> {
    match (&expr.kind, condition) {
        (Kind::Bool(_), _) | (Kind::Condition(_), true) => Ok(()),
        (Kind::Condition(_), false) => Err(ParseError::new(expr.span, "expected a number, not a condition")),
        (_, true) => Err(ParseError::new(expr.span, "expected a condition, such as `C != 0`")),
        (_, false) => Ok(()),
    }
}
