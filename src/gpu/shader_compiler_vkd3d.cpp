// vkd3d's HLSL compiler, for shader model 5.1.
#include <vkd3d_shader.h>

#include <list>
#include <tessera/error.hpp>

#include "gpu/shader_compiler.hpp"

namespace tessera::gpu {
namespace {

struct Includes {
  const ShaderRequest& request;
  std::list<ShaderSource> open;
};

int openInclude(const char* name, bool /*local*/, const char* includerText, void* context, vkd3d_shader_code* out) {
  auto& [request, open] = *static_cast<Includes*>(context);
  const std::string* includer = &request.source.name;
  for (const ShaderSource& source : open) {
    if (source.text.data() == includerText) includer = &source.name;
  }
  std::optional<ShaderSource> found = request.findInclude ? request.findInclude(name, *includer) : std::nullopt;
  if (!found) return VKD3D_ERROR;
  const std::string& text = open.emplace_back(std::move(*found)).text;
  *out = {text.data(), text.size()};
  return VKD3D_OK;
}

}  // namespace

std::vector<std::uint8_t> compileShader(const ShaderRequest& request) {
  std::vector<std::string> defines = request.defines;
  std::vector<vkd3d_shader_macro> macros;
  for (std::string& define : defines) {
    const std::size_t equals = define.find('=');
    define.at(equals) = '\0';
    macros.push_back({define.c_str(), define.c_str() + equals + 1});
  }
  Includes includes{request, {}};
  const std::string profile = request.stage + "_5_1";
  const vkd3d_shader_preprocess_info preprocess{.type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
                                                .macros = macros.data(),
                                                .macro_count = static_cast<unsigned>(macros.size()),
                                                .pfn_open_include = openInclude,
                                                .pfn_close_include = [](const vkd3d_shader_code*, void*) {},
                                                .include_context = &includes};
  const vkd3d_shader_hlsl_source_info hlsl{.type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
                                           .next = &preprocess,
                                           .entry_point = request.entry.c_str(),
                                           .profile = profile.c_str()};
  const vkd3d_shader_compile_option version{VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_1};
  const vkd3d_shader_compile_info info{.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                       .next = &hlsl,
                                       .source = {request.source.text.data(), request.source.text.size()},
                                       .source_type = VKD3D_SHADER_SOURCE_HLSL,
                                       .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
                                       .options = &version,
                                       .option_count = 1,
                                       .log_level = VKD3D_SHADER_LOG_ERROR,
                                       .source_name = request.source.name.c_str()};
  vkd3d_shader_code code{};
  char* log = nullptr;
  const int result = vkd3d_shader_compile(&info, &code, &log);
  const std::string messages = log != nullptr ? log : request.source.name + ": the shader does not compile";
  vkd3d_shader_free_messages(log);
  if (result < 0) throw Error(messages);
  const auto* bytes = static_cast<const std::uint8_t*>(code.code);
  std::vector<std::uint8_t> bytecode(bytes, bytes + code.size);
  vkd3d_shader_free_shader_code(&code);
  return bytecode;
}

}  // namespace tessera::gpu
