// A display of our own under Xvfb, and what a user or a window manager does to a window on it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <tessera/image.hpp>

#include "app/workspace.hpp"

struct _XDisplay;

namespace tessera::test {

/// Asks again and again, for two minutes at most.
bool eventually(const std::function<bool()>& holds);

class Desktop {
 public:
  /// Sets DISPLAY for as long as it lives.
  explicit Desktop(int dotsPerInch = 96);
  Desktop(const Desktop&) = delete;
  Desktop& operator=(const Desktop&) = delete;
  ~Desktop();

  /// Waits for a window whose title holds this text, moves it to the screen's corner and gives it the keys.
  /// The other calls are about that window.
  [[nodiscard]] bool focus(const std::string& title);
  /// Runs xdotool. WINDOW stands for the window.
  void act(std::string commands) const;
  [[nodiscard]] Image look() const;
  [[nodiscard]] std::string clipboard() const;
  /// As a file manager does, by the XDND protocol.
  void drop(const std::filesystem::path& file) const;
  /// As a window manager does for its close button.
  void close() const;

 private:
  void send(const char* type, std::initializer_list<unsigned long> words) const;

  Workspace serverFiles_, toolFiles_;
  pid_t server_;
  _XDisplay* display_ = nullptr;
  unsigned long window_ = 0;
};

}  // namespace tessera::test
