#include "render/shading/material_shader.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <sstream>
#include <tessera/error.hpp>

#include "gpu/shader_compiler.hpp"
#include "gpu/utf8.hpp"
#include "render/shading/custom_source.hpp"
#include "render/shading/shading_layout.h"
#include "render/shading/surface_program.hpp"
#include "scene/parallel.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using gpu::ShaderSource;

// Sets Tessera's own sources apart from a user's.
constexpr std::string_view ownFolder = "(tessera)";

std::optional<ShaderSource> ownSource(const fs::path& path) {
  static const std::map<std::string_view, std::string_view> sources{
#include "shaders/sources.inc"
  };
  const std::string name = path.lexically_normal().generic_string();
  const auto found = sources.find(path.lexically_relative(ownFolder).lexically_normal().generic_string());
  if (found == sources.end()) return std::nullopt;
  return ShaderSource{name, std::string(found->second)};
}

[[noreturn]] void fail(std::string message, ErrorKind kind = ErrorKind::input) {
  std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' ' || letter == 0x7F; }, '?');
  throw Error(message, kind);
}

using FileCallback = std::function<void(const fs::path&)>;

class Compiler {
 public:
  Compiler(const fs::path& file, FileCallback onFile) : onFile_(std::move(onFile)) {
    const std::optional<ShaderSource> source = userSource(file);
    if (!source) fail(gpu::toUtf8(file) + ": cannot read the file");
    main_ = *source;
  }

  std::vector<std::uint8_t> compile(const char* file, bool transparent, ShadowCode shadows) {
    try {
      return gpu::compileShader(
          {ownSource(fs::path(ownFolder) / "src/render" / file).value_or(ShaderSource{}),
           "ps",
           "main",
           {"TIER=" + std::to_string(hlsl::generalTier), "CUSTOM=1", "TESSERA_AMBIENT=1",
            transparent ? "TRANSPARENT=1" : "TRANSPARENT=0",
            "TESSERA_SHADOW_CODE=" + std::to_string(static_cast<int>(shadows))},
           [this](const std::string& name, const std::string& includer) { return find(name, includer); },
           shadows != ShadowCode::none});
    } catch (const Error& error) {
      fail(error.kind() == ErrorKind::input ? firstError(error.what()) : error.what(), error.kind());
    }
  }

  void stopReporting() { onFile_ = nullptr; }

 private:
  std::optional<ShaderSource> userSource(const fs::path& file) {
    // A file that is saved or removed later keeps the text that was read first.
    if (const auto known = read_.find(file); known != read_.end()) return known->second;
    if (onFile_) onFile_(file);
    std::optional<ShaderSource> source = gpu::readShaderSource(file);
    if (!source) return std::nullopt;
    if (source->text.find('\0') != std::string::npos) fail(source->name + ": the file is not UTF-8 text");
    source->text = userSources_.try_emplace(source->name, source->text).first->second.text();
    return read_[file] = *source;
  }

  std::optional<ShaderSource> find(const std::string& name, const std::string& includer) {
    const fs::path beside = gpu::fromUtf8(includer).parent_path() / gpu::fromUtf8(name);
    if (!includer.starts_with(ownFolder)) return userSource(beside);
    if (name == "the_users_file") return main_;
    for (const fs::path& path : {beside, fs::path(ownFolder) / "shaders" / name, fs::path(ownFolder) / "src" / name}) {
      if (auto source = ownSource(path)) return source;
    }
    return std::nullopt;
  }

  // From lines of the form "file:line:column: code: message".
  [[nodiscard]] std::string firstError(const std::string& log) const {
    std::istringstream lines(log);
    std::string line;
    while (std::getline(lines, line) && line.find(": warning: ") != std::string::npos) continue;
    const std::size_t afterPlace = line.find(": ", line.starts_with(main_.name) ? main_.name.size() : 0);
    const std::size_t afterCode = afterPlace == std::string::npos ? afterPlace : line.find(": ", afterPlace + 2);
    std::string message = afterCode == std::string::npos ? line : line.substr(afterCode + 2);
    constexpr std::string_view preamble = "Error directive: ";
    if (message.starts_with(preamble)) message.erase(0, message.find_first_not_of(' ', preamble.size()));
    for (const auto& [name, source] : userSources_) {
      std::size_t number = 0;
      if (line.starts_with(name + ':')) std::from_chars(&line[name.size() + 1], line.data() + line.size(), number);
      if (number != 0)
        return (name + ':').append(std::to_string(source.originalLine(number))).append(": ").append(message);
    }
    return main_.name + ": " + message;
  }

  FileCallback onFile_;
  std::map<std::string, render::CustomSource> userSources_;
  std::map<fs::path, ShaderSource> read_;
  ShaderSource main_;
};

}  // namespace

std::shared_ptr<const MaterialShader> compileMaterialShader(const fs::path& file, const FileCallback& onFile) {
  Compiler compiler(file, onFile);
  // The quickest goes first: it finds most errors, and reads all of the user's files.
  auto shader = std::make_shared<MaterialShader>();
  shader->alphaTest = compiler.compile("shading/alpha_test.hlsl", false, ShadowCode::none);
  compiler.stopReporting();
  shader->compileShading = [compiler](const char* program, bool transparent, ShadowCode shadows) {
    return Compiler(compiler).compile(program, transparent, shadows);
  };
  // The two that most frames want.
  parallelFor(2, [&](std::size_t job) {
    std::ignore = shader->shading(render::litProgram.file, false, job == 0 ? ShadowCode::reads : ShadowCode::none);
  });
  return shader;
}

std::span<const std::uint8_t> MaterialShader::shading(const char* file, bool transparent, ShadowCode shadows) const {
  std::unique_lock found(finding);
  Variant& variant = variants[{file, transparent, shadows}];
  found.unlock();
  const std::scoped_lock lock(variant.compiling);
  if (variant.code.empty()) variant.code = compileShading(file, transparent, shadows);
  return variant.code;
}

}  // namespace tessera
