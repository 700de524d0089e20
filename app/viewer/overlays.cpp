#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <glm/gtc/quaternion.hpp>

#include "common/terminal.hpp"
#include "viewer/interface.hpp"
#include "viewer/theme.hpp"
#include "viewer/widgets.hpp"

namespace tessera::viewer {
namespace {

ImVec2 pictureSize(const Desk& desk) {
  const RenderSettings& settings = desk.document.options.settings;
  return {static_cast<float>(settings.width), static_cast<float>(settings.height)};
}

/// A box that the mouse passes through, at `height` from the picture's top (0) to its bottom (1).
template <class Contents>
void card(const Desk& desk, const char* id, float height, ImU32 background, Contents contents) {
  const ImVec2 picture = pictureSize(desk);
  const float margin = ImGui::GetFontSize();
  ImGui::SetNextWindowPos({picture.x / 2.0F, margin + height * (picture.y - 2.0F * margin)}, 0, {0.5F, height});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PushTextWrapPos(std::clamp(picture.x - 3.0F * margin, 4.0F * margin, 45.0F * margin));
  contents();
  ImGui::PopTextWrapPos();
  ImGui::End();
  ImGui::PopStyleColor();
}

void drawProgress(const Desk& desk, const Reading& reading) {
  const double seconds = reading.stopwatch.milliseconds() / 1000.0;
  // A quick reload should not flash.
  if (desk.viewport.hasPicture() && seconds < 0.3) return;
  card(desk, "progress", 0.5F, colour::panel, [&] {
    text(reading.name, colour::text);
    const float em = ImGui::GetFontSize();
    ImGui::ProgressBar(static_cast<float>(reading.progress),
                       {std::min(18.0F * em, 0.7F * pictureSize(desk).x), 0.4F * em}, "");
    text(fmt::format("{}…  {:.0f} s", reading.step.load(), seconds), colour::faintText);
  });
}

void drawErrors(const Desk& desk) {
  std::vector<std::string> errors = desk.document.errors();
  const bool ofFiles = !errors.empty();
  if (!desk.viewport.error().empty()) errors.push_back(desk.viewport.error());
  if (errors.empty()) return;
  card(desk, "errors", 0.0F, colour::error, [&] {
    for (const std::string& error : errors) text(error, colour::text);
    if (ofFiles)
      text("The last good state is shown. Save again to reload, or press Esc.", IM_COL32(230, 170, 170, 255));
  });
}

void drawLight(const app::Stage& stage, std::uint32_t slot) {
  const Light& light = stage.scene().lights()[slot];
  const glm::vec3 hue = glm::sqrt(light.colour / std::max({light.colour.r, light.colour.g, light.colour.b, 1e-20F}));
  const float em = ImGui::GetFontSize();
  ImGui::TableNextColumn();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddCircleFilled({corner.x + 0.3F * em, corner.y + 0.5F * em}, 0.3F * em,
                                              ImColor(hue.r, hue.g, hue.b));
  ImGui::Dummy({0.6F * em, em});
  ImGui::SameLine();
  const std::string name = stage.lightName(stage.scene().lights().handle(slot));
  text(name.empty() ? fmt::format("light {}", slot) : printable(name.substr(0, 80)), colour::text);
  ImGui::TableNextColumn();
  constexpr std::array types{"point", "spot", "directional"};
  text(fmt::format("{}, {:.{}f} {}", types.at(static_cast<std::size_t>(light.type)), light.intensity,
                   light.intensity < 10.0F ? 2 : 0, light.type == LightType::directional ? "lx" : "cd"),
       colour::faintText);
}

/// Of those that are still in the scene, as the findings are a frame or two old. The strongest there comes first.
std::vector<std::uint32_t> rankedLights(const Table<Light>& lights, const PixelFindings& surface) {
  std::vector<std::uint32_t> slots = surface.lightSlots;
  std::erase_if(slots, [&](std::uint32_t slot) { return slot >= lights.slotCount() || !lights.alive(slot); });
  std::ranges::sort(slots, std::greater(), [&](std::uint32_t slot) {
    const Light& light = lights[slot];
    const double distance =
        light.type == LightType::directional ? 1.0 : glm::distance(light.position, surface.position);
    return std::pair(light.intensity / std::max(distance * distance, 1e-30), slot);
  });
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

void drawLightsAtPointer(const Desk& desk) {
  const std::deque<FrameStatistics>& history = desk.viewport.history();
  if (desk.document.options.settings.show != Show::lights || !desk.viewport.pointer || history.empty()) return;
  const std::optional<PixelFindings>& surface = history.back().findings.surface;
  if (!surface) return;
  const app::Stage& stage = desk.document.stage();
  const std::vector<std::uint32_t> slots = rankedLights(stage.scene().lights(), *surface);
  const float rows = ImGui::GetIO().DisplaySize.y / (1.3F * ImGui::GetFontSize()) - 4.0F;
  const std::size_t listed = std::min(slots.size(), static_cast<std::size_t>(std::clamp(rows, 1.0F, 16.0F)));

  ImGui::BeginTooltip();
  text(fmt::format("{} {} here", surface->lightCount, surface->lightCount == 1 ? "light" : "lights"), colour::text);
  if (listed != 0 && ImGui::BeginTable("lights", 2, ImGuiTableFlags_SizingFixedFit)) {
    for (const std::uint32_t slot : std::span(slots).first(listed)) drawLight(stage, slot);
    ImGui::EndTable();
  }
  if (listed < surface->lightCount) text(fmt::format("and {} more", surface->lightCount - listed), colour::faintText);
  ImGui::EndTooltip();
}

/// Half of what a camera sees from top to bottom, at this depth.
double halfHeightAt(const Camera& camera, double depth) {
  return camera.projection == Projection::perspective ? depth * std::tan(camera.yFovRadians / 2.0) : camera.halfHeight;
}

/// Between two points of the world, as far as they lie before the camera.
void drawLine(const Camera& camera, const ImVec2& picture, const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dquat viewFromWorld = glm::conjugate(glm::dquat(camera.orientation));
  glm::dvec3 nearer = viewFromWorld * (from - camera.position);
  glm::dvec3 farther = viewFromWorld * (to - camera.position);
  if (nearer.z < farther.z) std::swap(nearer, farther);
  const double cut = -0.01 * glm::distance(from, to);
  if (farther.z >= cut) return;
  if (nearer.z > cut) nearer = glm::mix(nearer, farther, (cut - nearer.z) / (farther.z - nearer.z));
  const auto project = [&](const glm::dvec3& point) {
    const glm::vec2 offset = glm::dvec2(point) * (picture.y / 2.0 / halfHeightAt(camera, -point.z));
    return ImVec2(picture.x / 2.0F + offset.x, picture.y / 2.0F - offset.y);
  };
  ImGui::GetBackgroundDrawList()->AddLine(project(nearer), project(farther), colour::warning,
                                          ImGui::GetFontSize() / 10.0F);
}

void drawFrustum(const Desk& desk, const Viewport::Frozen& frozen) {
  const ImVec2 picture = pictureSize(desk);
  const auto corner = [&](int index, double depth) {
    const double half = halfHeightAt(widenedFor(frozen.camera, picture.x / picture.y), depth);
    const glm::dvec3 point(((index + 1) & 2) != 0 ? half : -half, (index & 2) != 0 ? half : -half, -depth);
    return frozen.camera.position +
           glm::dquat(frozen.camera.orientation) * (point * glm::dvec3(picture.x / picture.y, 1.0, 1.0));
  };
  const Camera camera = widenedFor(desk.document.stage().camera(), picture.x / picture.y);
  for (int index = 0; index < 4; ++index) {
    drawLine(camera, picture, corner(index, 0.0), corner(index, frozen.depthShown));
    for (const double depth : {0.0, frozen.depthShown})
      drawLine(camera, picture, corner(index, depth), corner(index + 1, depth));
  }
}

}  // namespace

void drawPicture(const Desk& desk, ImTextureID picture) {
  if (!desk.viewport.hasPicture()) return;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const ImVec2 size = pictureSize(desk);
  if (desk.document.options.settings.background == Background::transparent) {
    const float side = ImGui::GetFontSize();
    for (int row = 0; side * static_cast<float>(row) < size.y; ++row) {
      for (int column = row % 2; side * static_cast<float>(column) < size.x; column += 2) {
        const glm::vec2 corner = side * glm::vec2(column, row);
        list.AddRectFilled({corner.x, corner.y}, {corner.x + side, corner.y + side}, colour::field);
      }
    }
  }
  list.AddImage(picture, {0.0F, 0.0F}, size);
}

void drawOverlays(const Desk& desk) {
  if (const Reading* reading = desk.document.reading()) drawProgress(desk, *reading);
  if (desk.document.loaded() == nullptr) return;
  drawErrors(desk);
  drawLightsAtPointer(desk);
  std::string notice = desk.notice();
  if (desk.viewport.frozen()) {
    drawFrustum(desk, *desk.viewport.frozen());
    if (notice.empty())
      notice = "Culling is frozen: fly away to see what it skips. 3 shows hidden objects in red, X ends it.";
  }
  if (!notice.empty()) card(desk, "notice", 1.0F, colour::panel, [&] { text(notice, colour::text); });
}

}  // namespace tessera::viewer
