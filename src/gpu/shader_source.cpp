#include <fstream>
#include <iterator>
#include <tessera/error.hpp>

#include "gpu/shader_compiler.hpp"
#include "gpu/utf8.hpp"

namespace tessera::gpu {

std::optional<ShaderSource> readShaderSource(const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  if (std::filesystem::file_size(file, ignored) > 16U << 20U) {
    throw Error(toUtf8(file) + ": a shader's source may be at most 16 MiB long", ErrorKind::limit);
  }
  ShaderSource source{toGenericUtf8(file.lexically_normal()), {std::istreambuf_iterator<char>(stream), {}}};
  if (source.text.starts_with("\xEF\xBB\xBF")) source.text.erase(0, 3);
  return source;
}

}  // namespace tessera::gpu
