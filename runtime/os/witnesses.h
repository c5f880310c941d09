#pragma once
namespace reqsan::os {
inline void question_witnesses(const void * /*frame*/) {}
} // namespace reqsan::os
