// Custom material shaders: a small HLSL file that gives the surface, the response to one light, or both.
// Tessera supplies the vertex stage, the light loop and the pipelines. See docs/custom-materials.md.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <tessera/material.hpp>

namespace tessera {

/// Compiles the file, for Material::shader. Any thread may call it.
/// Throws Error with the user's file, the line and the compiler's message.
/// `onFile` hears of the file and of each that it includes, before that is read, on any thread. It may not exist.
std::shared_ptr<const MaterialShader> compileMaterialShader(
    const std::filesystem::path& file, const std::function<void(const std::filesystem::path&)>& onFile = {});

}  // namespace tessera
