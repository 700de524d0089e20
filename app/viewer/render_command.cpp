#include "viewer/render_command.hpp"

#include <fmt/format.h>

#include <glm/trigonometric.hpp>

#include "common/option_words.hpp"
#include "common/terminal.hpp"

namespace tessera::viewer {
namespace {

std::string quoted(std::string_view word) {
  constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-=.,/:";
  if (word.find_first_not_of(harmless) == std::string_view::npos) return std::string(word);
#ifdef _WIN32
  // Backslashes before a quote are doubled, or the last would escape it. So is the quote: cmd knows no other escape.
  std::string result = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') result.append(backslashes, '\\') += '"';
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    result += letter;
  }
  return result.append(backslashes, '\\') + '"';
#else
  std::string result = "'";
  for (const char& letter : word) result += letter == '\'' ? R"('\'')" : std::string_view(&letter, 1);
  return result + '\'';
#endif
}

std::string absoluteText(const std::filesystem::path& path) {
  return std::filesystem::absolute(path).string();
}

/// The shortest number of degrees that the command line reads as exactly this angle.
template <class Real>
std::string degreesText(Real radians) {
  for (int digits = 3;; ++digits) {
    std::string text = fmt::format("{:.{}g}", glm::degrees(static_cast<double>(radians)), digits);
    const Real read = app::parseNumber<Real>(text, -1e9, 1e9, "an angle");
    if (glm::radians(read) == radians || digits == std::numeric_limits<Real>::max_digits10) return text;
  }
}

class CommandLine {
 public:
  void add(std::string_view word) { text += ' ' + quoted(word); }

  void add(std::string_view option, std::string_view value) {
    if (value.empty()) return;
    // By itself, such a value would be read as another option.
    text += fmt::format(" {}{}{}", option, value.starts_with('-') ? '=' : ' ', quoted(value));
  }

  template <class Number>
  void addUnlessZero(std::string_view option, Number value) {
    if (value != 0) add(option, fmt::to_string(value));
  }

  template <class Value>
  void addChoice(std::string_view option, Value value, const app::Choices<Value>& choices) {
    if (value != choices.front().second) add(option, app::wordFor(value, choices));
  }

  std::string text = "tessera render";
};

void addScene(CommandLine& line, const app::Options& options) {
  if (!options.sceneFile.empty()) line.add(absoluteText(options.sceneFile));
  line.add("--scene", options.gltf.scene);
  if (!options.gltf.assetRoot.empty()) line.add("--asset-root", absoluteText(options.gltf.assetRoot));
  for (const app::MaterialOverride& material : options.materials) {
    line.add("--material", material.name + '=' + absoluteText(material.shaderFile));
  }
  line.add("--animation", options.animation);
  line.addUnlessZero("--time", options.seconds);
  line.addUnlessZero("--add-lights", options.addedLights);
  line.addUnlessZero("--light-cutoff", options.settings.lightCutoffLux);
}

void addCamera(CommandLine& line, const app::CameraOptions& camera) {
  const auto pointText = [](const glm::dvec3& point) { return fmt::format("{},{},{}", point.x, point.y, point.z); };
  line.add("--camera", camera.name);
  if (camera.eye) line.add("--eye", pointText(*camera.eye));
  if (camera.target) line.add("--target", pointText(*camera.target));
  if (camera.yFovRadians) line.add("--fov", degreesText(*camera.yFovRadians));
  if (camera.orbitRadiansPerSecond != 0.0) line.add("--orbit", degreesText(camera.orbitRadiansPerSecond));
}

void addPicture(CommandLine& line, const app::Options& options) {
  const RenderSettings& settings = options.settings;
  line.add("--size", fmt::format("{}x{}", settings.width, settings.height));
  if (settings.msaa != RenderSettings().msaa) line.add("--msaa", std::to_string(settings.msaa));
  if (settings.environment == Environment::image) {
    line.add("--environment", absoluteText(options.environmentFile));
  } else {
    line.addChoice("--environment", settings.environment, app::environmentWords);
  }
  line.addChoice("--background", settings.background, app::backgroundWords);
  line.addChoice("--shadows", settings.shadows, app::switchWords);
  line.addChoice("--show", settings.show, app::showWords);
  if (settings.exposureEv100) line.add("--exposure", fmt::to_string(*settings.exposureEv100));
  line.addChoice("--watchdog", settings.watchdog, app::switchWords);
  line.addChoice("--tonemap", settings.toneMap, app::toneMapWords);
  line.addChoice("--lighting", settings.lighting, app::lightingWords);
  line.addChoice("--occlusion", settings.occlusion, app::occlusionWords);
  line.add("--adapter", options.device.adapter);
}

}  // namespace

std::string renderCommand(const app::Options& options) {
  CommandLine line;
  addScene(line, options);
  addCamera(line, options.camera);
  addPicture(line, options);
  line.add("-o", "view.png");
  return line.text;
}

}  // namespace tessera::viewer
