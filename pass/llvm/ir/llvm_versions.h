// This header hides what differs between the versions of LLVM. Only plugin.cpp and
// accesses/hoisting.cpp have a difference of their own, each in a header that is too heavy to
// include here.
#pragma once

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>

namespace reqsan::pass {

/// Returns the pointer that a lifetime marker is about. Up to LLVM 21 it follows a size, and may be
/// any pointer. Since then it is an alloca, or poison.
inline llvm::Value *marked_pointer(const llvm::Instruction &marker) {
  const auto &call = llvm::cast<llvm::CallBase>(marker);
  return call.getArgOperand(call.arg_size() - 1);
}

/// Makes a lifetime marker be about all of `alloca`, which is static.
inline void point_marker_at(llvm::CallBase &marker, llvm::AllocaInst &alloca) {
  marker.setArgOperand(marker.arg_size() - 1, &alloca);
#if LLVM_VERSION_MAJOR < 22
  if (const std::optional<llvm::TypeSize> size = alloca.getAllocationSize(alloca.getDataLayout()))
    marker.setArgOperand(0, llvm::ConstantInt::get(marker.getArgOperand(0)->getType(), *size));
#endif
}

/// `id` is lifetime_start or lifetime_end.
inline void insert_lifetime_marker(llvm::IRBuilderBase &builder, llvm::Intrinsic::ID id,
                                   llvm::Value *object, [[maybe_unused]] std::uint64_t size) {
#if LLVM_VERSION_MAJOR < 22
  builder.CreateIntrinsic(id, {object->getType()}, {builder.getInt64(size), object});
#else
  builder.CreateIntrinsic(id, {object->getType()}, {object});
#endif
}

/// Returns the mask of a masked load or store. Up to LLVM 21 an alignment stands before it.
inline llvm::Value *mask_of(const llvm::CallBase &access) {
  const bool is_load = access.getIntrinsicID() == llvm::Intrinsic::masked_load;
  return access.getArgOperand(access.arg_size() - (is_load ? 2 : 1));
}

inline llvm::SmallVector<llvm::DbgVariableRecord *> debug_records_of(llvm::Value &value) {
  llvm::SmallVector<llvm::DbgVariableRecord *> records;
#if LLVM_VERSION_MAJOR < 22
  llvm::SmallVector<llvm::DbgVariableIntrinsic *> intrinsics;
  llvm::findDbgUsers(intrinsics, &value, &records);
#else
  llvm::findDbgUsers(&value, records);
#endif
  return records;
}

/// Returns `nocapture`, or `captures(none)`. Every other promise about captures is of the same
/// kind.
inline llvm::Attribute no_capture(llvm::LLVMContext &context) {
#if LLVM_VERSION_MAJOR < 21
  return llvm::Attribute::get(context, llvm::Attribute::NoCapture);
#else
  return llvm::Attribute::getWithCaptureInfo(context, llvm::CaptureInfo::none());
#endif
}

/// Sees each use that captures a pointer. A capture of the address alone counts, since a datatype
/// can reach an object by its distance from another.
class CaptureVisitor : public llvm::CaptureTracker {
public:
  /// Returns whether the search is over.
  virtual bool visit(const llvm::Use &use) = 0;

#if LLVM_VERSION_MAJOR < 21
  bool captured(const llvm::Use *use) final { return visit(*use); }
#else
  // A call that only returns the pointer does not come here: the search follows its result.
  Action captured(const llvm::Use *use, llvm::UseCaptureInfo /*info*/) final {
    return visit(*use) ? Stop : Continue;
  }
#endif
};

} // namespace reqsan::pass
