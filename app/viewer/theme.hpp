// How the interface looks.
#pragma once

#include <imgui.h>

#include <cmath>

namespace tessera::viewer {

namespace colour {
inline constexpr ImU32 backdrop = IM_COL32(17, 18, 21, 255);
inline constexpr ImU32 panel = IM_COL32(30, 32, 37, 255);
inline constexpr ImU32 field = IM_COL32(46, 49, 57, 255);
inline constexpr ImU32 text = IM_COL32(226, 228, 233, 255);
inline constexpr ImU32 faintText = IM_COL32(152, 157, 169, 255);
inline constexpr ImU32 accent = IM_COL32(74, 140, 226, 255);
inline constexpr ImU32 chosen = IM_COL32(48, 98, 168, 255);
inline constexpr ImU32 warning = IM_COL32(240, 190, 90, 255);
inline constexpr ImU32 error = IM_COL32(122, 30, 36, 255);
}  // namespace colour

/// In pixels, on a screen of this scale.
inline float panelWidth(float scale) {
  return std::round(300.0F * scale);
}

/// Sets ImGui's style, and replaces its font with one drawn for this scale. Call it between frames.
void applyTheme(float scale);

}  // namespace tessera::viewer
