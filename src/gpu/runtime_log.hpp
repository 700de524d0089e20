// What the Direct3D runtime has to say. Its log is one for the process, and so is the listener.
#pragma once

#include <string_view>
#include <tessera/error.hpp>

namespace tessera::gpu {

/// Replaces the listener.
void listenToRuntime(const MessageCallback& callback);

/// Any thread may call it.
void reportFromRuntime(Severity severity, std::string_view text);

}  // namespace tessera::gpu
