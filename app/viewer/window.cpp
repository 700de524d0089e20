#include "viewer/window.hpp"

#include <SDL.h>
#include <imgui.h>
// These need those above.
#include <SDL_syswm.h>
#include <imgui_impl_sdl.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <glm/common.hpp>

#include "viewer/theme.hpp"

namespace tessera::viewer {
namespace {

SDL_Window* openWindow() {
  // Left to itself, SDL ends on a driver that shows nothing, and Wayland's library complains on the way.
  SDL_SetHint(SDL_HINT_VIDEODRIVER, std::getenv("WAYLAND_DISPLAY") != nullptr ? "x11,wayland" : "windows,x11");
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_AWARENESS, "permonitorv2");
  SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
  SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    throw Error("there is no display to open a window on; `tessera render` writes a picture without one");
  }
  SDL_Window* window = SDL_CreateWindow("Tessera", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 640, 480,
                                        SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window == nullptr) throw Error(std::string("cannot open a window: ") + SDL_GetError());
  return window;
}

}  // namespace

Window::Window(const glm::uvec2& pictureSize) : window_(openWindow(), SDL_DestroyWindow) {
  glm::vec2 points = (glm::vec2(pictureSize) + glm::vec2(panelWidth(scale()), 0.0F)) / pixelsPerPoint();
  const int display = SDL_GetWindowDisplayIndex(window_.get());
  if (SDL_Rect screen; SDL_GetDisplayUsableBounds(display, &screen) == 0) {
    points = glm::min(points, 0.9F * glm::vec2(screen.w, screen.h));
  }
  SDL_SetWindowSize(window_.get(), static_cast<int>(points.x), static_cast<int>(points.y));
  SDL_SetWindowPosition(window_.get(), SDL_WINDOWPOS_CENTERED_DISPLAY(display),
                        SDL_WINDOWPOS_CENTERED_DISPLAY(display));
  SDL_ShowWindow(window_.get());

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplSDL2_InitForSDLRenderer(window_.get());  // the variant that asks nothing of a graphics API
}

Window::~Window() {
  ImGui_ImplSDL2_Shutdown();
  ImGui::DestroyContext();
  window_.reset();
  SDL_Quit();
}

NativeWindow Window::native() const {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  SDL_GetWindowWMInfo(window_.get(), &info);
#ifdef _WIN32
  return {NativeWindow::System::win32, nullptr, reinterpret_cast<std::uintptr_t>(info.info.win.window)};
#else
  if (info.subsystem == SDL_SYSWM_X11) return {NativeWindow::System::x11, info.info.x11.display, info.info.x11.window};
  if (info.subsystem != SDL_SYSWM_WAYLAND) throw Error("the viewer needs X11 or Wayland");
  return {NativeWindow::System::wayland, info.info.wl.display, reinterpret_cast<std::uintptr_t>(info.info.wl.surface)};
#endif
}

glm::uvec2 Window::size() const {
  glm::ivec2 pixels{};
  SDL_GetWindowSizeInPixels(window_.get(), &pixels.x, &pixels.y);
  return glm::max(pixels, 1);
}

float Window::pixelsPerPoint() const {
  int points = 0;
  SDL_GetWindowSize(window_.get(), &points, nullptr);
  return static_cast<float>(size().x) / static_cast<float>(std::max(points, 1));
}

// Wayland measures windows in points. Windows and X11 measure them in pixels, and tell the user's choice of scale.
float Window::scale() const {
  float factor = pixelsPerPoint();
#ifdef _WIN32
  if (float dpi = 0.0F; SDL_GetDisplayDPI(SDL_GetWindowDisplayIndex(window_.get()), nullptr, nullptr, &dpi) == 0) {
    factor = dpi / 96.0F;
  }
#else
  if (const NativeWindow window = native(); window.system == NativeWindow::System::x11) {
    const char* dpi = XGetDefault(static_cast<Display*>(window.display), "Xft", "dpi");
    if (dpi != nullptr) factor = static_cast<float>(std::strtol(dpi, nullptr, 10)) / 96.0F;
  }
#endif
  return std::clamp(std::round(4.0F * factor) / 4.0F, 1.0F, 4.0F);
}

bool Window::minimized() const {
  return (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MINIMIZED) != 0;
}

void Window::setTitle(const std::string& title) {
  if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

std::optional<SDL_Event> Window::nextEvent(int milliseconds) {
  SDL_Event event;
  if (SDL_WaitEventTimeout(&event, milliseconds) == 0) return std::nullopt;
  ImGui_ImplSDL2_ProcessEvent(&event);
  if (event.type == SDL_MOUSEMOTION) {
    pointer_ = pixelsPerPoint() * glm::vec2(event.motion.x, event.motion.y);
  } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
    pointer_ = pixelsPerPoint() * glm::vec2(event.button.x, event.button.y);
    if (event.button.button == SDL_BUTTON_LEFT) leftButton_ = event.type == SDL_MOUSEBUTTONDOWN;
  } else if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE && !leftButton_) {
    pointer_.reset();
  }
  return event;
}

void Window::beginFrame() {
  ImGui_ImplSDL2_NewFrame();
  ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 pixels = size();
  io.DisplaySize = {pixels.x, pixels.y};
  io.DisplayFramebufferScale = {1.0F, 1.0F};
  // The backend asks where the mouse is now. After a slow frame, that is not where it clicked.
  const glm::vec2 place = pointer_.value_or(glm::vec2(-FLT_MAX));
  io.MousePos = {place.x, place.y};
  io.MouseDown[ImGuiMouseButton_Left] = leftButton_;
  ImGui::NewFrame();
}

}  // namespace tessera::viewer
