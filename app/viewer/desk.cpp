#include "viewer/desk.hpp"

#include <SDL_clipboard.h>
#include <SDL_error.h>

#include <cstdio>

#include "common/terminal.hpp"
#include "viewer/render_command.hpp"

namespace tessera::viewer {
namespace {

/// So that it outlasts the window.
void print(const std::string& line) {
  std::puts(printable(line).c_str());
  std::fflush(stdout);
}

}  // namespace

template <class Action>
void Desk::report(Action action) {
  try {
    notice_ = action();
  } catch (const std::runtime_error& error) {
    notice_ = error.what();
    app::printMessage(Severity::warning, notice_);
  }
  sinceNotice_ = {};
}

void Desk::saveScreenshot() {
  report([this] {
    const std::string saved = "Saved " + printablePath(std::filesystem::absolute(viewport.saveScreenshot()));
    print(saved);
    return saved;
  });
}

void Desk::copyCommand() {
  report([this] {
    const std::string command = renderCommand(document.options);
    const bool copied = SDL_SetClipboardText(command.c_str()) == 0;
    print(command);
    if (!copied) throw Error(std::string("cannot use the clipboard: ") + SDL_GetError());
    return viewport.frozen() ? "Copied the command. It renders this view without frozen culling."
                             : "Copied the command";
  });
}

void Desk::focusOn(const glm::uvec2& pixel) {
  report([&] {
    viewport.focusOn(pixel);
    return "";
  });
}

std::string Desk::notice() const {
  return sinceNotice_.milliseconds() < 3000.0 ? printable(notice_) : "";
}

}  // namespace tessera::viewer
