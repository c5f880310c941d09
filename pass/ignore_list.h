// The sanitizers' ignore lists, as users really type them.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/SpecialCaseList.h>

namespace reqsan::pass {

/// Each mistake is a compile error. Null if the file is of no use at all.
std::unique_ptr<llvm::SpecialCaseList> read_ignore_list(const std::string &path,
                                                        llvm::LLVMContext &context);

bool is_listed(const llvm::Function &function, const llvm::SpecialCaseList &list);

} // namespace reqsan::pass
