#include "support/dxc_shaders.hpp"

#include <charconv>
#include <cstdio>
#include <fstream>
#include <map>
#include <sstream>
#include <string>

#include "support/vtable.hpp"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

// The start of a shader holds a checksum of the rest.
constexpr std::size_t keyBytes = 32;

// From a header that tessera_embed_shader wrote.
std::string bytesIn(const fs::path& header, std::size_t most = std::string::npos) {
  const std::string text = (std::ostringstream() << std::ifstream(header).rdbuf()).str();
  std::string bytes;
  const char* next = &text.at(text.find("= {") + 3);
  for (std::uint8_t byte = 0; *next != '}' && bytes.size() < most; bytes += static_cast<char>(byte)) {
    next = std::from_chars(next, text.data() + text.size(), byte).ptr + 1;
  }
  return bytes;
}

std::map<std::string, fs::path> dxcHeaders;

// `storage` keeps the new bytes.
bool substitute(D3D12_SHADER_BYTECODE& shader, std::string& storage) {
  if (shader.BytecodeLength == 0) return true;
  const auto found = dxcHeaders.find({static_cast<const char*>(shader.pShaderBytecode), keyBytes});
  if (found == dxcHeaders.end()) return false;
  storage = bytesIn(found->second);
  shader = {storage.data(), storage.size()};
  return true;
}

template <class Desc>
using Create = HRESULT STDMETHODCALLTYPE(ID3D12Device*, const Desc*, REFIID, void**);
Create<D3D12_GRAPHICS_PIPELINE_STATE_DESC>* realGraphics = nullptr;
Create<D3D12_COMPUTE_PIPELINE_STATE_DESC>* realCompute = nullptr;

HRESULT STDMETHODCALLTYPE createGraphics(ID3D12Device* device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC* given,
                                         REFIID id, void** out) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = *given;
  std::string vertex;
  std::string pixel;
  return substitute(desc.VS, vertex) && substitute(desc.PS, pixel) ? realGraphics(device, &desc, id, out) : E_NOTIMPL;
}

HRESULT STDMETHODCALLTYPE createCompute(ID3D12Device* device, const D3D12_COMPUTE_PIPELINE_STATE_DESC* given, REFIID id,
                                        void** out) {
  D3D12_COMPUTE_PIPELINE_STATE_DESC desc = *given;
  std::string code;
  return substitute(desc.CS, code) ? realCompute(device, &desc, id, out) : E_NOTIMPL;
}

}  // namespace

void substituteDxcShaders(ID3D12Device* device, const fs::path& folder) {
  for (fs::path file : fs::directory_iterator(folder)) {
    if (file.extension() != ".native") continue;
    const std::string key = bytesIn(file, keyBytes);
    dxcHeaders[key] = file.replace_extension(".dxc");
  }
  std::printf("With %zu shaders from DXC\n", dxcHeaders.size());
  realGraphics = replaceMethod(device, 10, &createGraphics);
  realCompute = replaceMethod(device, 11, &createCompute);
}

}  // namespace tessera::test
