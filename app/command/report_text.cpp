#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "command/report.hpp"
#include "common/terminal.hpp"

namespace tessera::app {
namespace {

std::string line(std::string_view label, std::string_view value) {
  return fmt::format("{:<12}{}\n", label, value);
}

std::string count(std::uint64_t number) {
  return fmt::format("{}", fmt::group_digits(number));
}

std::string describe(const Adapter& adapter) {
  return printable(adapter.name) + (adapter.kind == AdapterKind::cpu ? " (the CPU driver, not a GPU)" : "");
}

/// A heading, and one numbered line for each of the first few items.
template <class Item, class Describe>
std::string numbered(std::string_view label, const std::vector<Item>& items, Describe describeItem) {
  constexpr std::size_t shown = 32;
  std::string text = line(label, count(items.size()));
  for (std::size_t i = 0; i < std::min(shown, items.size()); ++i) {
    text += fmt::format("{:>10}  {}\n", i, printable(describeItem(items[i])));
  }
  if (items.size() > shown) text += line("", fmt::format("and {} more, which --json lists", items.size() - shown));
  return text;
}

std::string orUnnamed(const std::string& name) {
  return name.empty() ? "(unnamed)" : name;
}

}  // namespace

const char* nameOf(Occlusion mode) {
  return std::array{"auto", "off", "predication", "indirect"}.at(static_cast<std::size_t>(mode));
}

const char* nameOf(AdapterKind kind) {
  return std::array{"discrete", "integrated", "other", "cpu"}.at(static_cast<std::size_t>(kind));
}

const char* nameOf(Projection projection) {
  return projection == Projection::perspective ? "perspective" : "orthographic";
}

std::string toText(const FrameReport& report) {
  const FrameStatistics& frame = report.statistics;
  const RenderSettings& settings = report.settings;
  std::string text = line("Adapter", describe(report.adapter));
  // The exposure has all its digits, so that giving it to --exposure makes the same picture.
  text += line("Picture", fmt::format("{}x{}, {}x MSAA, exposure EV100 {}", settings.width, settings.height,
                                      settings.msaa, settings.exposureEv100.value_or(frame.exposureEv100)));
  text += line("Lights", fmt::format("{}; a pixel evaluates {:.1f}", count(frame.lights), frame.lightsPerPixel));
  text += line("Objects", fmt::format("{}; {} in the frustum, {} drawn ({} triangles), occlusion {}",
                                      count(frame.objects), count(frame.objectsInFrustum), count(frame.objectsDrawn),
                                      count(frame.trianglesDrawn), nameOf(frame.occlusion)));
  text += line("GPU", fmt::format("{:.3f} ms", frame.gpuMilliseconds));
  for (const PassTime& pass : frame.gpuPasses) {
    text += line("", fmt::format("  {:<16}{:>10.3f}", pass.name, pass.milliseconds));
  }
  text += line("CPU", fmt::format("{:.3f} ms", frame.cpuMilliseconds));
  if (const auto& bench = report.bench) {
    text += line("Frame", fmt::format("{:.3f} ms ({:.1f} a second), the median of {}; the worst took {:.2f} times its "
                                      "neighbours",
                                      bench->frameMilliseconds, 1000.0 / bench->frameMilliseconds, count(bench->frames),
                                      bench->worstSpike));
    text += line("Load", fmt::format("{:.0f} ms", bench->loadMilliseconds));
    text += line("Memory", fmt::format("{:.0f} MiB at the peak, {:.0f} MiB on the GPU",
                                       mebibytes(bench->peakResidentBytes), mebibytes(frame.gpuMemoryBytes)));
  }
  return text;
}

std::string toText(const SceneReport& report) {
  std::string text;
  if (!report.info.generator.empty()) text += line("Generator", printable(report.info.generator));
  if (!report.info.extensions.empty()) {
    text += line("Extensions", printable(fmt::format("{}", fmt::join(report.info.extensions, ", "))));
  }
  text += numbered("Scenes", report.info.scenes, orUnnamed);
  text += line("Nodes", count(report.info.nodes));
  text += line("Objects", count(report.objects));
  text += line("Meshes", count(report.meshes));
  text += line("Triangles", count(report.triangles));
  if (const auto& [low, high] = report.bounds; !report.bounds.empty()) {
    text +=
        line("Bounds", fmt::format("{:g},{:g},{:g} to {:g},{:g},{:g}", low.x, low.y, low.z, high.x, high.y, high.z));
  }
  text += line("Lights", fmt::format("{} point, {} spot, {} directional; {} with no range", count(report.pointLights),
                                     count(report.spotLights), count(report.directionalLights),
                                     count(report.lightsWithoutRange)));
  text += line("Images", count(report.info.images));
  text += numbered("Materials", report.materials, orUnnamed);
  text += numbered("Cameras", report.cameras, [](const NamedCamera& camera) {
    return fmt::format("{}, {}", orUnnamed(camera.name), nameOf(camera.camera.projection));
  });
  return text + numbered("Animations", report.animations, [](const AnimationClip& clip) {
           return fmt::format("{}, {:g} s", orUnnamed(clip.name), clip.seconds);
         });
}

std::string toText(const std::vector<Adapter>& adapters) {
  return numbered("Adapters", adapters, [](const Adapter& adapter) {
    return fmt::format("{}: {}, {:.0f} MiB", adapter.name, nameOf(adapter.kind), mebibytes(adapter.memoryBytes));
  });
}

std::string progressBar(std::uint64_t done, std::uint64_t total, double milliseconds) {
  constexpr std::uint64_t width = 30;
  std::string bar = fmt::format("[{:.<{}}] {}/{}", std::string(width * done / total, '#'), width, done, total);
  if (done == 0) return bar;
  const double millisecondsLeft = milliseconds * static_cast<double>(total - done) / static_cast<double>(done);
  const auto secondsLeft = static_cast<std::uint64_t>(millisecondsLeft / 1000.0);
  return bar + fmt::format(", {}:{:02} left", secondsLeft / 60, secondsLeft % 60);
}

}  // namespace tessera::app
