#include "viewer/desktop.hpp"

#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <thread>

namespace tessera::test {

bool eventually(const std::function<bool()>& holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return true;
}

Desktop::Desktop(int dotsPerInch)
    : server_(serverFiles_.start("-displayfd 1 -nolisten tcp -screen 0 1024x768x24", "Xvfb")) {
  std::string number;
  if (!eventually([&] { return (number = serverFiles_.read("../output")).ends_with('\n'); })) {
    throw std::runtime_error("Xvfb did not start: " + serverFiles_.read("../errors"));
  }
  number.pop_back();
  setenv("DISPLAY", (":" + number).c_str(), 1);
  display_ = XOpenDisplay(nullptr);
  const std::string resources = "Xft.dpi: " + std::to_string(dotsPerInch) + "\n";
  XChangeProperty(display_, DefaultRootWindow(display_), XA_RESOURCE_MANAGER, XA_STRING, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(resources.data()), static_cast<int>(resources.size()));
  XSync(display_, False);
}

Desktop::~Desktop() {
  XCloseDisplay(display_);
  unsetenv("DISPLAY");
  kill(server_, SIGTERM);
  std::ignore = serverFiles_.wait(server_);
}

bool Desktop::focus(const std::string& title) {
  const bool found = eventually([&] {
    const Outcome search = toolFiles_.wait(toolFiles_.start("search --onlyvisible --name '" + title + "'", "xdotool"));
    window_ = std::strtoul(search.output.c_str(), nullptr, 10);
    return window_ != 0;
  });
  if (found) act("windowmove --sync WINDOW 0 0 windowfocus --sync WINDOW");
  return found;
}

void Desktop::act(std::string commands) const {
  for (std::size_t at = 0; (at = commands.find("WINDOW")) != std::string::npos;)
    commands.replace(at, 6, std::to_string(window_));
  const Outcome outcome = toolFiles_.wait(toolFiles_.start(commands, "xdotool"));
  if (outcome.status != 0) throw std::runtime_error("xdotool " + commands + ": " + outcome.errors);
}

Image Desktop::look() const {
  XWindowAttributes window{};
  XGetWindowAttributes(display_, window_, &window);
  XImage* pixels = XGetImage(display_, window_, 0, 0, window.width, window.height, AllPlanes, ZPixmap);
  Image image{static_cast<std::uint32_t>(window.width), static_cast<std::uint32_t>(window.height), {}};
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const unsigned long argb = XGetPixel(pixels, x, y) | 0xFF000000U;
      for (const unsigned shift : {16U, 8U, 0U, 24U}) image.rgba.push_back(static_cast<std::uint8_t>(argb >> shift));
    }
  }
  XDestroyImage(pixels);
  return image;
}

std::string Desktop::clipboard() const {
  return toolFiles_.wait(toolFiles_.start("-out -selection clipboard", "xclip")).output;
}

void Desktop::send(const char* type, std::initializer_list<unsigned long> words) const {
  XEvent event{};
  event.xclient = {
      .type = ClientMessage, .window = window_, .message_type = XInternAtom(display_, type, False), .format = 32};
  std::copy(words.begin(), words.end(), event.xclient.data.l);
  XSendEvent(display_, window_, False, NoEventMask, &event);
  XFlush(display_);
}

void Desktop::close() const {
  send("WM_PROTOCOLS", {XInternAtom(display_, "WM_DELETE_WINDOW", False), CurrentTime});
}

void Desktop::drop(const std::filesystem::path& file) const {
  const auto atom = [&](const char* name) { return XInternAtom(display_, name, False); };
  const Window source = XCreateSimpleWindow(display_, DefaultRootWindow(display_), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display_, atom("XdndSelection"), source, CurrentTime);
  constexpr unsigned long version = 5UL << 24U;
  send("XdndEnter", {source, version, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 0, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  XEvent event{};
  if (!eventually([&] { return XCheckTypedEvent(display_, SelectionRequest, &event) != 0; })) {
    throw std::runtime_error("the window did not ask for what was dropped");
  }
  const XSelectionRequestEvent request = event.xselectionrequest;
  const std::string uri = "file://" + file.string() + "\r\n";
  XChangeProperty(display_, request.requestor, request.property, request.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(uri.data()), static_cast<int>(uri.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = request.requestor,
                      .selection = request.selection,
                      .target = request.target,
                      .property = request.property,
                      .time = request.time};
  XSendEvent(display_, request.requestor, False, NoEventMask, &event);
  XFlush(display_);
}

}  // namespace tessera::test
