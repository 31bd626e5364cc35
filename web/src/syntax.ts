// Highlighting for LLVM IR and for rules, which share their words. It only colours: the verifier does the parsing.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

const words = (list: string) => new RegExp(`^(?:${list.trim().split(/\s+/).join("|")})(?![\\w.])`);

const KEYWORDS = words(`
  define declare attributes global constant target type to
  ret br switch indirectbr invoke callbr resume unreachable landingpad call phi select freeze icmp fcmp
  add sub mul udiv sdiv urem srem shl lshr ashr and or xor fneg fadd fsub fmul fdiv frem
  trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast
  alloca load store fence cmpxchg atomicrmw getelementptr va_arg
  extractelement insertelement shufflevector extractvalue insertvalue`);
const TYPES = words("i\\d+ ptr void half bfloat float double fp128 x86_fp80 ppc_fp128 label metadata token");
const CONSTANTS = words("true false null undef poison zeroinitializer none SIGNED_MIN SIGNED_MAX UNSIGNED_MAX");

/** The first that matches wins. */
const TOKENS: [RegExp, string | null][] = [
  [/^;.*/, "comment"],
  [/^Name:.*/, "labelName"],
  [/^(?:Pre:|=>)/, "keyword"],
  [/^c?"[^"]*"?/, "string"],
  [/^[%@](?:[-\w$.]+|"[^"]*")/, "variableName"],
  [/^[!#][-\w$.]+/, "modifier"],
  [/^[-\w$.]+:(?=\s*(?:;|$))/, "labelName"],
  [/^-?(?:0x[\dA-Za-z]+|\d+(?:\.\d*)?(?:e[-+]?\d+)?)/, "number"],
  [KEYWORDS, "keyword"],
  [TYPES, "typeName"],
  [CONSTANTS, "number"],
  [/^C\w*/, "variableName"],
  [/^[A-Za-z_][\w.]*/, "modifier"],
  [/^(?:\s+|[^])/, null],
];

const language = StreamLanguage.define({
  token: (stream) => TOKENS.find(([pattern]) => stream.match(pattern))?.[1] ?? null,
  languageData: { commentTokens: { line: ";" } },
});

/** The colours are in style.css, where they follow the system's light or dark mode. */
const style = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.typeName, class: "type" },
  { tag: [tags.number, tags.string], class: "literal" },
  { tag: tags.labelName, class: "label" },
  { tag: tags.modifier, class: "modifier" },
]);

export const highlighting = [language, syntaxHighlighting(style)];
