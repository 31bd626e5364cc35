//! Tells the functions that allocate and free, by their names or their attributes.

use crate::call::Site;
use llrefine_ir::AllocKind;
use llrefine_ir::Attribute;
use llrefine_ir::{Attr, StringAttribute, Type};

/// What a function does to the heap, with the positions of its arguments.
#[derive(Default)]
pub struct Recipe<'a> {
    pub family: &'a str,
    pub allocates: bool,
    /// The factors of the size. With none, the size is unknown.
    pub size: Vec<usize>,
    pub align: Option<usize>,
    pub zeroed: bool,
    /// The new block holds whatever the allocator left there, and not undef.
    pub filled: bool,
    /// It is no allocator of C or C++, which align every block.
    pub unaligned: bool,
    pub throws: bool,
    /// The block that it frees or resizes.
    pub old: Option<usize>,
    /// It copies the string at its first argument.
    pub duplicates: bool,
}

impl Recipe<'_> {
    /// Whether an attribute that [`describes_allocator`] is true of a function that works so.
    pub fn agrees_with(&self, attr: &Attr, position: Option<usize>) -> bool {
        let is_fresh = self.allocates && self.old.is_none();
        match attr {
            Attr::AllocKind(kind) => {
                let words = [
                    (AllocKind::ALLOC, is_fresh),
                    (AllocKind::REALLOC, self.allocates && !is_fresh),
                    (AllocKind::FREE, !self.allocates),
                    (AllocKind::ZEROED, self.zeroed),
                    (AllocKind::UNINITIALIZED, self.allocates && !self.zeroed && !self.duplicates),
                ];
                words.into_iter().all(|(word, holds)| holds || !kind.contains(word))
            }
            Attr::AllocSize(size, count) => [*size].iter().chain(count).map(|at| *at as usize).eq(self.size.clone()),
            _ if attr.kind() == Some(Attribute::AllocAlign) => position == self.align,
            _ => position == self.old,
        }
    }
}

pub fn describes_allocator(attr: &Attr) -> bool {
    use Attribute::{AllocAlign, AllocKind, AllocPtr, AllocSize};
    matches!(attr.kind(), Some(AllocAlign | AllocKind | AllocPtr | AllocSize))
}

pub fn standard<'a>(site: Site<'a>) -> Option<Recipe<'a>> {
    let (name, params) = (site.name(), &site.call.signature.params);
    let malloc = Recipe { family: "malloc", allocates: true, ..Recipe::default() };
    if site.implied.is_some() {
        return Some(match name {
            "malloc" => Recipe { size: vec![0], ..malloc },
            "calloc" => Recipe { size: vec![0, 1], zeroed: true, ..malloc },
            "aligned_alloc" | "memalign" => Recipe { size: vec![1], align: Some(0), ..malloc },
            "realloc" => Recipe { size: vec![1], old: Some(0), ..malloc },
            "strdup" | "strndup" => Recipe { duplicates: true, ..malloc },
            "free" => Recipe { allocates: false, old: Some(0), ..malloc },
            _ => return None,
        });
    }
    let (operator, rest) = name.strip_prefix("_Z")?.split_at_checked(2)?;
    let plain = rest.trim_end_matches("RKSt9nothrow_t");
    let (sized, pointer) = (plain.trim_end_matches("St11align_val_t"), Type::Ptr(0));
    let family = match (matches!(operator, "nw" | "dl"), sized == plain) {
        (true, true) => "_Znwm",
        (true, false) => "_ZnwmSt11align_val_t",
        (false, true) => "_Znam",
        (false, false) => "_ZnamSt11align_val_t",
    };
    match (operator, sized, &params[..]) {
        ("nw" | "na", "m" | "j", [Type::Int(_), ..]) if site.inst.ty == pointer => {
            let align = (sized != plain && params.len() > 1).then_some(1);
            Some(Recipe { family, size: vec![0], align, throws: plain == rest, ..malloc })
        }
        ("dl" | "da", "Pv" | "Pvm" | "Pvj", [Type::Ptr(0), ..]) if site.inst.ty == Type::Void => {
            Some(Recipe { family, old: Some(0), ..Recipe::default() })
        }
        _ => None,
    }
}

pub fn size_arguments(site: Site) -> Vec<usize> {
    let factors =
        |attr: &Attr| if let Attr::AllocSize(size, count) = attr { Some([Some(*size), *count]) } else { None };
    let positions = site.attrs().find_map(factors).into_iter().flatten().flatten().map(|at| at as usize);
    positions.filter(|at| matches!(site.inst.operands.get(*at).map(|it| &it.ty), Some(Type::Int(_)))).collect()
}

/// LangRef Attribute::AllocKind, for a function that is given nothing but what that describes.
pub fn described<'a>(site: Site<'a>) -> Option<Recipe<'a>> {
    let kind = site.attrs().find_map(|attr| if let Attr::AllocKind(kind) = attr { Some(*kind) } else { None })?;
    let (is, count) = (|word| kind.contains(word), site.inst.operands.len());
    let marked = |flag| (0..count).find(|at| site.argument_attrs(*at).has(flag));
    let family = site.callee?.attrs.text(StringAttribute::AllocFamily).unwrap_or("");
    let (size, align, old) = (size_arguments(site), marked(Attribute::AllocAlign), marked(Attribute::AllocPtr));
    let recipe = Recipe {
        family,
        allocates: !is(AllocKind::FREE),
        size,
        align,
        zeroed: is(AllocKind::ZEROED),
        filled: !kind.intersects(AllocKind::ZEROED | AllocKind::UNINITIALIZED),
        unaligned: true,
        old,
        ..Recipe::default()
    };
    let whole = match recipe.allocates {
        true => recipe.size.len() + align.iter().chain(&old).count() == count && site.inst.ty == Type::Ptr(0),
        false => site.inst.ty == Type::Void,
    };
    (whole && old.is_some() != is(AllocKind::ALLOC) && old.is_none_or(|at| site.inst.operands[at].ty == Type::Ptr(0)))
        .then_some(recipe)
}
