// A filter is inline code that skips the runtime's checks of dying objects where it can see that
// they would find nothing. Filters are added last, so that one serves for all objects that die
// together, whichever phase has taken them and whichever function they were inlined from.
#pragma once

#include <cstdint>

namespace llvm {
class CallInst;
class Module;
} // namespace llvm

namespace reqsan::pass {

/// The call tells of the death of an object of this size, or compares its guards.
void ask_for_filter(llvm::CallInst &call, std::uint64_t size);

/// Adds the filters that were asked for. Returns whether there were any.
bool insert_filters(llvm::Module &module);

} // namespace reqsan::pass
