#include "app/workspace.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <sstream>
#include <system_error>

namespace tessera::test {

Workspace::Workspace() {
  std::string pattern = std::filesystem::temp_directory_path() / "tessera-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  root_ = pattern;
  std::filesystem::create_directory(root_ / "files");
}

Workspace::~Workspace() {
  std::filesystem::remove_all(root_);
}

pid_t Workspace::start(const std::string& arguments, const std::string& program) const {
  std::array<std::string, 3> words = {
      "sh", "-c", "cd '" + path("").string() + "' && exec '" + program + "' " + arguments + " >../output 2>../errors"};
  const std::array<char*, 4> argv = {words[0].data(), words[1].data(), words[2].data(), nullptr};
  // Tests that run as a background job would hand down an ignored SIGINT.
  const auto handler = std::signal(SIGINT, SIG_DFL);
  pid_t process = 0;
  const int error = posix_spawnp(&process, "sh", nullptr, nullptr, argv.data(), environ);
  std::signal(SIGINT, handler);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return process;
}

Outcome Workspace::wait(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../output"), read("../errors")};
}

std::string Workspace::read(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream(path(name), std::ios::binary).rdbuf();
  return bytes.str();
}

std::set<std::string> Workspace::files() const {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path(""))) names.insert(entry.path().filename());
  return names;
}

void Workspace::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
}

void Workspace::writeCube(const std::string& name, double halfWidth, const std::string& moreNodes,
                          const std::string& moreFields) const {
  struct Data {
    std::array<float, 24> corners{};
    std::array<std::uint8_t, 36> indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                            2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    std::array<float, 2> times = {0.0F, 1.0F};
    std::array<float, 6> translations{};
  } data;
  const auto half = static_cast<float>(halfWidth);
  for (std::size_t i = 0; i < data.corners.size(); ++i) data.corners[i] = ((i / 3 >> i % 3) & 1U) != 0 ? half : -half;
  data.translations[3] = half;
  write(name + ".bin", {reinterpret_cast<const char*>(&data), sizeof data});

  std::string roots = "0";
  int nodes = 1;
  for (std::size_t at = 0; (at = moreNodes.find(",{", at)) != std::string::npos; ++at) {
    roots += "," + std::to_string(nodes++);
  }
  write(name, R"({"asset": {"version": "2.0"}, "scenes": [{"name": "main", "nodes": [)" + roots + R"(]}],
    "buffers": [{"byteLength": 164, "uri": ")" +
                  name + R"(.bin"}],
    "bufferViews": [{"buffer": 0, "byteLength": 164}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 8},
                  {"bufferView": 0, "byteOffset": 96, "componentType": 5121, "type": "SCALAR", "count": 36},
                  {"bufferView": 0, "byteOffset": 132, "componentType": 5126, "type": "SCALAR", "count": 2},
                  {"bufferView": 0, "byteOffset": 140, "componentType": 5126, "type": "VEC3", "count": 2}],
    "materials": [{"name": "clay", "pbrMetallicRoughness": {"baseColorFactor": [0.6, 0.6, 0.6, 1], "metallicFactor": 0}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "animations": [{"name": "slide", "samplers": [{"input": 2, "output": 3}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
    "nodes": [{"mesh": 0})" +
                  moreNodes + "]" + moreFields + "}");
}

}  // namespace tessera::test
