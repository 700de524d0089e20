#include "viewer/theme.hpp"

#include <array>
#include <initializer_list>

namespace tessera::viewer {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): the build writes the bytes
unsigned char fontFile[] = {
#include "viewer_font.inc"
};

// Latin, Greek, Cyrillic and punctuation, for the names in files.
constexpr std::array<ImWchar, 7> letters{0x0020, 0x052F, 0x1E00, 0x1EFF, 0x2010, 0x20BF, 0};

void setColours(ImGuiStyle& style) {
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 value) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor(value);
  };
  paint({ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg}, colour::panel);
  paint({ImGuiCol_Text}, colour::text);
  paint({ImGuiCol_TextDisabled}, colour::faintText);
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator}, colour::field);
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border,
         ImGuiCol_ScrollbarGrab},
        IM_COL32(62, 67, 78, 255));
  paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive}, IM_COL32(72, 78, 92, 255));
  paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, colour::accent);
}

}  // namespace

void applyTheme(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = {};
  style.WindowPadding = {12.0F, 10.0F};
  style.FramePadding = {7.0F, 3.0F};
  style.ItemSpacing = {6.0F, 4.0F};
  style.FrameRounding = style.GrabRounding = 3.0F;
  style.WindowRounding = style.PopupRounding = 5.0F;
  style.ScrollbarSize = 10.0F;
  style.GrabMinSize = 7.0F;
  style.WindowBorderSize = 0.0F;
  style.ScaleAllSizes(scale);
  setColours(style);

  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = 2;
  config.RasterizerMultiply = 1.15F;
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  atlas.AddFontFromMemoryTTF(fontFile, sizeof fontFile, std::round(16.0F * scale), &config, letters.data());
}

}  // namespace tessera::viewer
