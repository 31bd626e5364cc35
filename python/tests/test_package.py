"""Tests of the installed package. scripts/test-python runs them in a fresh environment, outside the checkout."""

import importlib.metadata
import itertools
import os
import pickle
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import llrefine


def function(name: str, instruction: str, ty: str = "i8") -> str:
    return f"define {ty} @{name}({ty} %x) {{\n  %r = {instruction}\n  ret {ty} %r\n}}\n"


DOUBLE, SHIFT, SHIFT_NSW = "mul i8 %x, 2", "shl i8 %x, 1", "shl nsw i8 %x, 1"
RIGHT = function("src", DOUBLE) + function("tgt", SHIFT)
WRONG = function("src", DOUBLE) + function("tgt", SHIFT_NSW)
ILL_FORMED = function("src", DOUBLE) + function("tgt", "shl i8 %nowhere, 1")
# It is wrong, and to show that is to factor the product of two large primes.
FACTORING = f"""
define i1 @src(i128 noundef %a, i128 noundef %b) {{
  %x = zext i128 %a to i256
  %y = zext i128 %b to i256
  %p = mul i256 %x, %y
  %r = icmp eq i256 %p, {(2**127 - 1) * (2**107 - 1)}
  ret i1 %r
}}
define i1 @tgt(i128 noundef %a, i128 noundef %b) {{
  ret i1 false
}}
"""


def verdicts(results: list[llrefine.Result] | llrefine.InputError) -> list[str] | None:
    return None if isinstance(results, llrefine.InputError) else [result.verdict for result in results]


class Verify(unittest.TestCase):
    def test_a_counterexample_is_data(self) -> None:
        [result] = llrefine.verify(WRONG, hints=True)
        self.assertEqual((result.function, result.target, result.verdict), ("src", "tgt", "incorrect"))
        self.assertEqual((result.location.file, result.location.line), ("input.ll", 6))
        self.assertEqual(result.hint, "correct without `nsw` on %r")
        assert result.counterexample is not None
        [x], [shifted] = result.counterexample.inputs, result.counterexample.target.steps
        assert x.data is not None and x.data.signed is not None
        self.assertNotIn(x.data.signed * 2, range(-128, 128))
        self.assertEqual(shifted.data, llrefine.Datum("poison"))

    def test_every_field_of_the_json_is_an_attribute(self) -> None:
        [result] = llrefine.verify(WRONG)
        self.assertIn("listing", result.json)
        self.assertEqual([name for name in result.json if not hasattr(result, name)], [])
        self.assertFalse(hasattr(result, "verdikt"))
        self.assertEqual(pickle.loads(pickle.dumps(result)), result)

    def test_two_modules_pair_by_name(self) -> None:
        source, target = function("f", DOUBLE) + function("g", DOUBLE), function("g", SHIFT_NSW) + function("f", SHIFT)
        found = [(result.function, result.verdict) for result in llrefine.verify(source, target)]
        self.assertEqual(found, [("f", "correct"), ("g", "incorrect")])
        self.assertEqual(verdicts(llrefine.verify(source, target, func=["f"])), ["correct"])

    def test_options(self) -> None:
        twice = function("src", DOUBLE) + function("tgt", "add i8 %x, %x")
        self.assertEqual(verdicts(llrefine.verify(twice, disable_undef_input=False)), ["incorrect"])
        self.assertEqual(verdicts(llrefine.verify(twice, disable_undef_input=True)), ["correct"])
        self.assertEqual(verdicts(llrefine.verify(twice, allow="undef")), ["correct"])
        self.assertEqual(verdicts(llrefine.verify(WRONG, flags=["--bidirectional"])), ["incorrect", "correct"])
        misspelt: dict[str, Any] = {"time_out": 1}
        self.assertRaisesRegex(TypeError, "did you mean 'timeout'", lambda: llrefine.verify(RIGHT, **misspelt))
        self.assertRaisesRegex(llrefine.Error, "positive time", llrefine.verify, RIGHT, timeout=-1)

    def test_a_hard_pair_times_out(self) -> None:
        [result] = llrefine.verify(FACTORING, timeout=0.3)
        self.assertEqual(result.verdict, "unknown")
        self.assertIn("Timeout", result.reason)

    def test_files_and_text_as_people_save_them(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a pair.ll")
            path.write_text(WRONG, encoding="utf-16", newline="\r\n")
            self.assertEqual(llrefine.verify(path)[0].location.file, str(path))
            for source in (path.read_bytes(), "\ufeff" + WRONG):
                self.assertEqual(verdicts(llrefine.verify(source)), ["incorrect"])
        self.assertRaisesRegex(llrefine.InputError, "a pair.ll: cannot read it", llrefine.verify, path)

    def test_an_error_has_its_place_and_costs_no_other_result(self) -> None:
        with self.assertRaises(llrefine.InputError) as caught:
            llrefine.verify(ILL_FORMED + RIGHT.replace("@src", "@src2").replace("@tgt", "@tgt2"))
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((error.file, error.line, error.column), ("input.ll", 6, 15))
        self.assertRegex(str(error), "^input.ll:6:15: .*%nowhere")
        self.assertEqual(verdicts(error.results), ["unknown", "correct"])

    def test_nothing_passes_unchecked(self) -> None:
        self.assertRaisesRegex(llrefine.InputError, "nothing to check", llrefine.verify, "")
        with self.assertWarnsRegex(llrefine.InputWarning, "@src2 is not checked") as caught:
            llrefine.verify(RIGHT + function("src2", DOUBLE))
        self.assertEqual(caught.filename, __file__)


class Rules(unittest.TestCase):
    RULE = "%r = mul %x, C\n=>\n%r = shl %x, log2(C)\n"

    def test_a_rule_is_told_from_ir(self) -> None:
        [result] = llrefine.verify("Pre: isPowerOf2(C)\n" + self.RULE, widths=range(4, 7))
        self.assertEqual((result.verdict, result.widths and result.widths.proved), ("correct", [4, 5, 6]))

    def test_infer(self) -> None:
        [result] = llrefine.infer(self.RULE, widths="2-5")
        self.assertIn("isPowerOf2(C)", result.precondition or "")

    def test_generalize(self) -> None:
        [result] = llrefine.generalize(function("src", "mul i8 %x, 8") + function("tgt", "shl i8 %x, 3"), widths="4-8")
        self.assertRegex(result.rule_text or "", r"mul %x, C")
        self.assertEqual(verdicts(llrefine.verify(result.rule_text or "", widths="4-8")), ["correct"])


class Batch(unittest.TestCase):
    def test_each_input_gets_its_own_answer_in_order(self) -> None:
        pair = (function("f", DOUBLE), function("f", SHIFT_NSW))
        inputs: list[str | tuple[str, str]] = [RIGHT, ILL_FORMED, pair, "", Rules.RULE, (pair[0], "nonsense"), WRONG]
        expected = [["correct"], None, ["incorrect"], None, ["incorrect"], None, ["incorrect"]]
        for batch in (1, 3, 100):
            answers = list(llrefine.verify_many(inputs, batch=batch))
            self.assertEqual([verdicts(answer) for answer in answers], expected)
            assert isinstance(answers[5], llrefine.InputError)
            self.assertEqual((answers[5].file, answers[5].line), ("5.tgt.ll", 1))

    def test_the_inputs_may_be_endless(self) -> None:
        candidates = ((function("f", "mul i8 %x, 32"), function("f", f"shl i8 %x, {n}")) for n in itertools.count())
        answers = llrefine.verify_many(candidates, batch=4)
        self.assertEqual(next(n for n, answer in enumerate(answers) if verdicts(answer) == ["correct"]), 5)


class Manual(unittest.TestCase):
    def test_the_examples_hold(self) -> None:
        """docs/python.md is the package's description."""
        examples = re.findall(r"```python\n(.*?)```", importlib.metadata.metadata("llrefine")["Description"], re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            subprocess.run([sys.executable, "-c", example], check=True)


class Command(unittest.TestCase):
    def call(self, *words: str, text: str, **variables: str) -> subprocess.CompletedProcess[str]:
        """With nothing on PATH but this environment, so with no Rust and no other llrefine."""
        variables["PATH"] = os.path.dirname(sys.executable)
        return subprocess.run(words, input=text, env=variables, capture_output=True, text=True, check=False)

    def test_the_command_has_the_programs_exit_codes(self) -> None:
        self.assertEqual(self.call("llrefine", "verify", "-", text=RIGHT).returncode, 0)
        done = self.call("python", "-m", "llrefine", "verify", "-", text=WRONG)
        self.assertEqual(done.returncode, 1)
        self.assertIn("Transformation doesn't verify!", done.stdout)

    def test_z3_is_the_one_that_pip_installed(self) -> None:
        words = ("llrefine", "verify", "-", "--solver", "z3", "--no-rewrite")
        self.assertIn("cannot load Z3", self.call(*words, text=RIGHT, LLREFINE_LIBZ3="/no/such/library").stdout)
        self.assertEqual(self.call(*words, text=RIGHT).returncode, 0)
        if sys.platform == "linux":
            loaded = self.call(*words, text=RIGHT, LD_DEBUG="files").stderr
            self.assertRegex(loaded, rf"file={sys.prefix}/\S*/z3/lib/libz3\.so")
