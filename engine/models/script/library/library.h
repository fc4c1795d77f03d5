#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "models/script/library/mappings.h"
#include "models/script/library/sequences.h"

/// The functions and methods of Python and its modules that a script may call.
namespace oddsmith::script {

struct ArgumentList {
  std::vector<Operand> positional;
  std::vector<std::pair<std::string, Operand>> named;
};

struct LibraryCall {
  Emitter& out;
  std::string name;  ///< "sorted", "random.choice", or a method's "append".
  ArgumentList arguments;
  /// Calls a function that was passed. It may be kept, to be called later.
  std::function<Operand(const Operand& function, std::vector<Operand>)> invoke;
  /// The name of a function of the library that was passed, or else empty.
  std::function<std::string(const Operand& function)> library_name;
  bool first_item_only = false;  ///< The call is followed by `[0]`.

  /// The arguments in the order of `names`. One that is left out, after the first `required`, is
  /// None. Refuses any other.
  std::vector<Operand> bind(std::initializer_list<std::string_view> names,
                            std::size_t required) const;
  Operand only_argument() const { return bind({"x"}, 1)[0]; }
  /// Removes a named argument from the list.
  std::optional<Operand> take(std::string_view keyword);
  /// Removes all named arguments, and gives them as the entries of a dict.
  Entries take_entries();
  /// Null for None.
  KeyFunction key_function(const Operand& function) const;
  Expression whole(const Operand& argument) const;
  Expression real(const Operand& argument) const;
};

using LibraryFunction = Operand (*)(LibraryCall&);
using FunctionTable = std::map<std::string, LibraryFunction, std::less<>>;

const FunctionTable& builtin_functions();
const FunctionTable& math_functions();
const FunctionTable& chance_functions();

/// Null if there is none of that name.
LibraryFunction find_function(std::string_view name);
/// Those whose names begin with `prefix` ("math."), without it.
std::vector<std::string> function_names(std::string_view prefix);
/// Such as `math.pi`.
std::optional<Operand> library_constant(std::string_view name);

struct MethodEntry {
  Operand (*call)(LibraryCall&, const Operand& self);
  bool changes = false;
};
using MethodTable = std::map<std::string, MethodEntry, std::less<>>;

const MethodTable& text_methods();
Operand call_method(LibraryCall& call, const Operand& owner);

/// A list of reals with the numbers of `source`. It must not be changed.
Expression real_list(Emitter& out, const Operand& source, std::string_view role,
                     std::string_view needs);

}  // namespace oddsmith::script
