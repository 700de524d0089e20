// Each of Tessera's own readers of text gets the same bytes: as a shader, an option's value, a URI and a name.
#include <array>

#include "common/option_values.hpp"
#include "files/gltf/uri.hpp"
#include "files/text.hpp"
#include "fuzz/fuzzing.hpp"
#include "render/shading/custom_source.hpp"

namespace tessera::test {
namespace {

std::string withoutAdditions(std::string text) {
  for (const std::string_view added : {"[loop] ", "\n#define CUSTOM_SURFACE 1\n", "\n#define CUSTOM_RESPONSE 1\n"}) {
    for (std::size_t at = 0; (at = text.find(added, at)) != std::string::npos;) text.erase(at, added.size());
  }
  return text;
}

std::size_t lineCount(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
}

// Nothing of the user's text is lost, and its lines keep their numbers.
void readAsShader(std::string_view text) {
  const render::CustomSource source(text);
  const std::string ended = std::string(text) + '\n';
  require(withoutAdditions(source.text()) == withoutAdditions(ended));
  require(source.originalLine(1) == 1 && source.originalLine(lineCount(source.text())) == lineCount(ended));
}

template <class Number>
void readAsNumbers(std::string_view text, char separator, std::size_t count) {
  try {
    const std::vector<Number> numbers = app::parseNumbers<Number>(text, separator, count, 1, 16384, "numbers");
    require(numbers.size() == count);
    for (const Number number : numbers) require(number >= 1 && number <= 16384);
  } catch (const app::BadValue& expected) {
    requirePlainLine(expected.what());
  }
}

// No file outside the scene's folder is ever opened.
void readAsUri(std::string_view text) {
  static const std::string folder = std::filesystem::current_path().string();
  const auto onFile = [](const std::filesystem::path& file) { require(file.string().starts_with(folder)); };
  static const files::UriReader reader("scene.gltf", {.onFile = onFile});
  files::Budget budget(1 << 20);
  try {
    static_cast<void>(reader.read(text, budget));
  } catch (const Error& error) {
    requirePlainLine(error.what());
  }
}

}  // namespace
}  // namespace tessera::test

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  test::readAsShader(text);
  test::readAsNumbers<double>(text, ',', 3);
  test::readAsNumbers<std::uint32_t>(text, 'x', 2);
  test::readAsUri(text);
  for (const std::string& shown : {printable(text), files::quote(text)}) {
    test::requirePlainLine(shown);
  }
  return 0;
}
