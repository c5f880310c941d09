#include "core/passed_objects.h"

__thread reqsan::abi::PassedObjects __reqsan_passed_objects;
