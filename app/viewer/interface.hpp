// The parts of the interface. Each is drawn once in an ImGui frame.
#pragma once

#include <imgui.h>

#include "viewer/desk.hpp"

namespace tessera::viewer {

/// Fills the window to the right of the picture.
void drawPanel(Desk& desk);
/// The panel's counts, and its graph of the passes' times.
void drawStatistics(const Desk& desk);
/// Behind all else, with a chequerboard where it is transparent.
void drawPicture(const Desk& desk, ImTextureID picture);
/// Over the picture: progress, errors, notices, the lights under the pointer and the frozen frustum.
void drawOverlays(const Desk& desk);

}  // namespace tessera::viewer
