//! Runs a pair in one environment after another.

use crate::Side;
use crate::call::library;
use crate::environment::{Event, Notes, Scenario};
use crate::judge::{Finding, Judge, Mismatch};
use crate::machine::{Choice, Machine, Role};
use crate::show::{Fact, Story};
use crate::stop::{Rule, Step, Stop};
use crate::value::{Lane, Value, single};
use llrefine_ir::span::Span;
use llrefine_num::{Bits, Rng};

/// A source with more runs than this in one environment is not judged there.
const MOST_SOURCE_RUNS: usize = 128;
/// If the source does nothing but what is not modelled in this many environments, more will not help.
const HOPELESS: u64 = 200;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many environments to try.
    pub trials: u64,
    /// How many instructions the source may run in one. The target gets four times as many.
    pub steps: u64,
    pub seed: u64,
    /// How many more to try after a difference is found, for one that is shorter to tell.
    pub simplifying_trials: u64,
    /// Whether an argument, or the result of a call, may be poison.
    pub poison_inputs: bool,
    pub undef_inputs: bool,
    /// Whether an undef input may be a set of only some values.
    pub partial_undef: bool,
    /// Whether the memory that the environment supplies may hold poison. It may hold undef if inputs may.
    pub poison_in_memory: bool,
    /// The modules are compared as clients see them, so their internal symbols need not correspond.
    pub whole_modules: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            trials: 2000,
            steps: 20_000,
            seed: 0,
            simplifying_trials: 0,
            poison_inputs: true,
            undef_inputs: true,
            partial_undef: true,
            poison_in_memory: true,
            whole_modules: false,
        }
    }
}

/// An environment in which the target does what the source cannot.
#[derive(Clone, Debug)]
pub struct Difference {
    pub mismatch: Mismatch,
    pub explanation: String,
    /// Where the target's run ends.
    pub place: Span,
    /// The rows of the table that the target's run violates and the source's does not.
    pub violated: Vec<Rule>,
    pub inputs: Vec<Fact>,
    /// Some argument, byte of memory or result of a call is poison or undef.
    pub has_ill_defined_input: bool,
    /// The caller's memory, the callees and the other threads.
    pub environment: Vec<Fact>,
    pub source: Story,
    pub target: Story,
}

/// What came of the environments that showed no difference.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub trials: u64,
    /// Those in which the source was defined, and allowed the target's run.
    pub agreed: u64,
    /// Those in which the source had undefined behaviour.
    pub undefined: u64,
    /// The rest, and those that agreed only because LangRef was read in the target's favour.
    pub unsure: u64,
    /// What was in the way in the last of those.
    pub obstacle: Option<&'static str>,
}

/// A run, and how it ended. Its machine holds a blank where the environment was.
struct Run<'m> {
    machine: Machine<'m>,
    ending: Step<Value>,
}

struct Trial<'m> {
    scenario: Box<Scenario<'m>>,
    seed: u64,
    /// The doubt of a run that showed no difference.
    doubt: Option<&'static str>,
}

/// Looks for a difference, for as long as `may_go_on` says. The two functions must have one type.
///
/// # Errors
/// A difference.
pub fn test<'m>(
    source: Side<'m>,
    target: Side<'m>,
    settings: Settings,
    may_go_on: &dyn Fn() -> bool,
) -> Result<Tally, Box<Difference>> {
    let (sides, mut tally) = ([source, target], Tally::default());
    if let Some(obstacle) = obstacle(sides, settings) {
        return Ok(Tally { obstacle: Some(obstacle), ..tally });
    }
    let (mut notes, mut found, mut end) = (Notes::of(sides), None::<Box<Difference>>, settings.trials);
    let is_hopeless = |tally: &Tally| tally.trials >= HOPELESS && tally.agreed + tally.undefined == 0;
    while tally.trials < end && !is_hopeless(&tally) && may_go_on() {
        let mut trial =
            Trial { scenario: Scenario::new(sides, settings, notes, tally.trials), seed: tally.trials, doubt: None };
        match (trial.judge(), &found) {
            (Ok(None), _) => tally.agreed += 1,
            (Ok(Some(difference)), None) => {
                (found, end) = (Some(difference), tally.trials + 1 + settings.simplifying_trials);
            }
            (Ok(Some(new)), Some(old)) if new.complexity() < old.complexity() => found = Some(new),
            (Ok(Some(_)), Some(_)) => {}
            (Err(Stop::Unsure(why)), _) => trial.doubt = Some(why),
            (Err(_), _) => tally.undefined += 1,
        }
        tally.unsure += u64::from(trial.doubt.is_some());
        tally.obstacle = trial.doubt.or(tally.obstacle);
        (notes, tally.trials) = (trial.scenario.notes, tally.trials + 1);
    }
    found.map_or(Ok(tally), Err)
}

impl Tally {
    /// That of these environments and then those.
    pub fn and(self, later: Tally) -> Tally {
        Tally {
            trials: self.trials + later.trials,
            agreed: self.agreed + later.agreed,
            undefined: self.undefined + later.undefined,
            unsure: self.unsure + later.unsure,
            obstacle: later.obstacle.or(self.obstacle),
        }
    }
}

impl Difference {
    /// Well-defined inputs convince more than others, and then a short story more than a long one.
    fn complexity(&self) -> (bool, usize) {
        let facts = [&self.inputs, &self.environment, &self.source.events, &self.target.events].into_iter().flatten();
        (self.has_ill_defined_input, facts.map(|fact| fact.value.len()).sum())
    }
}

fn obstacle([source, target]: [Side; 2], settings: Settings) -> Option<&'static str> {
    let is_internal = crate::constant::is_internal(source.function.linkage);
    let promises = |Side { function, .. }: Side| {
        [&function.attrs, &function.ret_attrs].into_iter().chain(&function.param_attrs).cloned().collect::<Vec<_>>()
    };
    let has_constructors = source.module.global("llvm.global_ctors").is_some();
    match () {
        _ if source.function.signature != target.function.signature => Some("functions of different types"),
        _ if !source.module.layout.agrees_with(&target.module.layout) => Some("modules with different data layouts"),
        _ if library::is_known(source.function) && promises(source) != promises(target) => {
            Some("a library function, whose name implies attributes")
        }
        _ if settings.whole_modules && is_internal => Some("an internal function, which no client can call"),
        _ if settings.whole_modules && has_constructors => Some("a module with constructors"),
        _ => None,
    }
}

/// The next path through the tree of the source's choices, in depth-first order.
fn next_path(mut path: Vec<Choice>) -> Option<Vec<Choice>> {
    while let Some(Choice { taken, options }) = path.pop() {
        if taken + 1 < options {
            path.push(Choice { taken: taken + 1, options });
            return Some(path);
        }
    }
    None
}

impl<'m> Trial<'m> {
    fn run(&mut self, role: Role) -> Run<'m> {
        let is_source = matches!(role, Role::Source { .. });
        let (sides, settings) = (self.scenario.sides, self.scenario.settings);
        let (side, steps) = if is_source { (sides[0], settings.steps) } else { (sides[1], 4 * settings.steps) };
        let mut machine = Machine::new(side, role, Scenario::new(sides, settings, Notes::default(), 0), steps);
        std::mem::swap(&mut machine.scenario, &mut self.scenario);
        let ending = machine.call_tested();
        std::mem::swap(&mut machine.scenario, &mut self.scenario);
        self.scenario.is_first_run = false;
        Run { machine, ending }
    }

    /// A source with undefined behaviour allows anything, so it ends the trial.
    fn run_source(&mut self, path: Vec<Choice>) -> Step<Run<'m>> {
        let run = self.run(Role::Source { path, made: 0 });
        match (&run.ending, run.machine.doubt) {
            (Err(Stop::Undefined(_)), Some(why)) => Err(Stop::Unsure(why)),
            (Err(stop @ (Stop::Undefined(_) | Stop::Unsure(_))), _) => Err(stop.clone()),
            _ => Ok(run),
        }
    }

    fn run_target(&mut self) -> Step<Run<'m>> {
        let run = self.run(Role::Target(Rng::new(self.seed)));
        if let Err(stop @ Stop::Unsure(_)) = run.ending { Err(stop) } else { Ok(run) }
    }

    fn compare(&mut self, source: &mut Run<'m>, target: &mut Run<'m>) -> Step<Option<Finding>> {
        std::mem::swap(&mut source.machine.scenario, &mut self.scenario);
        let finding = Judge::new(&mut source.machine, &mut target.machine).compare(&source.ending, &target.ending);
        std::mem::swap(&mut source.machine.scenario, &mut self.scenario);
        finding
    }

    fn judge(&mut self) -> Step<Option<Box<Difference>>> {
        self.scenario.invent_arguments()?;
        let (mut source, mut target) = (self.run_source(Vec::new())?, self.run_target()?);
        if self.compare(&mut source, &mut target)?.is_none() {
            self.doubt = target.machine.doubt.or(source.machine.doubt);
            return Ok(None);
        }
        self.confirm()
    }

    /// Holds a run of the target against every run of the source. A run that makes up a callee also tries out actions
    /// that it then leaves out, so this starts again until the environment is finished.
    fn confirm(&mut self) -> Step<Option<Box<Difference>>> {
        let scripts = self.scenario.scripts.len();
        let (mut target, mut path, mut first) = (self.run_target()?, Vec::new(), None);
        for _ in 0..MOST_SOURCE_RUNS {
            let mut source = self.run_source(path)?;
            let Some(finding) = self.compare(&mut source, &mut target)? else { return Ok(None) };
            let Role::Source { path: taken, .. } = &source.machine.role else { break };
            let next = next_path(taken.clone());
            let (source, finding) = first.get_or_insert((source, finding));
            match next {
                Some(next) => path = next,
                None if self.scenario.scripts.len() > scripts => return self.confirm(),
                None => return Ok(Some(self.difference(source, &target, finding.clone()))),
            }
        }
        Err(Stop::Unsure("a source with too many choices"))
    }

    fn difference(&self, source: &Run, target: &Run, (mismatch, explanation): Finding) -> Box<Difference> {
        let scenario = &self.scenario;
        Box::new(Difference {
            mismatch,
            explanation,
            place: target.machine.place,
            violated: target
                .machine
                .violated
                .iter()
                .copied()
                .filter(|rule| !source.machine.violated.contains(rule))
                .collect(),
            has_ill_defined_input: scenario.has_ill_defined_input,
            inputs: scenario.describe_arguments(),
            environment: scenario.describe_environment(),
            source: scenario.describe_run(&source.machine.events, &source.ending),
            target: scenario.describe_run(&target.machine.events, &target.ending),
        })
    }
}

/// The integers that a function passes to functions that are only declared, when it is called with `arguments`.
/// `None` stands for one that is poison or undef. This is for comparing the interpreter with a compiled program.
///
/// # Errors
/// Why the run is not the only one, or does not return.
pub fn calls_made(side: Side, arguments: &[Bits], steps: u64) -> Result<Vec<Option<Bits>>, &'static str> {
    let settings = Settings { steps, ..Settings::default() };
    let mut trial = Trial { scenario: Scenario::new([side; 2], settings, Notes::default(), 0), seed: 0, doubt: None };
    trial.scenario.arguments = arguments.iter().cloned().map(single).collect();
    let declared = side.module.functions.iter().filter(|function| function.is_declaration());
    trial
        .scenario
        .remembers
        .extend(declared.map(|function| (crate::environment::Callee::Named(function.name.clone()), true)));
    let run = trial.run(Role::Source { path: Vec::new(), made: 0 });
    let number = |event: &Event| {
        if let Event::Value(lane) = event { Some(Lane::one(lane).map(|it| it.bits.clone())) } else { None }
    };
    match (&run.ending, &run.machine.role) {
        (Err(Stop::Undefined(why) | Stop::Unsure(why)), _) => Err(why),
        (Ok(_), Role::Source { made: 0, .. }) => Ok(run.machine.events.iter().filter_map(number).collect()),
        (Ok(_), _) => Err("the run makes a choice"),
        (Err(_), _) => Err("the run does not return"),
    }
}
