// What the Direct3D runtime has to say. Its log is one for the process, so one listener hears it: the newest.
#pragma once

#include <memory>
#include <string_view>
#include <tessera/error.hpp>

namespace tessera::gpu {

/// Listens for as long as the result lives. An empty callback changes nothing.
[[nodiscard]] std::shared_ptr<const MessageCallback> listenToRuntime(const MessageCallback& callback);

/// Any thread may call it.
void reportFromRuntime(Severity severity, std::string_view text);

}  // namespace tessera::gpu
