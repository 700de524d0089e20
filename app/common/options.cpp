#include "common/options.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <glm/trigonometric.hpp>

#include "common/option_words.hpp"
#include "common/terminal.hpp"

namespace tessera::app {
namespace {

using Text = const std::string&;

constexpr std::uint32_t maxAddedLights = 8'000'000;  // leaves the renderer room for a scene's own
constexpr std::uint32_t maxFrame = 9'999'999;
constexpr double maxCoordinate = 1e15;

/// Adds options to one command, under one heading of its help.
class OptionGroup {
 public:
  OptionGroup(CLI::App& command, std::string heading) : command_(&command), heading_(std::move(heading)) {}

  /// An option that takes a value. Where it is repeated the last counts, so that a script can append overrides.
  CLI::Option* value(Text name, Text form, Text help, const std::function<void(Text)>& parse) const {
    const auto parseAll = [name, parse](const CLI::results_t& texts) {
      for (Text text : texts) {
        try {
          if (text.empty()) throw BadValue("a value");
          parse(text);
        } catch (const BadValue& expected) {
          throw UsageError(name.substr(name.find("--")) + ": expected " + expected.what() + ", not '" + text + "'");
        }
      }
      return true;
    };
    return command_->add_option(name, parseAll, help)->type_name(form)->take_all()->group(heading_);
  }

  template <class Target>
  CLI::Option* text(Text name, Text form, Text help, Target& target) const {
    return value(name, form, help, [&target](Text text) { target = text; });
  }

  template <class Value>
  void choice(Text name, Text help, Value& target, const Choices<Value>& choices) const {
    value(name, listChoices(choices, "|"), help,
          [&target, choices](Text text) { target = parseChoice(text, choices); });
  }

  CLI::Option* flag(Text name, Text help, bool& target) const {
    const auto set = [&target] { target = true; };
    return command_->add_flag_callback(name, set, help)->group(heading_);
  }

 private:
  CLI::App* command_;
  std::string heading_;
};

glm::dvec3 parsePoint(Text text) {
  const std::vector<double> xyz = parseNumbers(text, ',', 3, -maxCoordinate, maxCoordinate, "three numbers, as X,Y,Z");
  return {xyz[0], xyz[1], xyz[2]};
}

/// Returns the argument that names the file.
CLI::Option* addFileOptions(CLI::App& command, Options& options, Text withoutFile) {
  const auto setFile = [&options](const CLI::results_t& texts) {
    if (texts.front().empty()) throw UsageError("the name of the scene is empty");
    options.sceneFile = texts.front();
    return true;
  };
  CLI::Option* file = command.add_option("SCENE", setFile, "A .gltf or .glb file. Without one: " + withoutFile);
  const OptionGroup add(command, "Scene");
  add.text("--scene", "NAME|INDEX", "Which of the file's scenes", options.gltf.scene)->needs(file);
  add.text("--asset-root", "DIR", "The folder that the file may refer into (its own)", options.gltf.assetRoot)
      ->needs(file);
  return file;
}

void addSceneOptions(CLI::App& command, Options& options) {
  CLI::Option* file = addFileOptions(command, options, "the built-in city");
  const OptionGroup add(command, "Scene");
  add.text("--animation", "NAME|INDEX", "Play this clip alone", options.animation)->needs(file);
  add.value("--time", "S", "The animation's time in seconds (0)",
            [&](Text text) { options.seconds = parseNumber(text, -1e9, 1e9, "a number of seconds"); });
  add.value("--add-lights", "N", "Add moving point and spot lights through the scene", [&](Text text) {
    options.addedLights = parseNumber(text, 0U, maxAddedLights, "a number from 0 to " + std::to_string(maxAddedLights));
  });
  add.value("--light-cutoff", "LUX", "End lights that have no range where they fall to LUX", [&](Text text) {
    options.settings.lightCutoffLux = parseNumber(text, 1e-30F, 1e30F, "a positive illuminance in lux");
  });
  add.value("--material", "NAME=FILE.hlsl", "Shade the materials of this name with a shader; may be repeated",
            [&](Text text) {
              const std::size_t equals = text.rfind('=');
              if (equals == std::string::npos || equals + 1 == text.size()) throw BadValue("NAME=FILE.hlsl");
              options.materials.push_back({text.substr(0, equals), text.substr(equals + 1)});
              options.gltf.materialsWithTangents.push_back(text.substr(0, equals));
            });
}

void addCameraOptions(CLI::App& command, CameraOptions& camera) {
  const OptionGroup add(command, "Camera");
  CLI::Option* name = add.text("--camera", "NAME|INDEX", "One of the scene's cameras (its first)", camera.name);
  add.value("--eye", "X,Y,Z", "Where the camera stands", [&](Text text) { camera.eye = parsePoint(text); })
      ->excludes(name);
  add.value("--target", "X,Y,Z", "What it looks at (the scene's centre)",
            [&](Text text) { camera.target = parsePoint(text); })
      ->excludes(name);
  add.value("--fov", "DEG", "The vertical field of view", [&](Text text) {
    camera.yFovRadians = glm::radians(parseNumber(text, 0.001F, 179.0F, "an angle above 0 and up to 179 degrees"));
  });
  add.value("--orbit", "DEG", "Circle the target at this many degrees a second", [&](Text text) {
    camera.orbitRadiansPerSecond = glm::radians(parseNumber(text, -1e6, 1e6, "degrees a second"));
  });
}

void parseEnvironment(Text text, Options& options) {
  const bool isFile = isEnvironmentFile(text);
  options.environmentFile = isFile ? text : "";
  Choices<Environment> choices = environmentWords;
  choices.insert(choices.end(), {{"FILE.hdr", Environment::image}, {"FILE.exr", Environment::image}});
  options.settings.environment = isFile ? Environment::image : parseChoice(text, choices);
}

void addPictureOptions(CLI::App& command, Options& options) {
  RenderSettings& settings = options.settings;
  const OptionGroup add(command, "Picture (the first choice is the default)");
  add.value("--size", "WxH|W", "In pixels (1920x1080); a width alone takes the camera's shape", [&](Text text) {
    const std::string expected = "WIDTHxHEIGHT or WIDTH, each from 1 to " + std::to_string(maxImageSize);
    options.heightFollowsCamera = !text.contains('x');
    const std::vector<std::uint32_t> sides =
        parseNumbers(text, 'x', options.heightFollowsCamera ? 1 : 2, 1U, maxImageSize, expected);
    settings.width = sides[0];
    settings.height = options.heightFollowsCamera ? heightFor(sides[0], 16.0F / 9) : sides[1];
  });
  add.choice("--msaa", "Samples in a pixel", settings.msaa, {{"4", 4}, {"1", 1}, {"2", 2}, {"8", 8}});
  add.value("--environment", "auto|none|studio|FILE", "Ambient light and background; FILE is .hdr or .exr",
            [&](Text text) { parseEnvironment(text, options); });
  add.choice("--background", "transparent adds an alpha channel", settings.background, backgroundWords);
  add.choice("--shadows", "Whether lights cast shadows", settings.shadows, switchWords);
  add.choice("--show", "What the picture shows; lights is a heat map", settings.show, showWords);
  add.value("--exposure", "auto|EV100", "auto is metered over the animation, and held", [&](Text text) {
    settings.exposureEv100.reset();
    if (text != "auto") settings.exposureEv100 = parseNumber(text, -64.0F, 64.0F, "auto, or an EV100 from -64 to 64");
  });
  add.choice("--tonemap", "How radiance becomes display colour", settings.toneMap, toneMapWords);
}

void addSpeedOptions(CLI::App& command, Options& options) {
  const OptionGroup add(command, "Culling and device");
  add.choice("--lighting", "brute gives every pixel every light", options.settings.lighting, lightingWords);
  add.choice("--occlusion", "How hidden objects are skipped", options.settings.occlusion, occlusionWords);
  add.choice("--watchdog", "Whether a frame that could hang the GPU is refused", options.settings.watchdog,
             switchWords);
  add.text("--adapter", "NAME|INDEX", "One that `tessera info` lists (the fastest)", options.device.adapter);
  add.flag("--debug", "Turn on the validation layers, and print the runtime's remarks", options.device.debug);
}

void addFrameOptions(CLI::App& command, Options& options) {
  addSceneOptions(command, options);
  addCameraOptions(command, options.camera);
  addPictureOptions(command, options);
  addSpeedOptions(command, options);
}

void addRateAndStatistics(const OptionGroup& add, Options& options) {
  add.value("--fps", "F", "Frames in a second of animation (30)", [&](Text text) {
    options.framesPerSecond = parseNumber(text, 1e-6, 1e6, "a positive number of frames a second");
  });
  add.text("--stats", "FILE", "Write the statistics as JSON", options.statisticsFile);
}

void addRenderOptions(CLI::App& command, Options& options) {
  const OptionGroup add(command, "Output");
  add.value("-o,--output", "FILE", "A .png, or an .exr of linear radiance; #### is the frame number",
            [&](Text text) {
              if (extensionOf(text) != ".png" && extensionOf(text) != ".exr") throw BadValue("a .png or .exr file");
              options.outputFile = text;
            })
      ->required();
  CLI::Option* frames = add.value("--frames", "A:B", "Render frames A to B, both included", [&](Text text) {
    const std::string expected = "FIRST:LAST, where 0 <= FIRST <= LAST <= " + std::to_string(maxFrame);
    const std::vector<std::uint32_t> ends = parseNumbers(text, ':', 2, 0U, maxFrame, expected);
    if (ends[0] > ends[1]) throw BadValue(expected);
    options.frames = FrameRange{ends[0], ends[1]};
  });
  add.flag("--skip-existing", "Leave frames whose files exist, to resume a range", options.skipExisting);
  addRateAndStatistics(add, options);
  addFrameOptions(command, options);
  frames->excludes(command.get_option("--time"));
}

void addBenchOptions(CLI::App& command, Options& options) {
  const OptionGroup add(command, "Measuring");
  add.value("--count", "N", "Frames to time (as many as take a second or two)", [&](Text text) {
    options.benchFrames = parseNumber(text, 1U, 10'000'000U, "a number of frames from 1 to 10000000");
  });
  add.flag("--json", "Print one JSON object", options.json);
  addRateAndStatistics(add, options);
  addFrameOptions(command, options);
}

void checkCombinations(const Options& options) {
  if (options.camera.eye && options.camera.eye == options.camera.target) {
    throw UsageError("--eye and --target are the same point");
  }
  const bool severalFrames = options.frames && options.frames->first != options.frames->last;
  if (severalFrames && options.outputFile.filename().string().find('#') == std::string::npos) {
    throw UsageError("--frames needs #### in the output's name, for the frame number");
  }
}

}  // namespace

std::string extensionOf(const std::filesystem::path& file) {
  std::string extension = file.extension().string();
  for (char& letter : extension) letter = std::tolower(letter, std::locale::classic());
  return extension;
}

bool isEnvironmentFile(const std::filesystem::path& file) {
  const std::string extension = extensionOf(file);
  return extension == ".hdr" || extension == ".exr";
}

std::optional<Options> parseCommandLine(const std::vector<std::string>& arguments) {
  Options options;
  options.gltf.onMessage = printMessage;
  CLI::App program("Renders glTF scenes with thousands of lights, on Direct3D 12.", "tessera");
  program.set_version_flag("--version", "tessera " TESSERA_VERSION);
  program.require_subcommand(0, 1);
  program.get_formatter()->column_width(44);
  const auto addCommand = [&](Command command, Text name, Text help) -> CLI::App& {
    return *program.add_subcommand(name, help)->callback([&options, command] { options.command = command; });
  };
  addRenderOptions(addCommand(Command::render, "render", "Render a picture or a range of frames"), options);
  addFrameOptions(addCommand(Command::view, "view", "Open a window"), options);
  addBenchOptions(addCommand(Command::bench, "bench", "Warm up, then time frames"), options);
  CLI::App& info = addCommand(Command::info, "info", "Say what a file holds, or list the adapters");
  info.add_flag_callback("--json", [&] { options.json = true; }, "Print one JSON object");
  addFileOptions(info, options, "the adapters");

  try {
    program.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& request) {
    program.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + " (see --help)");
  }
  if (program.get_subcommands().empty()) throw UsageError("give a command: render, view, bench or info (see --help)");
  checkCombinations(options);
  options.device.onMessage = [debug = options.device.debug](Severity severity, std::string_view text) {
    if (debug || severity != Severity::debug) printMessage(severity, text);
  };
  return options;
}

std::uint32_t heightFor(std::uint32_t width, float aspect) {
  return static_cast<std::uint32_t>(
      std::clamp(std::round(static_cast<float>(width) / aspect), 1.0F, float{maxImageSize}));
}

}  // namespace tessera::app
