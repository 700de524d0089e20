// The keys, and the mouse over the picture.
#pragma once

#include <SDL_events.h>

#include <set>

#include "viewer/desk.hpp"

namespace tessera::viewer {

class Controls {
 public:
  explicit Controls(Desk& desk) : desk_(desk) {}

  /// `pointer` is where that event left it, in pixels.
  void handle(const SDL_Event& event, const std::optional<glm::vec2>& pointer);
  /// Flies for this long. True if a key asks for that.
  bool fly(double seconds);

  [[nodiscard]] bool quits() const { return quits_; }

 private:
  [[nodiscard]] std::optional<glm::uvec2> pixelAt(const std::optional<glm::vec2>& pointer) const;
  void press(const SDL_Keysym& key);
  void command(SDL_Keycode key);
  void handleMouse(const SDL_Event& event, const std::optional<glm::vec2>& pointer);
  void drag(const glm::dvec2& pixels);

  enum class Drag { none, orbit, pan, look };

  Desk& desk_;
  Drag drag_ = Drag::none;
  glm::vec2 draggedTo_{};
  std::set<SDL_Scancode> held_;
  std::set<SDL_Scancode> pressed_;  // since the last flight, so that a tap within one frame counts
  bool quits_ = false;
};

}  // namespace tessera::viewer
