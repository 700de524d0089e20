// Messages: one line, in which text from a file stays text.
#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <new>
#include <string>
#include <string_view>
#include <tessera/error.hpp>
#include <tessera/text.hpp>
#include <utility>

namespace tessera::files {

/// A name from a file: in quotes, printable, and cut short if it is long.
std::string quote(std::string_view name);

/// Throws Error with a formatted message.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw Error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Runs `work`, and puts the file's name before whatever goes wrong.
template <class Work>
auto aboutFile(const std::filesystem::path& file, Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    throw Error(printablePath(file) + ": not enough memory", ErrorKind::outOfMemory);
  } catch (const Error& error) {
    throw error.reworded(printablePath(file) + ": " + printable(error.what()));
  } catch (const std::exception& error) {
    fail("{}: {}", printablePath(file), printable(error.what()));
  }
}

}  // namespace tessera::files
