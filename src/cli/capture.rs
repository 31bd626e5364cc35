//! Chooses how the changes are taken from a compiler.

use super::output::Output;
use crate::passes::{Compilation, Driver, Plugin};
use crate::report::{NOT_REACHED, Problem};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// From this many bytes of IR, printing whole modules soon costs more than building the plugin once.
const WORTH_A_PLUGIN: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Capture {
    /// The plugin for a large module, if it can be built; otherwise text
    Auto,
    /// Load a pass plugin that prints only what changed. It is built against the compiler's LLVM headers
    Plugin,
    /// Have LLVM print the whole module after each change
    Text,
}

/// The plugin of each compiler, or why it has none. Each is tried once in a run.
#[derive(Default)]
pub struct Plugins(FxHashMap<PathBuf, Result<Plugin, Problem>>);

impl Plugins {
    pub fn equip(&mut self, compilation: &mut Compilation, capture: Capture, output: &Output) -> Result<(), Problem> {
        let compiler = &compilation.compiler;
        let is_wanted = capture == Capture::Plugin || capture == Capture::Auto && compilation.size >= WORTH_A_PLUGIN;
        if !is_wanted || !matches!(compiler.driver, Driver::Opt | Driver::Clang) {
            return Ok(());
        }
        let is_first = !self.0.contains_key(&compiler.tool.path);
        match self.0.entry(compiler.tool.path.clone()).or_insert_with(|| Plugin::for_compiler(compiler)) {
            Ok(plugin) => compilation.plugin = Some(plugin.clone()),
            Err(why) if why.message.starts_with(NOT_REACHED) => return Err(why.clone()),
            Err(why) if capture == Capture::Plugin => {
                return Err(Problem::new(format!("cannot use the plugin: {}", why.message)));
            }
            Err(why) if is_first => output.warn(&Problem::new(format!(
                "whole modules are printed, which is slow, as the plugin needs LLVM's headers and llvm-config: {}",
                why.message
            ))),
            Err(_) => {}
        }
        Ok(())
    }
}
