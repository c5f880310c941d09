// The variables that bring ReqSan to another process. Tests replace or clear the environment, and
// so these are put back where a program is started.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace reqsan {

/// Remembers them as the process starts. There are none unless the runtime was preloaded by
/// 'reqsan run' or 'reqsan check'.
void note_inheritance();
bool has_inheritance();

/// Each as NAME=value. A list has ReqSan's item, and then what this process has in it.
std::vector<std::string> inherited_settings();

// The child of a vfork may call these, since they allocate nothing. `environment` may be null.

/// Whether with_inheritance would change anything.
bool lacks_inheritance(char *const *environment);

/// How many words of room with_inheritance needs.
std::size_t room_for_inheritance(char *const *environment);

/// The environment with the variables that it lacks, and with ReqSan's items in its lists. It stays
/// as it is if it has an empty REQSAN_CHECK.
char *const *with_inheritance(char *const *environment, std::span<char *> room);

} // namespace reqsan
