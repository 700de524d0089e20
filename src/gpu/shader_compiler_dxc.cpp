// Microsoft's HLSL compiler, for shader model 6.0.
#include <algorithm>
#include <exception>
#include <regex>
#include <tessera/error.hpp>

#include "gpu/dxc_interfaces.hpp"
#include "gpu/shader_compiler.hpp"
#include "gpu/utf8.hpp"

namespace tessera::gpu {
namespace {

template <class Interface>
Ref<Interface> create(const GUID& type) {
  static const HMODULE library = LoadLibraryExW(L"dxcompiler.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr) throw Error("cannot load dxcompiler.dll, which belongs beside the program", ErrorKind::limit);
  // GCC lets any function pass through this type without a warning.
  const auto address = reinterpret_cast<void (*)()>(GetProcAddress(library, "DxcCreateInstance"));
  const auto createInstance = reinterpret_cast<dxc::CreateInstance>(address);
  Ref<Interface> object;
  if (createInstance == nullptr ||
      FAILED(createInstance(type, Interface::id, reinterpret_cast<void**>(object.put())))) {
    throw Error("this dxcompiler.dll is too old", ErrorKind::limit);
  }
  return object;
}

// DXC asks for guesses at an include's path, and does not say who included it. So each #include is resolved
// beforehand and given a number for its name, and #line puts the true names back into messages.
class Sources final : public dxc::IncludeHandler {
 public:
  explicit Sources(const ShaderRequest& request) : find_(request.findInclude), files_{request.source} {}

  std::string text(std::size_t index) {
    static const std::regex directive(R"(^[ \t]*#[ \t]*include[ \t]*(["<]([^">\n]+)[">]))");
    const ShaderSource file = files_.at(index);
    std::string result = "#line 1 \"" + std::regex_replace(file.name, std::regex(R"(["\\])"), R"(\$&)") + "\"\n";
    for (std::size_t start = 0; start < file.text.size();) {
      const std::size_t end = std::min(file.text.find('\n', start), file.text.size());
      std::string line = file.text.substr(start, end - start);
      std::smatch match;
      if (find_ && std::regex_search(line, match, directive)) {
        if (auto found = find_(match[2], file.name)) line.replace(match.position(1), match.length(1), alias(*found));
      }
      result += line + '\n';
      start = end + 1;
    }
    return result;
  }

  HRESULT STDMETHODCALLTYPE loadSource(LPCWSTR file, dxc::Blob** out) override try {
    *out = nullptr;
    const std::filesystem::path path(file);
    if (path.extension() != aliasExtension) return E_FAIL;
    const std::string source = text(std::stoul(path.stem().string()));
    return utils_->createBlob(source.data(), static_cast<UINT32>(source.size()), CP_UTF8, out);
  } catch (...) {
    failure = std::current_exception();
    return E_FAIL;
  }

  // It lives on the stack for one compilation.
  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID /*id*/, void** /*object*/) override { return E_NOINTERFACE; }
  ULONG STDMETHODCALLTYPE AddRef() override { return 1; }
  ULONG STDMETHODCALLTYPE Release() override { return 1; }

  std::exception_ptr failure;  ///< Kept until DXC has returned.

 private:
  static constexpr const char* aliasExtension = ".resolved";

  std::string alias(const ShaderSource& source) {
    auto known = std::ranges::find(files_, source.name, &ShaderSource::name);
    if (known == files_.end()) known = files_.insert(known, source);
    return '"' + std::to_string(known - files_.begin()) + aliasExtension + '"';
  }

  Ref<dxc::Utils> utils_ = create<dxc::Utils>(dxc::utilsClass);
  IncludeFinder find_;
  std::vector<ShaderSource> files_;
};

std::string_view bytesOf(const Ref<dxc::Blob>& blob) {
  if (!blob) return {};
  return {static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

// Like vkd3d's, a line for each: without the chain of includes, the quoted source and the caret under it.
std::string messagesOf(dxc::Outcome& outcome, const std::string& file) {
  Ref<dxc::Blob> blob;
  outcome.getMessages(blob.put());
  const std::string log(bytesOf(blob));
  static const std::regex message(R"([^\r\n]*(error|warning): [^\r\n]*)");
  std::string lines;
  for (std::sregex_iterator line(log.begin(), log.end(), message), end; line != end; ++line) {
    lines += line->str() + '\n';
  }
  return lines.empty() ? file + ": the shader does not compile" : lines;
}

}  // namespace

std::vector<std::uint8_t> compileShader(const ShaderRequest& request) {
  std::vector<std::wstring> arguments{L"-T", fromUtf8(request.stage + "_6_0"), L"-E", fromUtf8(request.entry),
                                      L"-Qstrip_reflect"};
  if (request.strict) arguments.emplace_back(L"-Gis");
  if (request.warningsAreErrors) arguments.emplace_back(L"-WX");
  for (const std::string& define : request.defines) arguments.push_back(fromUtf8("-D" + define));
  std::vector<LPCWSTR> pointers(arguments.size());
  std::ranges::transform(arguments, pointers.begin(), [](const std::wstring& argument) { return argument.c_str(); });

  Sources sources(request);
  const std::string main = sources.text(0);
  const dxc::Text text{main.data(), main.size(), CP_UTF8};
  const Ref<dxc::Compiler> compiler = create<dxc::Compiler>(dxc::compilerClass);
  Ref<dxc::Outcome> outcome;
  HRESULT status = compiler->compile(&text, pointers.data(), static_cast<UINT32>(pointers.size()), &sources,
                                     dxc::Outcome::id, outcome.put());
  if (sources.failure) std::rethrow_exception(sources.failure);
  if (FAILED(status)) throw Error(request.source.name + ": the shader compiler failed");
  outcome->getStatus(&status);
  Ref<dxc::Blob> bytecode;
  if (FAILED(status) || FAILED(outcome->getBytecode(bytecode.put()))) {
    throw Error(messagesOf(*outcome.get(), request.source.name));
  }
  const std::string_view bytes = bytesOf(bytecode);
  return {bytes.begin(), bytes.end()};
}

}  // namespace tessera::gpu
