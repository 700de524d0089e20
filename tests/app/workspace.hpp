// A temporary folder in which the real `tessera` runs, as it does for a user.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <set>
#include <string>

namespace tessera::test {

struct Outcome {
  int status = 0;  ///< As a shell has it: 128 and the signal's number, if one ended the program.
  std::string output;
  std::string errors;
};

class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  /// The arguments are split by a shell.
  [[nodiscard]] pid_t start(const std::string& arguments, const std::string& program = TESSERA_COMMAND) const;
  [[nodiscard]] Outcome wait(pid_t process) const;
  [[nodiscard]] Outcome run(const std::string& arguments) const { return wait(start(arguments)); }

  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return root_ / "files" / name; }
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::set<std::string> files() const;
  void write(const std::string& name, const std::string& bytes) const;

  /// Writes a glTF file with a grey cube of this half width. It moves one half width along X in the first second.
  /// `moreNodes` and `moreFields` are JSON that starts with a comma; the cube's node is the first.
  void writeCube(const std::string& name, double halfWidth = 1.0, const std::string& moreNodes = "",
                 const std::string& moreFields = "") const;

 private:
  std::filesystem::path root_;
};

}  // namespace tessera::test
