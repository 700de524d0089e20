#include <fstream>
#include <iterator>

#include "gpu/shader_compiler.hpp"

namespace tessera::gpu {

std::optional<ShaderSource> readShaderSource(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  const std::u8string name = file.lexically_normal().generic_u8string();
  ShaderSource source{{name.begin(), name.end()}, {std::istreambuf_iterator<char>(stream), {}}};
  if (source.text.starts_with("\xEF\xBB\xBF")) source.text.erase(0, 3);
  return source;
}

}  // namespace tessera::gpu
