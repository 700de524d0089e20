#include <glm/trigonometric.hpp>

#include "common/option_words.hpp"
#include "common/terminal.hpp"
#include "viewer/interface.hpp"
#include "viewer/theme.hpp"
#include "viewer/widgets.hpp"

namespace tessera::viewer {
namespace {

constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;

/// `first`, then the name of each item.
template <class Item>
std::vector<std::string> namesOf(std::string first, std::span<const Item> items) {
  std::vector<std::string> names{std::move(first)};
  for (const Item& item : items) {
    names.push_back(item.name.empty() ? std::to_string(names.size() - 1) : printable(item.name));
  }
  return names;
}

/// Follows a row's label with a button, and leaves the rest of the line to the next item.
bool leadingButton(const char* label, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, lit ? colour::chosen : colour::field);
  const bool pressed = ImGui::Button(label, {3.3F * ImGui::GetFontSize(), 0.0F});
  ImGui::PopStyleColor();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  return pressed;
}

void drawHeading(Desk& desk) {
  ImGui::PushTextWrapPos();
  text(desk.document.title(), colour::text);
  ImGui::PopTextWrapPos();
  ImGui::Spacing();
  const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2.0F;
  if (ImGui::Button("Screenshot", {half, 0.0F})) desk.saveScreenshot();
  hint("Saves the picture in the current folder (Ctrl+S)");
  ImGui::SameLine();
  if (ImGui::Button("Copy command", {half, 0.0F})) desk.copyCommand();
  hint("Copies the `tessera render` command that makes this picture (Ctrl+C)");
  pickValue("show", desk.document.options.settings.show, app::showWords);
}

void drawCamera(Document& document) {
  const app::Stage& stage = document.stage();
  std::size_t index = stage.sceneCamera() ? *stage.sceneCamera() + 1 : 0;
  const std::string id = row("Camera", "F frames the whole scene. C steps through the file's cameras.");
  if (leadingButton("Frame", false)) document.frameAll();
  if (pick(id, index, namesOf("free", stage.cameras()))) {
    index == 0 ? document.setPose(document.pose()) : document.selectCamera(index - 1);
  }
  const Camera camera = stage.camera();
  float degrees = glm::degrees(camera.yFovRadians);
  ImGui::BeginDisabled(camera.projection != Projection::perspective);
  if (ImGui::SliderFloat(row("Field of view").c_str(), &degrees, 5.0F, 120.0F, "%.0f°", clamped)) {
    document.setFieldOfView(glm::radians(degrees));
  }
  ImGui::EndDisabled();
}

void drawTime(Desk& desk) {
  Document& document = desk.document;
  const app::Stage& stage = document.stage();
  const double start = 0.0;
  const double end = document.durationSeconds();
  ImGui::BeginDisabled(end == 0.0);
  const std::string id = row("Time", "Space plays and pauses.");
  const bool playing = desk.viewport.playing();
  if (leadingButton(playing ? "Pause###play" : "Play###play", playing)) desk.viewport.togglePlaying();
  ImGui::SliderScalar(id.c_str(), ImGuiDataType_Double, &document.options.seconds, &start, &end, "%.2f s", clamped);
  if (ImGui::IsItemActivated() && desk.viewport.playing()) desk.viewport.togglePlaying();
  ImGui::EndDisabled();

  std::size_t index = stage.animation() ? *stage.animation() + 1 : 0;
  if (stage.animations().size() > 1 && pick(row("Clip"), index, namesOf("default", stage.animations()))) {
    document.selectAnimation(index == 0 ? std::nullopt : std::optional(index - 1));
  }
}

void drawEnvironment(app::Options& options) {
  app::Choices<Environment> choices = app::environmentWords;
  const std::string file = printablePath(options.environmentFile.filename());
  if (options.settings.environmentImage) choices.emplace_back(file, Environment::image);
  pickValue(row("Environment", "Drop an .hdr or .exr file on the window to light the scene with it."),
            options.settings.environment, choices, pick);
}

void drawLight(Desk& desk) {
  app::Options& options = desk.document.options;
  RenderSettings& settings = options.settings;
  const std::string id = row("Exposure", "EV100: higher is darker. Auto adapts to what is in view.");
  if (leadingButton("Auto", desk.viewport.adaptsExposure)) desk.viewport.adaptsExposure ^= true;
  if (ImGui::DragFloat(id.c_str(), &*settings.exposureEv100, 0.03F, -64.0F, 64.0F, "EV %.2f", clamped)) {
    desk.viewport.adaptsExposure = false;
  }
  pickValue(row("Tone map"), settings.toneMap, app::toneMapWords);
  drawEnvironment(options);
  pickValue(row("Background"), settings.background, app::backgroundWords);
  pickValue(row("Shadows"), settings.shadows, app::switchWords);
  int count = static_cast<int>(options.addedLights);
  if (ImGui::SliderInt(
          row("Added lights", "Moving lights, spread through the scene. Ctrl+click to type a number.").c_str(), &count,
          0, std::max(count, 100'000), "%d", clamped | ImGuiSliderFlags_Logarithmic)) {
    options.addedLights = count;
  }
}

void drawCulling(Desk& desk) {
  RenderSettings& settings = desk.document.options.settings;
  std::vector<std::string> counts;
  counts.reserve(desk.sampleCounts.size());
  for (const std::uint32_t count : desk.sampleCounts)
    counts.push_back(count == 1 ? "off" : std::to_string(count) + "×");
  std::size_t index = std::ranges::find(desk.sampleCounts, settings.msaa) - desk.sampleCounts.begin();
  if (pickInLine(row("MSAA"), index, counts)) settings.msaa = desk.sampleCounts[index];
  pickValue(row("Lighting", "brute gives every pixel every light. The picture stays the same."), settings.lighting,
            app::lightingWords);
  pickValue(row("Occlusion", "How hidden objects are skipped. The picture stays the same."), settings.occlusion,
            app::occlusionWords, pick);
  bool frozen = desk.viewport.frozen().has_value();
  row("");
  if (ImGui::Checkbox("Freeze culling", &frozen)) desk.viewport.toggleFrozen();
  hint("Goes on culling for the camera where it stands now. Fly away to see what is skipped. (X)");
}

void drawHelp() {
  valueRow("Left drag", "orbit");
  valueRow("Middle drag", "pan; also Shift + left drag");
  valueRow("Right drag", "look around");
  valueRow("Wheel", "zoom");
  valueRow("Double click", "orbit this point");
  valueRow("W A S D Q E", "fly; faster with Shift");
  valueRow("F", "frame the scene");
  valueRow("C", "the file's next camera");
  valueRow("Space", "play or pause");
  valueRow("1 to 5", "what the picture shows");
  valueRow("X", "freeze culling");
  valueRow("H", "hide this panel");
  valueRow("Drop a file", "open a scene or environment");
}

void drawSections(Desk& desk) {
  drawHeading(desk);
  if (section("View")) {
    drawCamera(desk.document);
    drawTime(desk);
  }
  if (section("Light")) drawLight(desk);
  if (section("Rendering")) drawCulling(desk);
  const std::vector<std::string>& warnings = desk.document.loaded()->warnings;
  if (!warnings.empty() && section("Warnings")) {
    ImGui::PushTextWrapPos();
    for (const std::string& warning : warnings) text(printable(warning), colour::warning);
    ImGui::PopTextWrapPos();
  }
  if (section("Statistics")) drawStatistics(desk);
  if (section("Keys and mouse", false)) drawHelp();
}

}  // namespace

void drawPanel(Desk& desk) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const auto left = static_cast<float>(desk.document.options.settings.width);
  if (left >= window.x) return;
  ImGui::SetNextWindowPos({left, 0.0F});
  ImGui::SetNextWindowSize({window.x - left, window.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
  ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (desk.document.loaded() != nullptr) {
    drawSections(desk);
  } else {
    drawHelp();
  }
  ImGui::End();
}

}  // namespace tessera::viewer
