#include "viewer/widgets.hpp"

#include "viewer/theme.hpp"

namespace tessera::viewer {
namespace {

void drawClipped(ImDrawList& list, const ImVec2& place, float width, const std::string& words) {
  const ImVec4 clip(place.x, place.y, place.x + width, place.y + ImGui::GetFrameHeight());
  list.AddText(nullptr, 0.0F, place, colour::text, words.data(), words.data() + words.size(), 0.0F, &clip);
}

float labelWidth() {
  return ImGui::GetStyle().WindowPadding.x + std::round(5.6F * ImGui::GetFontSize());
}

}  // namespace

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
}

void hint(const char* words) {
  if (words == nullptr || !ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(18.0F * ImGui::GetFontSize());
  ImGui::TextUnformatted(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool section(const char* title, bool startsOpen) {
  ImGui::Spacing();
  ImGui::Separator();
  ImGui::PushStyleColor(ImGuiCol_Header, colour::panel);
  const bool open = ImGui::CollapsingHeader(title, startsOpen ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  ImGui::PopStyleColor();
  return open;
}

std::string row(const char* label, const char* help) {
  ImGui::AlignTextToFramePadding();
  text(label, colour::faintText);
  hint(help);
  ImGui::SameLine(labelWidth());
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  return std::string("##") + label;
}

void valueRow(const char* label, std::string_view value) {
  text(label, colour::faintText);
  ImGui::SameLine(labelWidth());
  text(value, colour::text);
}

bool pick(const std::string& id, std::size_t& index, const std::vector<std::string>& names) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const float width = ImGui::CalcItemWidth() - ImGui::GetFrameHeight() - padding.x;
  ImDrawList& panel = *ImGui::GetWindowDrawList();
  bool picked = false;
  if (ImGui::BeginCombo(id.c_str(), nullptr, ImGuiComboFlags_HeightLarge)) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      const ImVec2 place = ImGui::GetCursorScreenPos();
      if (ImGui::Selectable(("##" + std::to_string(i)).c_str(), i == index)) {
        index = i;
        picked = true;
      }
      drawClipped(*ImGui::GetWindowDrawList(), place, ImGui::GetItemRectSize().x, names[i]);
    }
    ImGui::EndCombo();
  }
  drawClipped(panel, {corner.x + padding.x, corner.y + padding.y}, width, names[index]);
  return picked;
}

bool pickInLine(const std::string& id, std::size_t& index, const std::vector<std::string>& names) {
  constexpr float gap = 2.0F;
  float spare = ImGui::GetContentRegionAvail().x + gap;
  for (const std::string& name : names) spare -= ImGui::CalcTextSize(name.c_str()).x + gap;
  const std::size_t before = index;
  ImGui::PushID(id.c_str());
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0.0F, ImGui::GetStyle().FramePadding.y});
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i != 0) ImGui::SameLine(0.0F, gap);
    for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered}) {
      ImGui::PushStyleColor(part, i == before ? colour::chosen : ImGui::GetColorU32(part));
    }
    const float share = std::floor(ImGui::CalcTextSize(names[i].c_str()).x + spare / static_cast<float>(names.size()));
    if (ImGui::Button(names[i].c_str(), {i + 1 < names.size() ? share : ImGui::GetContentRegionAvail().x, 0.0F}))
      index = i;
    ImGui::PopStyleColor(2);
  }
  ImGui::PopStyleVar();
  ImGui::PopID();
  return index != before;
}

}  // namespace tessera::viewer
