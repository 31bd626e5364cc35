// A pass plugin for opt and clang. After each pass it prints, to standard error, only what that pass changed.
//
// A delta is ordinary IR under the heading `*** IR Delta After PASS ***`: the functions, variables, types, attribute
// groups and metadata that are new or different, and a line `; gone @name` for each symbol that was deleted. A number
// such as `#1` or `!1` means the same thing in every delta. One that starts with `; ModuleID` is the whole module.
//
// It only reads the module. A pass's claim that it changed nothing is not believed: a digest of the function decides.
// In case that misses something, the whole module is compared when the pipeline ends.

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/xxhash.h"
#if __has_include("llvm/Plugins/PassPlugin.h")
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

using namespace llvm;

namespace {

// A summary of a symbol that is much cheaper than its text. Types, constants and attributes count by their addresses.
struct Digest {
  uint64_t Sum = 0;

  void add(uint64_t Word) { Sum = (Sum << 23 | Sum >> 41) * 0x9e3779b97f4a7c15 + Word; }
  void add(const void *Address) { add(uint64_t(reinterpret_cast<uintptr_t>(Address))); }

  void addValue(const Value &V) {
    // These bits hold predicates, orderings, alignments and the like.
    struct Exposed : Value {
      using Value::getSubclassDataFromValue;
    };
    add(&V), add(V.getType()), add(V.getValueID()), add(V.getRawSubclassOptionalData());
    add((V.*&Exposed::getSubclassDataFromValue)()), add(xxh3_64bits(V.getName()));
  }

  template <typename T> void addAttachments(const T &Holder) {
    SmallVector<std::pair<unsigned, MDNode *>, 8> Attached;
    Holder.getAllMetadata(Attached);
    for (auto [Kind, Node] : Attached)
      add(Kind), add(Node);
  }

  void addOperands(const User &U) {
    for (const Value *Operand : U.operand_values())
      add(Operand);
  }

  // All but a function's body.
  static uint64_t ofHeader(const GlobalValue &G) {
    Digest D;
    D.addValue(G), D.addOperands(G), D.add(G.getLinkage()), D.add(G.getVisibility()), D.add(G.isDSOLocal());
    D.add(uint64_t(G.getUnnamedAddr())), D.add(G.isDeclaration());
    if (auto *F = dyn_cast<Function>(&G)) {
      D.add(F->getAttributes().getRawPointer()), D.add(F->getAlign().valueOrOne().value()), D.addAttachments(*F);
    } else if (auto *V = dyn_cast<GlobalVariable>(&G)) {
      D.add(V->isConstant()), D.add(V->getAlign() ? V->getAlign()->value() : 0), D.addAttachments(*V);
    }
    return D.Sum;
  }

  static uint64_t ofBody(const Function &F) {
    Digest D;
    for (const BasicBlock &Block : F) {
      D.add(&Block), D.add(xxh3_64bits(Block.getName()));
      // Their order shows in the comment after the label.
      for (const User *Branch : Block.users())
        D.add(Branch);
      for (const Instruction &I : Block) {
        D.addValue(I), D.addOperands(I), D.addAttachments(I);
        if (auto *Call = dyn_cast<CallBase>(&I))
          D.add(Call->getAttributes().getRawPointer());
        else if (auto *Phi = dyn_cast<PHINode>(&I))
          for (const BasicBlock *From : Phi->blocks())
            D.add(From);
        else if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I))
          D.add(Shuffle->getShuffleMaskForBitcode());
        else if (auto *Address = dyn_cast<GetElementPtrInst>(&I))
          D.add(Address->getSourceElementType());
        else if (auto *Local = dyn_cast<AllocaInst>(&I))
          D.add(Local->getAllocatedType());
      }
    }
    return D.Sum;
  }
};

// What the reader has been told.
struct Told {
  // Digests, by the symbol's name.
  StringMap<uint64_t> Headers, Bodies;
  // The hash of each definition's text, by how the IR refers to it.
  StringMap<uint64_t> Texts;
  StringSet<> Symbols;
  DenseMap<const MDNode *, unsigned> Nodes;
  DenseMap<AttributeSet, unsigned> Groups;
  DenseSet<const StructType *> Types;

  static bool update(StringMap<uint64_t> &Known, StringRef Name, uint64_t Now) {
    auto [Entry, IsNew] = Known.try_emplace(Name, Now);
    return std::exchange(Entry->second, Now) != Now || IsNew;
  }

  bool headerChanged(const GlobalValue &G) { return update(Headers, G.getName(), Digest::ofHeader(G)); }

  bool changed(const GlobalValue &G) {
    auto *F = dyn_cast<Function>(&G);
    bool InBody = F && update(Bodies, G.getName(), Digest::ofBody(*F));
    return headerChanged(G) || InBody;
  }
};

template <typename Printer> std::string printed(Printer Print) {
  std::string Text;
  raw_string_ostream Stream(Text);
  Stream.SetBuffered();
  Print(Stream);
  Stream.flush();
  return Text;
}

// Calls Visit with the sigil and the rest of each `@name`, `%name`, `#1` and `!1` outside strings.
void forEachReference(StringRef Text, function_ref<void(char, StringRef)> Visit) {
  auto StringEnd = [&](size_t Quote) { return std::min(Text.find('"', Quote + 1), Text.size() - 1) + 1; };
  auto InName = [](char C) { return isAlnum(C) || C == '-' || C == '$' || C == '.' || C == '_'; };
  for (size_t At = 0; At < Text.size();) {
    char Sigil = Text[At++];
    if (Sigil == ' ' || (Sigil > '%' && Sigil != '@'))
      continue;
    StringRef Rest;
    if (Sigil == '"')
      At = StringEnd(At - 1);
    else if (Sigil == '#' || Sigil == '!')
      Rest = Text.substr(At).take_while(isDigit);
    else if (Sigil == '@' || Sigil == '%')
      Rest = Text.substr(At, 1) == "\"" ? Text.slice(At, StringEnd(At)) : Text.substr(At).take_while(InName);
    At += Rest.size();
    if (!Rest.empty())
      Visit(Sigil, Rest);
  }
}

// The name that `"a\22b"` spells.
std::string spelledName(StringRef Spelling) {
  std::string Name;
  for (StringRef Rest = Spelling.trim('"'); !Rest.empty();) {
    size_t Length = Rest[0] != '\\' ? 1 : Rest.starts_with("\\\\") ? 2 : 3;
    Name += Length == 3 ? fromHex(Rest.substr(1, 2))[0] : Rest[0];
    Rest = Rest.substr(Length);
  }
  return Name;
}

// The text of one delta. LLVM numbers attribute groups and metadata afresh at each print, so they are renumbered.
class Delta {
  struct Definition {
    std::string Reference, Text;
    // The attribute groups that the text refers to, in order.
    std::vector<AttributeSet> Groups;
  };

  const Module &M;
  Told &Reader;
  ModuleSlotTracker Slots;
  std::vector<const GlobalValue *> Symbols;
  std::vector<Definition> Definitions;

  static std::vector<AttributeSet> groupsOf(const GlobalValue &G) {
    std::vector<AttributeSet> Groups;
    if (auto *V = dyn_cast<GlobalVariable>(&G))
      Groups.push_back(V->getAttributes());
    if (auto *F = dyn_cast<Function>(&G)) {
      Groups.push_back(F->getAttributes().getFnAttrs());
      for (const BasicBlock &Block : *F)
        for (const Instruction &I : Block)
          if (auto *Call = dyn_cast<CallBase>(&I))
            Groups.push_back(Call->getAttributes().getFnAttrs());
    }
    erase_if(Groups, [](AttributeSet Group) { return !Group.hasAttributes(); });
    return Groups;
  }

  // Adds a definition, and then what it refers to that the reader lacks.
  void define(Definition New) {
    forEachReference(New.Text, [&](char Sigil, StringRef Rest) {
      if (Sigil == '@') {
        const GlobalValue *G = M.getNamedValue(spelledName(Rest));
        // The number of an unnamed symbol shifts as the module changes.
        IsFaithful &= !isDigit(Rest[0]);
        if (G && Reader.headerChanged(*G))
          add(*G);
      } else if (Sigil == '%' && !isDigit(Rest[0])) {
        StructType *T = StructType::getTypeByName(M.getContext(), spelledName(Rest));
        if (T && Reader.Types.insert(T).second)
          define({"%" + Rest.str(), printed([&](raw_ostream &Out) { T->print(Out); }), {}});
      }
    });
    Definitions.push_back(std::move(New));
  }

  void defineSymbol(const GlobalValue &G) {
    std::string Reference = printed([&](raw_ostream &Out) { G.printAsOperand(Out, false, Slots); });
    Reader.Symbols.insert(Reference);
    define({Reference, printed([&](raw_ostream &Out) { G.Value::print(Out, Slots); }), groupsOf(G)});
    if (const Comdat *C = G.getComdat())
      define({"$" + C->getName().str(), printed([&](raw_ostream &Out) { C->print(Out); }), {}});
  }

  // Gives the text with lasting numbers. Groups that are new go to Out.
  std::string renumbered(const Definition &D, const DenseMap<unsigned, unsigned> &Lasting, std::string &Out) {
    std::string Text;
    const char *Done = D.Text.data();
    auto NextGroup = D.Groups.begin();
    forEachReference(D.Text, [&](char Sigil, StringRef Rest) {
      unsigned Number = 0;
      if (Sigil == '!' && !Rest.getAsInteger(10, Number) && Lasting.count(Number)) {
        Number = Lasting.lookup(Number);
      } else if (Sigil == '#' && NextGroup != D.Groups.end()) {
        auto [Group, IsNew] = Reader.Groups.try_emplace(*NextGroup++, Reader.Groups.size());
        Number = Group->second;
        if (IsNew)
          Out += "attributes #" + utostr(Number) + " = { " + Group->first.getAsString(true) + " }\n";
      } else {
        IsFaithful &= Sigil == '@' || Sigil == '%';
        return;
      }
      Text.append(Done, Rest.begin()) += utostr(Number);
      Done = Rest.end();
    });
    IsFaithful &= NextGroup == D.Groups.end();
    return Text + Done;
  }

public:
  // False once something was met that a delta cannot hold.
  bool IsFaithful = true;

  Delta(const Module &M, Told &Reader) : M(M), Reader(Reader), Slots(&M, false) {}

  void add(const GlobalValue &G) { Symbols.push_back(&G); }

  // The reader wants only these two of the named nodes.
  void addNamedNodes() {
    for (const char *Name : {"llvm.module.flags", "llvm.ident"})
      if (const NamedMDNode *Named = M.getNamedMetadata(Name))
        define({std::string("!") + Name, printed([&](raw_ostream &Out) { Named->print(Out, Slots); }), {}});
  }

  std::string text() {
    DenseMap<unsigned, unsigned> Lasting;
    // Metadata may name symbols, which may have more metadata.
    size_t Next = 0;
    do {
      for (; Next < Symbols.size(); ++Next)
        defineSymbol(*Symbols[Next]);
      ModuleSlotTracker::MachineMDNodeListType Nodes;
      Slots.collectMDNodes(Nodes, 0, UINT_MAX);
      sort(Nodes, less_first());
      for (auto Slot : Nodes) {
        unsigned Number = Reader.Nodes.try_emplace(Slot.second, Reader.Nodes.size()).first->second;
        if (Lasting.try_emplace(Slot.first, Number).second)
          define({"!" + utostr(Number), printed([&](raw_ostream &Out) { Slot.second->print(Out, Slots, &M); }), {}});
      }
    } while (Next < Symbols.size());
    std::string Out;
    for (const Definition &D : Definitions) {
      std::string Text = renumbered(D, Lasting, Out);
      if (Told::update(Reader.Texts, D.Reference, xxh3_64bits(Text)))
        Out += Text + "\n";
    }
    return Out;
  }
};

class Watcher {
  const Module *M = nullptr;
  Told Reader;
  // For each pass that is running, the functions that it was given; none if that is the module.
  std::vector<std::vector<std::string>> Running;
  // Has no pass ended since the last one started?
  bool InLeaf = false;
  // Set for a module whose references shift as it changes, and for one with debug information, which is all connected.
  bool PrintsModule = false;

  template <typename T> static const T *unit(const Any &IR) {
    auto *Held = any_cast<const T *>(&IR);
    return Held ? *Held : nullptr;
  }

  static std::vector<const Function *> functionsOf(const Any &IR) {
    if (auto *F = unit<Function>(IR))
      return {F};
    if (auto *L = unit<Loop>(IR))
      return {L->getHeader()->getParent()};
    std::vector<const Function *> Functions;
    if (auto *Cycle = unit<LazyCallGraph::SCC>(IR))
      for (const LazyCallGraph::Node &Node : *Cycle)
        Functions.push_back(&Node.getFunction());
    return Functions;
  }

  bool hasUnnamedSymbol() const {
    return any_of(M->global_values(), [](const GlobalValue &G) { return !G.hasName(); });
  }

  void start() {
    TypeFinder Structs;
    Structs.run(*M, /*onlyNamed=*/false);
    PrintsModule = M->getNamedMetadata("llvm.dbg.cu") ||
                   any_of(Structs, [](StructType *T) { return !T->isLiteral() && !T->hasName(); });
    Module Empty(M->getModuleIdentifier(), M->getContext());
    Empty.setDataLayout(M->getDataLayout());
    Empty.setTargetTriple(M->getTargetTriple());
    reportModule("At Start", true, printed([&](raw_ostream &Out) { Empty.print(Out, nullptr); }));
  }

  void reportModule(const Twine &When, bool InFull, std::string Text = "") {
    std::vector<const GlobalValue *> Changed;
    for (const GlobalValue &G : M->global_values())
      if (Reader.changed(G) || InFull)
        Changed.push_back(&G);
    for (auto Next = Reader.Symbols.begin(); Next != Reader.Symbols.end();) {
      StringRef Reference = Next++->getKey();
      std::string Name = spelledName(Reference.drop_front());
      if (!M->getNamedValue(Name)) {
        Text += "; gone " + Reference.str() + "\n";
        Reader.Headers.erase(Name), Reader.Texts.erase(Reference), Reader.Symbols.erase(Reference);
      }
    }
    PrintsModule |= hasUnnamedSymbol();
    report(When, Changed, Text, true);
  }

  // A pass on the call graph that replaces a function rewrites its callers too.
  void reportFunctions(const Twine &When, ArrayRef<std::string> Names, bool InFull, bool WithCallers) {
    SetVector<const GlobalValue *> Changed, Callers;
    for (const std::string &Name : Names) {
      const Function *F = M->getFunction(Name);
      if (!F)
        return reportModule(When, false);
      if (Reader.changed(*F) || InFull)
        Changed.insert(F);
      if (WithCallers)
        for (const User *U : F->users())
          if (auto *Call = dyn_cast<Instruction>(U))
            Callers.insert(Call->getFunction());
    }
    for (const GlobalValue *Caller : Callers)
      if (Reader.changed(*Caller))
        Changed.insert(Caller);
    report(When, Changed.getArrayRef(), "", false);
  }

  void report(const Twine &When, ArrayRef<const GlobalValue *> Changed, std::string Text, bool IsOfModule) {
    if (Changed.empty() && Text.empty())
      return;
    if (!PrintsModule) {
      Delta D(*M, Reader);
      if (IsOfModule)
        D.addNamedNodes();
      for (const GlobalValue *G : Changed)
        D.add(*G);
      Text += D.text();
      if (D.IsFaithful) {
        errs() << (Text.empty() ? "" : "*** IR Delta " + When.str() + " ***\n" + Text);
        return;
      }
    }
    PrintsModule = true;
    errs() << printed([&](raw_ostream &Out) { Out << "*** IR Delta " << When << " ***\n" << *M; });
  }

public:
  void before(const Any &IR) {
    std::vector<const Function *> Functions = functionsOf(IR);
    if (!M && (M = Functions.empty() ? unit<Module>(IR) : Functions[0]->getParent()))
      start();
    Running.emplace_back();
    for (const Function *F : Functions)
      Running.back().push_back(F->getName().str());
    InLeaf = true;
  }

  void after(StringRef Pass, const PreservedAnalyses &Preserved, bool MayChangeCallers) {
    std::vector<std::string> Names = std::move(Running.back());
    Running.pop_back();
    // What a pass owns up to is compared as text. A pass that runs others has had their changes reported.
    bool InFull = std::exchange(InLeaf, false) && !Preserved.areAllPreserved();
    if (M && Names.empty())
      reportModule("After " + Pass, InFull);
    else if (M)
      reportFunctions("After " + Pass, Names, InFull, InFull && MayChangeCallers);
  }

  static bool isCallGraph(const Any &IR) { return unit<LazyCallGraph::SCC>(IR); }

  // The pipeline has ended, and its module lives on.
  ~Watcher() {
    if (M)
      reportModule("After ModulePassManager", true);
    // The back end has no such hooks, so LLVM prints its passes. Some of them share names with the optimizer's, which
    // is why they are asked for only now.
    const char *BackEnd = getenv("LLREFINE_BACK_END");
    if (cl::Option *PrintAfter = cl::getRegisteredOptions().lookup("print-after"))
      for (StringRef Pass : split(BackEnd ? BackEnd : "", ','))
        if (!Pass.empty())
          PrintAfter->addOccurrence(0, "print-after", Pass);
  }
};

void watch(PassBuilder &Builder) {
  PassInstrumentationCallbacks *Hooks = Builder.getPassInstrumentationCallbacks();
  if (!Hooks)
    return;
  auto W = std::make_shared<Watcher>();
  Hooks->registerBeforeNonSkippedPassCallback([W](StringRef, Any IR) { W->before(IR); });
  Hooks->registerAfterPassCallback(
      [W](StringRef Pass, Any IR, const PreservedAnalyses &Kept) { W->after(Pass, Kept, Watcher::isCallGraph(IR)); });
  Hooks->registerAfterPassInvalidatedCallback(
      [W](StringRef Pass, const PreservedAnalyses &Kept) { W->after(Pass, Kept, true); });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llrefine", LLVM_VERSION_STRING, watch};
}
