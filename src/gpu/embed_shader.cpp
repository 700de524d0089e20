// The tool behind tessera_add_shader: compiles one shader into a C++ header, and lists the files that it read.
#include <fstream>
#include <iostream>
#include <span>
#include <tessera/error.hpp>

#include "gpu/shader_compiler.hpp"
#include "gpu/utf8.hpp"

namespace {

namespace fs = std::filesystem;
using namespace tessera;
using gpu::fromUtf8;

constexpr const char* usage =
    "usage: tessera_embed_shader HEADER NAMESPACE::NAME FILE vs|ps|cs ENTRY [-DNAME[=VALUE]] [-IFOLDER] [-Gis] [-WX]";

void write(const std::string& file, const std::string& text) {
  fs::create_directories(fs::absolute(fromUtf8(file)).parent_path());
  std::ofstream out(fromUtf8(file), std::ios::binary);
  if (!(out << text << std::flush)) throw Error("cannot write " + file);
}

std::string headerText(const std::string& symbol, std::span<const std::uint8_t> code) {
  const std::size_t split = symbol.rfind("::");
  std::string text = "#pragma once\nnamespace " + symbol.substr(0, split) +
                     " {\nalignas(4) inline constexpr unsigned char " + symbol.substr(split + 2) + "[] = {";
  for (const std::uint8_t byte : code) text += std::to_string(byte) + ',';
  return text + "};\n}\n";
}

// A rule in Make's syntax, which Ninja and CMake read.
std::string dependencyText(const std::string& header, const std::vector<std::string>& read) {
  const auto escaped = [](const std::string& path) {
    std::string text;
    for (const char letter : path) {
      if (letter == ' ' || letter == '#') text += '\\';
      if (letter == '$') text += '$';
      text += letter;
    }
    return text;
  };
  std::string rule = escaped(header) + ':';
  for (const std::string& path : read) rule += ' ' + escaped(path);
  return rule + '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() < 5 || arguments[1].find("::") == std::string::npos) throw Error(usage);
  const std::string& header = arguments[0];
  const std::optional<gpu::ShaderSource> source = gpu::readShaderSource(fromUtf8(arguments[2]));
  if (!source) throw Error("cannot read " + arguments[2]);

  gpu::ShaderRequest request{*source, arguments[3], arguments[4]};
  std::vector<fs::path> folders(1);  // The first is the includer's.
  for (const std::string& option : std::span(arguments).subspan(5)) {
    if (option.starts_with("-D")) {
      request.defines.push_back(option.substr(2) + (option.find('=') == std::string::npos ? "=1" : ""));
    } else if (option.starts_with("-I")) {
      folders.push_back(fromUtf8(option.substr(2)));
    } else if (option == "-Gis") {
      request.strict = true;
    } else if (option == "-WX") {
      request.warningsAreErrors = true;
    } else {
      throw Error(usage);
    }
  }

  std::vector<std::string> read{source->name};
  request.findInclude = [&](const std::string& name, const std::string& includer) -> std::optional<gpu::ShaderSource> {
    folders.front() = fromUtf8(includer).parent_path();
    for (const fs::path& folder : folders) {
      if (auto found = gpu::readShaderSource(folder / fromUtf8(name))) {
        read.push_back(found->name);
        return found;
      }
    }
    return std::nullopt;
  };
  write(header, headerText(arguments[1], gpu::compileShader(request)));
  write(header + ".d", dependencyText(header, read));
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
