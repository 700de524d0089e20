#include "gpu/runtime_log.hpp"

#include <mutex>
#include <vector>

namespace tessera::gpu {
namespace {
std::mutex listenerMutex;
std::vector<std::weak_ptr<const MessageCallback>> listeners;  // the newest first
}  // namespace

std::shared_ptr<const MessageCallback> listenToRuntime(const MessageCallback& callback) {
  if (!callback) return {};
  auto listener = std::make_shared<const MessageCallback>(callback);
  const std::scoped_lock lock(listenerMutex);
  std::erase_if(listeners, [](const auto& known) { return known.expired(); });
  listeners.insert(listeners.begin(), listener);
  return listener;
}

void reportFromRuntime(Severity severity, std::string_view text) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  if (text.empty()) return;
  const std::scoped_lock lock(listenerMutex);
  for (const auto& known : listeners) {
    if (const auto listener = known.lock()) return (*listener)(severity, text);
  }
}

}  // namespace tessera::gpu
