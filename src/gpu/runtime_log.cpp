#include "gpu/runtime_log.hpp"

#include <mutex>

namespace tessera::gpu {
namespace {
std::mutex listenerMutex;
MessageCallback listener;
}  // namespace

void listenToRuntime(const MessageCallback& callback) {
  const std::scoped_lock lock(listenerMutex);
  listener = callback;
}

void reportFromRuntime(Severity severity, std::string_view text) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  const std::scoped_lock lock(listenerMutex);
  if (listener && !text.empty()) listener(severity, text);
}

}  // namespace tessera::gpu
