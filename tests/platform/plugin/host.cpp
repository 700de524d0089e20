// Knows nothing of Tessera.
#include <dlfcn.h>

#include <cstdio>

int main() {
  void* plugin = dlopen(PLUGIN, RTLD_NOW);
  if (plugin == nullptr) {
    std::puts(dlerror());
    return 1;
  }
  const int colour = reinterpret_cast<int (*)()>(dlsym(plugin, "renderThroughFiles"))();
  std::printf("The plugin rendered #%06x\n", colour);
  return colour == 0x00FF00 ? 0 : 1;
}
