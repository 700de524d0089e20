#include "platform/programs.hpp"

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>

#include "gpu/utf8.hpp"

namespace tessera::test {

using gpu::fromUtf8;

ProgramTest::ProgramTest()
    : folder_(std::filesystem::temp_directory_path() /
              fromUtf8("tessera é光 " + std::to_string(std::random_device{}()))) {
  std::filesystem::create_directory(folder_);
}

ProgramTest::~ProgramTest() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string ProgramTest::path(const std::string& file) const {
  return gpu::toGenericUtf8(folder_ / fromUtf8(file));
}

void ProgramTest::write(const std::string& file, const std::string& text) const {
  std::filesystem::create_directories(fromUtf8(path(file)).parent_path());
  std::ofstream(fromUtf8(path(file)), std::ios::binary) << text;
}

std::string ProgramTest::read(const std::string& file) const {
  std::ifstream stream(fromUtf8(path(file)), std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

ProgramTest::Outcome ProgramTest::run(const std::string& program, const std::vector<std::string>& arguments) const {
  std::string rest;
  for (const std::string& argument : arguments) rest += " \"" + argument + '"';
  rest += " >\"" + path("output.txt") + "\" 2>&1";
#ifdef _WIN32
  // cmd.exe drops the outermost quotes.
  const std::wstring command =
      L"\"\"" + fromUtf8(program).make_preferred().wstring() + L'"' + fromUtf8(rest).wstring() + L'"';
  const int status = _wsystem(command.c_str());
#else
  const int status = std::system(('"' + program + '"' + rest).c_str());  // NOLINT(bugprone-command-processor)
#endif
  return {status == 0, read("output.txt")};
}

}  // namespace tessera::test
