// This analysis finds the objects of one function and the places where they die. The analysis
// changes no IR; the rewriters work from its result.
#pragma once

#include "pass/llvm/analysis/description.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/IR/DebugLoc.h>
#include <llvm/Support/Alignment.h>

#include <optional>
#include <vector>

namespace llvm {
class CallInst;
class Instruction;
class LandingPadInst;
} // namespace llvm

namespace reqsan::pass {

class PostingCode;

enum class Phase : std::uint8_t { Early, Late };

enum class Checks : std::uint8_t {
  None,
  /// The early phase has made the other checks, but could not see the setjmp of a caller that
  /// inlined it.
  LongJumpOnly,
  All,
};

struct StackObject {
  llvm::Value *address = nullptr; // an alloca or a byval argument
  std::uint64_t size = 0;         // 0 for a dynamic object
  std::uint64_t offset = 0;       // in the late phase, where it starts in a block with its guards
  Checks checks = Checks::All;
  Description description;
  bool has_markers = false; // it is dead until a lifetime.start, so its slot may be shared
  bool has_guards = false;  // Only the early phase adds guards.
  std::optional<std::uint64_t> offset_in_ledger; // if the object moves into the ledger's block
  llvm::DebugLoc scope_end;
};

/// A DyingObject is one death of one object.
struct DyingObject {
  const StackObject *object = nullptr;
  abi::Death death = abi::Death::Return;
  bool surely_live = false; // If false, some path comes here while the object is dead.
  llvm::DebugLoc location;
};

/// A DeathSite holds objects that die with nothing happening in between.
struct DeathSite {
  llvm::Instruction *before = nullptr;
  bool unwinding = false;
  llvm::SmallVector<DyingObject, 2> dying_objects;
};

/// A ThrowSite holds calls whose exceptions leave the function without a stop, with the same
/// objects live.
struct ThrowSite {
  llvm::SmallVector<llvm::CallInst *, 2> calls;
  llvm::SmallVector<DyingObject, 2> dying_objects; // the oldest first
};

/// At a DynamicRelease, the dynamic objects made since a stacksave die.
struct DynamicRelease {
  llvm::Instruction *before = nullptr;
  llvm::Instruction *save = nullptr; // If null, all dynamic objects of the function die.
  abi::Death death = abi::Death::Return;
};

/// From this many of the early phase's objects or passing calls on, a function leaves their work to
/// the runtime. Inline code would take LLVM many times as long to compile as the function itself.
inline constexpr std::size_t kTooManyForInlineCode = 32;

struct FrameAnalysis {
  llvm::Function *function = nullptr;
  Phase phase = Phase::Early;
  std::vector<StackObject> objects;         // the oldest first
  std::vector<StackObject> dynamic_objects; // variable-length arrays and alloca() blocks
  std::vector<DeathSite> deaths;
  std::vector<ThrowSite> throws;
  std::vector<DynamicRelease> releases;
  std::vector<llvm::LandingPadInst *> pads; // those that an exception must not skip
  std::vector<llvm::Instruction *> setjmps;
  llvm::DebugLoc end; // the function's closing brace
  /// The function is so long that the objects of fixed size go into a ledger (see abi::Ledger).
  /// Then no ThrowSite lists them.
  bool has_ledger = false;
  /// The ledger is sure to lie in a frame of the function's own. Then it has room for the objects
  /// themselves, and needs no landing pad, since the function's personality routine can find it.
  bool ledger_stays_in_frame = false;
  std::uint64_t ledger_size = 0; // with the objects that move there
  llvm::Align ledger_alignment;
};

using ObjectSelector = llvm::function_ref<Checks(const llvm::Value &object, bool is_dynamic)>;

/// With `posting_code`, the deaths of objects that cannot be pending are left out.
FrameAnalysis analyse_frame(llvm::Function &function, Phase phase, ObjectSelector select,
                            const PostingCode *posting_code = nullptr);

} // namespace reqsan::pass
