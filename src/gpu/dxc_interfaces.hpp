// As much of the binary interface of dxcompiler.dll as we call. MinGW has no dxcapi.h.
#pragma once

#include <tessera/d3d12.hpp>

namespace tessera::gpu::dxc {

using CreateInstance = HRESULT(__stdcall*)(REFCLSID type, REFIID id, void** object);

constexpr GUID compilerClass{0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr GUID utilsClass{0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};

/// IDxcBlob has the id and the methods of ID3DBlob.
using Blob = ID3DBlob;

/// DxcBuffer.
struct Text {
  const void* data;
  SIZE_T size;
  UINT codePage;
};

/// IDxcOperationResult.
struct Outcome : IUnknown {
  static constexpr GUID id{0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};
  virtual HRESULT STDMETHODCALLTYPE getStatus(HRESULT* status) = 0;
  virtual HRESULT STDMETHODCALLTYPE getBytecode(Blob** bytecode) = 0;
  virtual HRESULT STDMETHODCALLTYPE getMessages(Blob** messages) = 0;
};

/// IDxcIncludeHandler.
struct IncludeHandler : IUnknown {
  virtual HRESULT STDMETHODCALLTYPE loadSource(LPCWSTR file, Blob** text) = 0;
};

/// IDxcCompiler3.
struct Compiler : IUnknown {
  static constexpr GUID id{0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
  virtual HRESULT STDMETHODCALLTYPE compile(const Text* source, LPCWSTR* arguments, UINT32 count,
                                            IncludeHandler* includes, REFIID wanted, Outcome** outcome) = 0;
};

/// IDxcUtils.
struct Utils : IUnknown {
  static constexpr GUID id{0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
  virtual void STDMETHODCALLTYPE unusedSlot3() = 0;
  virtual void STDMETHODCALLTYPE unusedSlot4() = 0;
  virtual void STDMETHODCALLTYPE unusedSlot5() = 0;
  virtual HRESULT STDMETHODCALLTYPE createBlob(const void* data, UINT32 size, UINT32 codePage, Blob** copy) = 0;
};

}  // namespace tessera::gpu::dxc
