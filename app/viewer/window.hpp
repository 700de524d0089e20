// The window, its events, and the Dear ImGui context that they feed. All sizes and positions are in pixels.
#pragma once

#include <SDL_events.h>

#include <glm/vec2.hpp>
#include <memory>
#include <optional>
#include <string>
#include <tessera/swapchain.hpp>

namespace tessera::viewer {

class Window {
 public:
  /// Has room for a picture of this size beside the panel, as far as the screen has.
  /// Throws Error if there is no display.
  explicit Window(const glm::uvec2& pictureSize);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] NativeWindow native() const;
  [[nodiscard]] glm::uvec2 size() const;
  /// Pixels for each of a screen of 96 to the inch.
  [[nodiscard]] float scale() const;
  [[nodiscard]] bool minimized() const;
  void setTitle(const std::string& title);

  /// Waits at most this long. ImGui has seen the event.
  std::optional<SDL_Event> nextEvent(int milliseconds);
  /// Where the events so far have left it; none outside the window.
  [[nodiscard]] const std::optional<glm::vec2>& pointer() const { return pointer_; }

  /// Starts ImGui's frame.
  void beginFrame();

 private:
  [[nodiscard]] float pixelsPerPoint() const;

  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::optional<glm::vec2> pointer_;
  bool leftButton_ = false;
};

}  // namespace tessera::viewer
