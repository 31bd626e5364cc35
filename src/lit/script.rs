//! Reads the directives of a test, as lit's documentation defines them.

/// lit takes the first of these on a line, wherever it stands.
const KEYWORDS: [&str; 7] = ["RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "REDEFINE:", "DEFINE:", "END."];
/// Substitutions can double a line at each step.
const MAX_COMMAND_BYTES: usize = 1 << 20;
const MAX_SUBSTITUTIONS: usize = 1000;

#[derive(Default)]
pub struct Script {
    /// The first line of each RUN command, and the command with the test's own substitutions made.
    pub commands: Vec<(u32, Result<String, String>)>,
    /// Conditions on the features of the build. Each list holds expressions.
    pub xfail: Vec<String>,
    pub requires: Vec<String>,
    pub unsupported: Vec<String>,
    /// In the order in which they are made, which puts the latest definition first.
    substitutions: Vec<(String, String)>,
}

impl Script {
    pub fn read(test: &str) -> Script {
        let (mut script, mut open) = (Script::default(), None::<(u32, &str, String)>);
        for (number, line) in (1..).zip(test.lines()) {
            let Some((keyword, rest)) = directive(line) else { continue };
            if keyword == "END." && rest.is_empty() {
                break;
            }
            let (first, start) = match open.take() {
                Some((first, continued, start)) if continued == keyword => (first, start),
                other => {
                    script.abandon(other);
                    (number, String::new())
                }
            };
            match rest.strip_suffix('\\') {
                Some(part) => open = Some((first, keyword, start + part + " ")),
                None => script.add(first, keyword, start + rest),
            }
        }
        script.abandon(open);
        script
    }

    fn abandon(&mut self, open: Option<(u32, &str, String)>) {
        let why = |keyword| format!("the {keyword} line is continued, and never ends");
        self.commands.extend(open.map(|(first, keyword, _)| (first, Err(why(keyword.trim_end_matches(':'))))));
    }

    fn add(&mut self, line: u32, keyword: &str, text: String) {
        let expressions = || text.split(',').map(|expression| expression.trim().to_string());
        match keyword {
            "RUN:" => self.commands.push((line, self.substitute(text))),
            "XFAIL:" => self.xfail.extend(expressions()),
            "REQUIRES:" => self.requires.extend(expressions()),
            "UNSUPPORTED:" => self.unsupported.extend(expressions()),
            "DEFINE:" | "REDEFINE:" => self.define(&text),
            _ => {}
        }
    }

    fn define(&mut self, text: &str) {
        let Some((name, value)) = text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) else { return };
        let has_room = self.substitutions.len() < MAX_SUBSTITUTIONS;
        match self.substitutions.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.into(),
            None if name.starts_with("%{") && has_room => self.substitutions.insert(0, (name.into(), value.into())),
            None => {}
        }
    }

    fn substitute(&self, mut command: String) -> Result<String, String> {
        for (name, value) in &self.substitutions {
            if command.len() + command.matches(name).count() * value.len() > MAX_COMMAND_BYTES {
                return Err("its substitutions make it longer than the limit of 1 MiB".into());
            }
            command = command.replace(name, value);
        }
        Ok(command)
    }
}

fn directive(line: &str) -> Option<(&'static str, &str)> {
    let (at, keyword) = KEYWORDS.iter().filter_map(|keyword| Some((line.find(keyword)?, *keyword))).min()?;
    Some((keyword, line[at + keyword.len()..].trim()))
}

#[test]
fn a_definition_may_use_earlier_ones_and_be_replaced() {
    let script = Script::read(
        "; DEFINE: %{pass} = dce\n; DEFINE: %{run} = opt \\\n; DEFINE: -p %{pass}\n; RUN: %{run}\n\
         ; REDEFINE: %{pass} = gvn\n; RUN: %{run}\n; END.\n; RUN: never",
    );
    assert_eq!(script.commands, [(4, Ok("opt  -p dce".into())), (6, Ok("opt  -p gvn".into()))]);
}
