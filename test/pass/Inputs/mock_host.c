// Loads the plugin as a compiler would. With MAJOR it poses as that LLVM, else as one before 16.
#include <dlfcn.h>
#include <stdio.h>

#ifdef MAJOR
void LLVMGetVersion(unsigned *major, unsigned *minor, unsigned *patch) {
  *major = MAJOR;
  *minor = *patch = 0;
}
#endif

struct PluginInfo {
  unsigned api_version;
  const void *rest[3];
};

int main(int argc, char **argv) {
  void *plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (plugin == NULL) return 1;
  struct PluginInfo (*get_info)(void) = dlsym(plugin, "llvmGetPassPluginInfo");
  printf("API version %u\n", get_info().api_version);
  return 0;
}
