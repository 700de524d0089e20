#include "command/outputs.hpp"

#include <set>

#include "command/process.hpp"
#include "common/terminal.hpp"

namespace tessera::app {
namespace {

namespace fs = std::filesystem;

void checkWritable(const fs::path& file) {
  const fs::path folder = file.has_parent_path() ? file.parent_path() : ".";
  std::error_code ignored;
  if (fs::is_directory(file, ignored)) throw Error(printablePath(file) + ": it is a folder");
  if (!fs::is_directory(folder, ignored))
    throw Error(printablePath(file) + ": there is no folder " + printablePath(folder));
  if (!mayWriteIn(folder)) throw Error(printablePath(file) + ": no permission to write in " + printablePath(folder));
}

[[noreturn]] void refuseOverwriting(const fs::path& output) {
  throw UsageError(printablePath(output) + ": an output may not be a file that the command also reads or writes");
}

void checkDistinct(const fs::path& output, const fs::path& other) {
  if (other.empty()) return;
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(output), error);
  if (!error && resolved == fs::weakly_canonical(fs::absolute(other), error)) refuseOverwriting(output);
}

}  // namespace

fs::path frameFile(const Options& options, std::uint32_t frame) {
  std::string name = options.outputFile.filename().string();
  const std::size_t last = name.rfind('#');
  if (!options.frames || last == std::string::npos) return options.outputFile;
  const std::size_t first = name.find_last_not_of('#', last) + 1;  // npos + 1 is 0
  const std::size_t width = last + 1 - first;
  std::string number = std::to_string(frame);
  if (number.size() < width) number.insert(0, width - number.size(), '0');
  return fs::path(options.outputFile).replace_filename(name.replace(first, width, number));
}

Options guardingOutputs(Options options) {
  std::set<fs::path> existing;
  const auto include = [&](const fs::path& output) {
    std::error_code missing;
    if (fs::path resolved = fs::canonical(output, missing); !missing) existing.insert(std::move(resolved));
  };
  const FrameRange range = options.frames.value_or(FrameRange{});
  for (std::uint32_t frame = range.first; frame <= range.last; ++frame) include(frameFile(options, frame));
  include(options.statisticsFile);
  options.gltf.onFile = [existing = std::move(existing)](const fs::path& input) {
    std::error_code missing;
    if (existing.contains(fs::canonical(input, missing))) refuseOverwriting(input);
  };
  return options;
}

void checkOutputs(const Options& options) {
  const fs::path picture = frameFile(options, options.frames.value_or(FrameRange{}).first);
  for (const fs::path& output : {picture, options.statisticsFile}) {
    if (output.empty()) continue;
    checkWritable(output);
    checkDistinct(output, options.sceneFile);
    checkDistinct(output, options.environmentFile);
    for (const MaterialOverride& material : options.materials) checkDistinct(output, material.shaderFile);
  }
  if (!picture.empty()) checkDistinct(picture, options.statisticsFile);
}

}  // namespace tessera::app
