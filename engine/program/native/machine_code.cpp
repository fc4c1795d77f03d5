#include "program/native/machine_code.h"

#include <dlfcn.h>
#include <link.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <sys/mman.h>

#include <bit>
#include <cstdlib>
#include <span>

#include "base/error.h"
#include "base/large_vector.h"
#include "base/simd.h"

/// A function of LLVM's C API, with the type that its header gives it.
#define LLVM(name) reinterpret_cast<decltype(&LLVM##name)>(llvm_symbol("LLVM" #name))

namespace oddsmith::native {
namespace {

/// The IR comes with its loops unrolled and its lanes laid out, so it needs only tidying. These
/// passes take a third of the time of LLVM's `default<O2>`.
constexpr std::string_view kPasses =
    "function(sroa,early-cse<memssa>,simplifycfg,{0},loop-mssa(loop-rotate,licm),gvn,{0},adce,"
    "simplifycfg)";

/// LLVM does not report that it failed to make its code executable: the first call would crash.
void require_executable_memory() {
  void* const page = mmap(nullptr, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::bad_alloc();
  const bool is_allowed = mprotect(page, 1, PROT_READ | PROT_EXEC) == 0;
  munmap(page, 1);
  if (!is_allowed) throw NoNativeCode("this system lets no memory become executable");
}

void* open_llvm() {
  const char* const named = std::getenv("ODDSMITH_LLVM");
  void* const library = dlopen(named != nullptr ? named : ODDSMITH_LLVM_LIBRARY, RTLD_LAZY);
  if (library == nullptr) throw NoNativeCode(fmt::format("LLVM cannot be loaded ({})", dlerror()));
  return library;
}

void* llvm_library() {
  static void* const library = open_llvm();
  return library;
}

void* llvm_symbol(const std::string& name) {
  void* const symbol = dlsym(llvm_library(), name.c_str());
  if (symbol == nullptr) throw NoNativeCode(fmt::format("the LLVM library lacks {}", name));
  return symbol;
}

/// LLVM's code and constants would count as tens of megabytes of the job's memory. They are mapped
/// from its file, and so come back when they are needed again.
void release_llvm_pages() {
  link_map* library = nullptr;
  if (dlinfo(llvm_library(), RTLD_DI_LINKMAP, &library) != 0) return;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
        if (object->dlpi_addr != static_cast<link_map*>(wanted)->l_addr) return 0;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)
            release_pages(std::bit_cast<void*>(object->dlpi_addr + segment.p_vaddr),
                          segment.p_filesz);
        }
        return 1;
      },
      library);
}

/// Copies and frees a text that LLVM made.
std::string taken(char* message) {
  const std::unique_ptr<char, void (*)(char*)> owner(message, LLVM(DisposeMessage));
  return message == nullptr ? "" : message;
}

std::string text_of(LLVMErrorRef error) {
  const std::unique_ptr<char, void (*)(char*)> message(LLVM(GetErrorMessage)(error),
                                                       LLVM(DisposeErrorMessage));
  return message.get();
}

void throw_if(LLVMErrorRef error) {
  if (error != nullptr) throw NoNativeCode("LLVM failed: " + text_of(error));
}

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*dispose)(T*)) {
  return {object, dispose};
}

/// LLVM's header does this in inline functions, which would link the library.
void register_target() {
  static const bool registered = [] {
    for (const char* part : {"TargetInfo", "Target", "TargetMC", "AsmPrinter"}) {
      const std::string name = fmt::format("LLVMInitialize{}{}", ODDSMITH_LLVM_TARGET, part);
      reinterpret_cast<void (*)()>(llvm_symbol(name))();
    }
    return true;
  }();
  static_cast<void>(registered);
}

/// This very processor, less the instructions that `unit` leaves out.
LLVMTargetMachineRef target_machine(VectorUnit unit, Optimization level) {
  const std::string triple = taken(LLVM(GetDefaultTargetTriple)());
  std::string features = taken(LLVM(GetHostCPUFeatures)());
  std::string processor = taken(LLVM(GetHostCPUName)());
  if (triple.starts_with("x86_64")) {
    if (unit != VectorUnit::kAvx512) features += unit == VectorUnit::kAvx2 ? ",-avx512f" : ",-avx";
    // A virtual machine may give a model number that LLVM takes for a 32-bit processor.
    features += ",+64bit";
  }
  LLVMTargetRef target = nullptr;
  char* message = nullptr;
  if (LLVM(GetTargetFromTriple)(triple.c_str(), &target, &message) != 0) {
    throw NoNativeCode("LLVM does not know this processor: " + taken(message));
  }
  return LLVM(CreateTargetMachine)(
      target, triple.c_str(), processor.c_str(), features.c_str(),
      level == Optimization::kLeast ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault, LLVMRelocPIC,
      LLVMCodeModelSmall);
}

LLVMModuleRef parsed(LLVMContextRef context, std::string_view ir) {
  LLVMMemoryBufferRef text = LLVM(CreateMemoryBufferWithMemoryRangeCopy)(ir.data(), ir.size(), "");
  LLVMModuleRef module = nullptr;
  char* message = nullptr;
  if (LLVM(ParseIRInContext)(context, text, &module, &message) != 0 ||
      LLVM(VerifyModule)(module, LLVMReturnStatusAction, &message) != 0) {
    throw NoNativeCode("LLVM refuses the code: " + taken(message));
  }
  taken(message);
  return module;
}

/// From LLVM 18 on, instcombine aborts if one round is not enough, unless it is told not to.
std::string passes(Optimization level) {
  if (level == Optimization::kLeast) return "function(mem2reg,simplifycfg,early-cse)";
  unsigned major = 0;
  // LLVM 16 added this function.
  if (void* const version = dlsym(llvm_library(), "LLVMGetVersion")) {
    reinterpret_cast<void (*)(unsigned*, unsigned*, unsigned*)>(version)(&major, nullptr, nullptr);
  }
  return fmt::format(kPasses, major >= 18 ? "instcombine<no-verify-fixpoint>" : "instcombine");
}

LLVMMemoryBufferRef object_file(std::string_view ir, VectorUnit unit, Optimization level) {
  const auto machine = owned(target_machine(unit, level), LLVM(DisposeTargetMachine));
  const auto context = owned(LLVM(ContextCreate)(), LLVM(ContextDispose));
  LLVMModuleRef module = parsed(context.get(), ir);  // The context owns it.
  const auto layout = owned(LLVM(CreateTargetDataLayout)(machine.get()), LLVM(DisposeTargetData));
  LLVM(SetModuleDataLayout)(module, layout.get());
  LLVM(SetTarget)(module, taken(LLVM(GetTargetMachineTriple)(machine.get())).c_str());

  const auto options = owned(LLVM(CreatePassBuilderOptions)(), LLVM(DisposePassBuilderOptions));
  throw_if(LLVM(RunPasses)(module, passes(level).c_str(), machine.get(), options.get()));
  LLVMMemoryBufferRef object = nullptr;
  char* message = nullptr;
  const auto emit = LLVM(TargetMachineEmitToMemoryBuffer);
  if (emit(machine.get(), module, LLVMObjectFile, &message, &object) != 0) {
    throw NoNativeCode("LLVM failed: " + taken(message));
  }
  return object;
}

/// LLVM's just-in-time linker. The code may call the C library, as for `floor`.
class Linker {
 public:
  Linker() {
    LLVMOrcLLJITRef jit = nullptr;
    throw_if(LLVM(OrcCreateLLJIT)(&jit, nullptr));
    jit_.reset(jit);
    LLVMOrcDefinitionGeneratorRef process = nullptr;
    throw_if(LLVM(OrcCreateDynamicLibrarySearchGeneratorForProcess)(&process, 0, nullptr, nullptr));
    LLVM(OrcJITDylibAddGenerator)(LLVM(OrcLLJITGetMainJITDylib)(jit), process);
  }

  std::uintptr_t load(LLVMMemoryBufferRef object) {
    LLVMOrcLLJITRef jit = jit_.get();
    throw_if(LLVM(OrcLLJITAddObjectFile)(jit, LLVM(OrcLLJITGetMainJITDylib)(jit), object));
    LLVMOrcExecutorAddress address = 0;
    throw_if(LLVM(OrcLLJITLookup)(jit, &address, "play"));
    return address;
  }

 private:
  static void dispose(LLVMOrcLLJITRef jit) {
    if (LLVMErrorRef error = LLVM(OrcDisposeLLJIT)(jit)) LLVM(ConsumeError)(error);
  }

  std::unique_ptr<LLVMOrcOpaqueLLJIT, void (*)(LLVMOrcLLJITRef)> jit_{nullptr, dispose};
};

}  // namespace

VectorUnit vector_unit_in_use() {
  const std::string_view set = instruction_set_in_use();
  if (set.starts_with("AVX-512")) return VectorUnit::kAvx512;
  return set == "AVX2" ? VectorUnit::kAvx2 : VectorUnit::kNone;
}

MachineCode::MachineCode(std::string_view ir, VectorUnit unit, Optimization level) {
  require_executable_memory();
  register_target();
  const auto linker = std::make_shared<Linker>();
  address_ = linker->load(object_file(ir, unit, level));
  jit_ = linker;
  release_llvm_pages();
}

}  // namespace oddsmith::native

#undef LLVM
