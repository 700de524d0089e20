// The build's tool: compiles one shader into a C++ header, and lists the files that it read.
//   embed_shader HEADER FILE STAGE ENTRY PROJECT_DIR [NAME=VALUE...]
#include <fstream>
#include <iostream>

#include "gpu/shader_compiler.hpp"

namespace fs = std::filesystem;
using namespace tessera::gpu;

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const fs::path header = arguments.at(0);
  const fs::path project = arguments.at(4);
  // An empty list would make Ninja run this on every build.
  std::vector<std::string> read{arguments.at(1)};
  const auto findInclude = [&](const std::string& name, const std::string& includer) -> std::optional<ShaderSource> {
    for (const fs::path& folder : {fs::path(includer).parent_path(), project / "shaders", project / "src"}) {
      if (auto source = readShaderSource(folder / name)) {
        read.push_back(source->name);
        return source;
      }
    }
    return std::nullopt;
  };
  const std::vector<std::uint8_t> code = compileShader({readShaderSource(arguments.at(1)).value(),
                                                        arguments.at(2),
                                                        arguments.at(3),
                                                        {arguments.begin() + 5, arguments.end()},
                                                        findInclude});

  std::ofstream out(header);
  out.exceptions(std::ios::failbit);
  out << "#pragma once\nnamespace tessera::shaders {\nalignas(4) inline constexpr unsigned char "
      << header.stem().string() << "[] = {";
  for (const std::uint8_t byte : code) out << unsigned{byte} << ',';
  out << "};\n}\n" << std::flush;

  std::ofstream dependencies(header.string() + ".d");
  const auto writePath = [&](const std::string& path) {
    for (const char letter : path) dependencies << (letter == ' ' || letter == '#' ? "\\" : "") << letter;
  };
  writePath(header.generic_string());
  dependencies << ':';
  for (const std::string& path : read) {
    dependencies << ' ';
    writePath(path);
  }
  dependencies << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
