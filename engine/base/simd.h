#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace oddsmith {

/// Makes every Highway kernel of the process use `name`: `auto`, `avx512` (with VBMI2 if the
/// processor has it), `avx512f` (never with VBMI2), `avx2` or `scalar`. No kernel may be running.
/// Throws InputError if the name is unknown or the processor lacks it.
void use_instruction_set(std::string_view name);

/// The sets that this processor has, the fastest first.
std::vector<std::string> instruction_sets();

/// The set in use, for people: "AVX-512 with VBMI2".
std::string_view instruction_set_in_use();

}  // namespace oddsmith
