// The menu of examples. Most are files of the corpus.

import gepInbounds from "../../corpus/motivation/gep-inbounds.ll";
import gepPlain from "../../corpus/motivation/gep-no-flags.ll";
import freezeSelect from "../../corpus/motivation/freeze-select-maybe-poison.ll";
import freezeSelectNoundef from "../../corpus/motivation/freeze-select-noundef.ll";
import lanesOverwritten from "../../corpus/motivation/lanes-all-overwritten.ll";
import laneLeft from "../../corpus/motivation/lanes-one-left.ll";
import repeatedEdge from "../../corpus/motivation/phi-repeated-edge-wrong.ll";
import scalarized from "../../corpus/motivation/select-scalarized-poison.ll";
import undefArm from "../../corpus/motivation/select-undef-arm.ll";
import hoistedDivision from "../../corpus/loop/hoist-division.bad.ll";
import strengthReduced from "../../corpus/loop/strength-reduce.good.ll";
import average from "../examples/average.ll";
import generalize from "../examples/generalize.ll";
import infer from "../examples/infer.opt";
import additions from "../examples/additions.opt";
import vectorised from "../examples/vectorised.ll";
import type { Input } from "./protocol.ts";

/** The lines in which a file tells the tests its verdict and its flags. */
const HEADER = /^; (?:expect|args): .*\n/gm;

function example(file: string, command: Input["command"] = "verify"): Input {
  return { command, source: file.replace(HEADER, ""), flags: /^; args: (.*)/m.exec(file)?.[1] ?? "" };
}

export const FIRST = example(average);

export const EXAMPLES: Record<string, Record<string, Input>> = {
  "Rules and folds": {
    "An average that overflows": FIRST,
    "A rule for every constant and width": example(additions),
    "Infer a precondition": example(infer, "infer"),
    "Generalize an example": example(generalize, "generalize"),
  },
  Loops: {
    "A vectorised loop": example(vectorised),
    "Strength reduction": example(strengthReduced),
    "A hoisted division": example(hoistedDivision),
  },
  "From LLVM's reports and reviews": {
    "nonnull through an inbounds getelementptr": example(gepInbounds),
    "nonnull through a plain getelementptr": example(gepPlain),
    "select of a frozen poison": example(freezeSelect),
    "select of a frozen poison, with noundef": example(freezeSelectNoundef),
    "AMDGPU: poison lanes, all overwritten": example(lanesOverwritten),
    "AMDGPU: one poison lane left": example(laneLeft),
    "DirectX: a scalarized extractelement": example(scalarized),
    "DirectX: select with an undef arm": example(undefArm),
    "A phi with a repeated edge": example(repeatedEdge),
  },
};
