#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/option_words.hpp"
#include "viewer/interface.hpp"
#include "viewer/theme.hpp"
#include "viewer/widgets.hpp"

namespace tessera::viewer {
namespace {

using History = std::deque<FrameStatistics>;

std::string grouped(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

std::string brief(double milliseconds) {
  return fmt::format("{:.{}f}", milliseconds, milliseconds < 10.0 ? 2 : milliseconds < 100.0 ? 1 : 0);
}

/// Gives each pass a colour of its own, which it keeps.
ImU32 colourOf(std::string_view pass) {
  static std::vector<std::string_view> seen;
  if (std::ranges::find(seen, pass) == seen.end()) seen.push_back(pass);
  const auto index = static_cast<float>(std::ranges::find(seen, pass) - seen.begin());
  return ImColor::HSV(std::fmod(0.58F + 0.382F * index, 1.0F), 0.55F, 0.88F);
}

/// A column for each frame, with its passes stacked.
void drawGraph(const History& history) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, 3.5F * ImGui::GetFontSize());
  ImGui::Dummy(size);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, colour::backdrop);

  // The slowest few, which compiled a pipeline or uploaded a scene, must not flatten the rest.
  std::vector<double> totals;
  for (const FrameStatistics& frame : history) totals.push_back(frame.gpuMilliseconds);
  std::ranges::sort(totals);
  const double tallest = std::max(1.4 * totals[(totals.size() - 1) * 9 / 10], 1e-3);
  const float step = size.x / Viewport::historyLength;
  float x = corner.x + size.x - step * static_cast<float>(history.size());
  for (const FrameStatistics& frame : history) {
    float y = corner.y + size.y;
    for (const PassTime& pass : frame.gpuPasses) {
      const float top = std::max(y - static_cast<float>(pass.milliseconds / tallest) * size.y, corner.y);
      list.AddRectFilled({x, top}, {x + step, y}, colourOf(pass.name));
      y = top;
    }
    x += step;
  }
  list.AddText({corner.x + 4.0F, corner.y + 1.0F}, colour::faintText, (brief(tallest) + " ms").c_str());
}

void drawLegend(const FrameStatistics& frame) {
  if (!ImGui::BeginTable("passes", 2)) return;
  for (const PassTime& pass : frame.gpuPasses) {
    ImGui::TableNextColumn();
    const std::string time = brief(pass.milliseconds);
    const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
    text(pass.name, colourOf(pass.name));
    ImGui::SameLine();
    ImGui::SetCursorPosX(right - ImGui::CalcTextSize(time.c_str()).x);
    text(time, colour::text);
  }
  ImGui::EndTable();
}

}  // namespace

void drawStatistics(const Desk& desk) {
  const History& history = desk.viewport.history();
  if (history.empty()) return;
  const FrameStatistics& frame = history.back();
  const RenderSettings& settings = desk.document.options.settings;
  valueRow("Objects", fmt::format("{} drawn of {}", grouped(frame.objectsDrawn), grouped(frame.objects)));
  valueRow("In frustum", fmt::format("{}, occlusion {}", grouped(frame.objectsInFrustum),
                                     app::wordFor(frame.occlusion, app::occlusionWords)));
  valueRow("Triangles", grouped(frame.trianglesDrawn));
  valueRow("Lights", fmt::format("{}, {:.1f} a pixel", grouped(frame.lights), frame.lightsPerPixel));
  valueRow("Picture", fmt::format("{}×{}, {} MB", settings.width, settings.height, frame.gpuMemoryBytes >> 20U));
  valueRow("Time", fmt::format("GPU {} ms, CPU {} ms", brief(frame.gpuMilliseconds), brief(frame.cpuMilliseconds)));
  drawGraph(history);
  drawLegend(frame);
  ImGui::PushTextWrapPos();
  text(desk.adapterName, colour::faintText);
  ImGui::PopTextWrapPos();
}

}  // namespace tessera::viewer
