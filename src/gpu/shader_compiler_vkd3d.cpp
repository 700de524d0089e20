// vkd3d's HLSL compiler, for shader model 5.1.
#include <vkd3d_shader.h>

#include <charconv>
#include <deque>
#include <exception>
#include <sstream>
#include <tessera/error.hpp>
#include <utility>

#include "gpu/bytecode_vkd3d.hpp"
#include "gpu/shader_compiler.hpp"

namespace tessera::gpu {
namespace {

constexpr std::string_view marker = "tesseraLine_";

struct Includes {
  const ShaderRequest& request;
  bool marked;  // whether each line of code opens with the marker, its file's index and its number
  std::deque<ShaderSource> open;
  std::vector<std::string> asWritten;
  std::exception_ptr failure;  // kept until vkd3d's C code has returned

  vkd3d_shader_code add(ShaderSource source, const std::string& written) {
    if (marked) {
      std::istringstream lines(std::exchange(source.text, {}));
      bool continued = false;
      int number = 1;
      for (std::string line; std::getline(lines, line); ++number) {
        const std::size_t first = line.find_first_not_of(" \t\r");
        if (!continued && first != std::string::npos && line[first] != '#') {
          source.text.append(marker).append(std::to_string(open.size()) + '_' + std::to_string(number) + ' ');
        }
        continued = line.ends_with('\\') || line.ends_with("\\\r");
        source.text += line + '\n';
      }
    }
    asWritten.push_back(written);
    const std::string& text = open.emplace_back(std::move(source)).text;
    return {text.data(), text.size()};
  }
};

int openInclude(const char* name, bool /*local*/, const char* includerText, void* context, vkd3d_shader_code* out) try {
  auto& includes = *static_cast<Includes*>(context);
  const ShaderRequest& request = includes.request;
  const std::string* includer = &request.source.name;
  for (const ShaderSource& source : includes.open) {
    if (source.text.data() == includerText) includer = &source.name;
  }
  // vkd3d would follow a file that includes itself until the memory is full.
  if (!request.findInclude || includes.open.size() > 1000) return VKD3D_ERROR;
  std::optional<ShaderSource> found = request.findInclude(name, *includer);
  if (!found) return VKD3D_ERROR;
  *out = includes.add(std::move(*found), name);
  return VKD3D_OK;
} catch (...) {
  static_cast<Includes*>(context)->failure = std::current_exception();
  return VKD3D_ERROR;
}

struct Result {
  bool succeeded = false;
  std::string code;
  std::string log;
};

// `stage` is vkd3d_shader_compile or vkd3d_shader_preprocess.
Result run(decltype(vkd3d_shader_compile) stage, Includes& includes) {
  const ShaderRequest& request = includes.request;
  std::vector<std::string> defines = request.defines;
  std::vector<vkd3d_shader_macro> macros;
  for (std::string& define : defines) {
    const std::size_t equals = define.find('=');
    define.at(equals) = '\0';
    macros.push_back({define.c_str(), define.c_str() + equals + 1});
  }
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
                                       .source = includes.add(request.source, request.source.name),
                                       .source_type = VKD3D_SHADER_SOURCE_HLSL,
                                       .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
                                       .options = &version,
                                       .option_count = 1,
                                       .log_level = VKD3D_SHADER_LOG_ERROR,
                                       .source_name = request.source.name.c_str()};
  vkd3d_shader_code code{};
  char* log = nullptr;
  const int status = stage(&info, &code, &log);
  Result result{status >= 0, {static_cast<const char*>(code.code), code.size}, log != nullptr ? log : ""};
  vkd3d_shader_free_messages(log);
  vkd3d_shader_free_shader_code(&code);
  if (includes.failure) std::rethrow_exception(includes.failure);
  return result;
}

std::size_t takeNumber(std::string_view& text) {
  std::size_t number = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
  return number;
}

// "file:line" by the last marker of a preprocessed line. A shader's own names may start like one.
std::optional<std::string> markedPlace(const Includes& includes, std::string_view line) {
  for (std::size_t found = 0; (found = line.rfind(marker)) != std::string::npos; line = line.substr(0, found)) {
    std::string_view rest = line.substr(found + marker.size());
    const std::size_t file = takeNumber(rest);
    if (file >= includes.open.size() || !rest.starts_with('_')) continue;
    rest.remove_prefix(1);
    return includes.open[file].name + ':' + std::to_string(takeNumber(rest));
  }
  return std::nullopt;
}

// Some intrinsics, such as smoothstep, are HLSL text inside vkd3d, and each use adds its lines to the count. With
// the lines this far apart, that drift divides away.
constexpr std::size_t lineSpacing = 4096;

// The messages for the preprocessor's output with its lines spread out; `log` if the preprocessor is what failed.
std::string spreadLog(const ShaderRequest& request, const std::string& log) {
  Includes includes{request, false};
  const Result preprocessed = run(vkd3d_shader_preprocess, includes);
  if (!preprocessed.succeeded) return log;
  ShaderRequest spread{{request.source.name, {}}, request.stage, request.entry};
  for (const char letter : preprocessed.code) spread.source.text.append(letter == '\n' ? lineSpacing : 1, letter);
  Includes none{spread, false};
  return run(vkd3d_shader_compile, none).log;
}

// vkd3d counts the lines of the preprocessor's output, and ignores #line. So the sources are preprocessed once
// more with markers, which tell where each of those lines came from.
std::string withTruePlaces(const ShaderRequest& request, const std::string& log) {
  Includes includes{request, true};
  std::vector<std::string> places{request.source.name + ":1"};
  std::istringstream preprocessed(run(vkd3d_shader_preprocess, includes).code);
  for (std::string line; std::getline(preprocessed, line);) {
    places.push_back(markedPlace(includes, line).value_or(places.back()));
  }

  std::string corrected;
  std::istringstream messages(spreadLog(request, log));
  for (std::string line; std::getline(messages, line); corrected += line + '\n') {
    // The preprocessor's own messages have true lines, but name a file as the #include did.
    const bool fromPreprocessor = line.find(": E4") != std::string::npos;
    for (std::size_t file = includes.open.size(); file-- > 0;) {
      if (!line.starts_with(includes.asWritten[file] + ':')) continue;
      std::string_view rest = std::string_view(line).substr(includes.asWritten[file].size() + 1);
      const std::size_t number = takeNumber(rest);
      const std::string place = fromPreprocessor ? includes.open[file].name + ':' + std::to_string(number)
                                                 : places[std::min(number / lineSpacing + 1, places.size() - 1)];
      line = place + std::string(rest);
      break;
    }
  }
  return corrected;
}

}  // namespace

std::vector<std::uint8_t> compileShader(const ShaderRequest& request) {
  Includes includes{request, false};
  const Result result = run(vkd3d_shader_compile, includes);
  if (result.succeeded) return mendedBytecode(result.code, request.strict);
  throw Error(result.log.empty() ? request.source.name + ": the shader does not compile"
                                 : withTruePlaces(request, result.log));
}

}  // namespace tessera::gpu
