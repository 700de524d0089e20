// Runs the project's programs as a user would, in a folder whose name has a space and letters beyond ASCII.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

namespace tessera::test {

class ProgramTest : public testing::Test {
 protected:
  struct Outcome {
    bool succeeded = false;
    std::string output;  ///< Both streams.
  };

  ProgramTest();
  ~ProgramTest() override;

  // All names are UTF-8, and those of files are relative to the folder.
  [[nodiscard]] std::string path(const std::string& file) const;
  void write(const std::string& file, const std::string& text) const;
  [[nodiscard]] std::string read(const std::string& file) const;
  [[nodiscard]] Outcome run(const std::string& program, const std::vector<std::string>& arguments) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace tessera::test
