// Amends the shader model 5 bytecode that vkd3d's compiler writes.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tessera::gpu {

/// `strict` is ShaderRequest's.
std::vector<std::uint8_t> mendedBytecode(std::string_view container, bool strict);

}  // namespace tessera::gpu
