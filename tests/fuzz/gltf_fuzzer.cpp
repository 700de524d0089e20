// Any bytes must load and pose, or be refused in one plain line.
#include <algorithm>
#include <array>
#include <random>
#include <tessera/gltf.hpp>

#include "fuzz/fuzzing.hpp"

namespace {

using tessera::test::requirePlainLine;

void loadAndPose(const std::filesystem::path& file) {
  tessera::Model model(file, {.onMessage = [](tessera::Severity, std::string_view text) { requirePlainLine(text); },
                              .maxDecodedBytes = 16 << 20});
  model.pose(1.5);
  for (std::size_t clip = 0; clip < std::min<std::size_t>(model.animations().size(), 4); ++clip) {
    model.selectAnimation(clip);
    model.pose(model.animations()[clip].seconds / 2);
  }
  static_cast<void>(tessera::frameScene(model.scene(), 1.0F));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    loadAndPose(tessera::test::saved("input.gltf", data, size));
  } catch (const tessera::Error& error) {
    requirePlainLine(error.what());
  }
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

// Most changes to bytes only break the JSON. So half the time, put another value in the place of a number.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t maxSize,
                                               unsigned seed) {
  static constexpr std::array values{"0",    "1",    "2",     "3",        "4",          "5",    "6",     "12",
                                     "-1",   "0.5",  "5120",  "5121",     "5123",       "5125", "5126",  "65535",
                                     "3e38", "null", "1e-44", "16777216", "4294967296", "[]",   "1e300", "{}"};
  std::mt19937 random(seed);
  std::string text(data, data + size);
  if (!text.starts_with('{') || random() % 2 == 0) return LLVMFuzzerMutate(data, size, maxSize);

  constexpr std::string_view digits = "-.0123456789";
  std::vector<std::size_t> starts;
  for (std::size_t i = 1; i < size; ++i) {
    const bool opensValue = text[i - 1] == ':' || text[i - 1] == '[' || text[i - 1] == ',';
    if (opensValue && digits.find(text[i]) != std::string_view::npos) starts.push_back(i);
  }
  if (starts.empty()) return LLVMFuzzerMutate(data, size, maxSize);
  const std::size_t start = starts[random() % starts.size()];
  text.replace(start, text.find_first_not_of(digits, start) - start, values[random() % values.size()]);
  return text.copy(reinterpret_cast<char*>(data), maxSize);
}
