// Any bytes must give a whole image, or be refused in one plain line.
#include <new>
#include <tessera/error.hpp>
#include <tessera/image_file.hpp>

#include "fuzz/fuzzing.hpp"

// A header may rightly ask for gigabytes. Running out is quicker than filling them, and must be handled too.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return bytes <= 32 << 20 ? std::malloc(bytes) : nullptr;
}
void* operator new(std::size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new[](std::size_t bytes) {
  return operator new(bytes);
}
void* operator new[](std::size_t bytes, const std::nothrow_t& tag) noexcept {
  return operator new(bytes, tag);
}
void operator delete(void* memory) noexcept {
  std::free(memory);
}
void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}
void operator delete[](void* memory) noexcept {
  std::free(memory);
}
void operator delete[](void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tessera::test;
  const std::filesystem::path file = saved("input.image", data, size);
  const auto tryToRead = [&](auto read) {
    try {
      const auto image = read(file);
      require(!image.rgba.empty() && image.rgba.size() == std::size_t{4} * image.width * image.height);
    } catch (const tessera::Error& error) {
      requirePlainLine(error.what());
    }
  };
  tryToRead(tessera::readImage);
  tryToRead(tessera::readHdrImage);
  return 0;
}
