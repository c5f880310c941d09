// The variables that bring ReqSan to another process. Tests replace or clear the environment, and
// so these are put back where a program is started.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace reqsan {

/// Remembers the variables as the process starts. There are none unless the runtime was preloaded
/// by 'reqsan run' or 'reqsan check'.
void note_inheritance();
bool has_inheritance();

/// Returns each variable as NAME=value. A list has ReqSan's item, and then this process's items.
std::vector<std::string> inherited_settings();

// The child of a vfork may call these, since they allocate nothing. `environment` may be null.

/// Returns whether with_inheritance() would change anything.
bool lacks_inheritance(char *const *environment);

/// Returns how many words of room with_inheritance() needs.
std::size_t room_for_inheritance(char *const *environment);

/// Returns the environment with the variables that it lacks, and with ReqSan's items in its lists.
/// An environment with an empty REQSAN_CHECK is returned unchanged.
char *const *with_inheritance(char *const *environment, std::span<char *> room);

} // namespace reqsan
