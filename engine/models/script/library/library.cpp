#include "models/script/library/library.h"

#include <algorithm>
#include <limits>
#include <numbers>

#include "base/text.h"

namespace oddsmith::script {

std::vector<Operand> LibraryCall::bind(std::initializer_list<std::string_view> names,
                                       std::size_t required) const {
  std::vector<std::optional<Operand>> given(arguments.positional.begin(),
                                            arguments.positional.end());
  bool fits = given.size() <= names.size();
  given.resize(names.size());
  for (const auto& [keyword, value] : arguments.named) {
    const auto place = static_cast<std::size_t>(std::ranges::find(names, keyword) - names.begin());
    fits = fits && place < names.size() && !given[place];
    if (fits) given[place] = value;
  }
  std::vector<Operand> bound;
  for (const std::optional<Operand>& argument : given) {
    fits = fits && (argument || bound.size() >= required);
    bound.push_back(argument.value_or(none()));
  }
  if (fits) return bound;
  std::vector<std::string> shown(names.begin(), names.end());
  for (std::size_t i = required; i < shown.size(); ++i) shown[i] += "=...";
  out.types.refuse(fmt::format("these arguments do not fit `{}({})`", name, join(shown, ", ")));
}

std::optional<Operand> LibraryCall::take(std::string_view keyword) {
  const auto found = std::ranges::find(
      arguments.named, keyword, [](const auto& each) { return std::string_view(each.first); });
  if (found == arguments.named.end()) return std::nullopt;
  Operand value = found->second;
  arguments.named.erase(found);
  return value;
}

Entries LibraryCall::take_entries() {
  Entries entries;
  for (const auto& [key, value] : std::exchange(arguments.named, {}))
    entries.emplace_back(text_operand(out.types, key), storable(out, value));
  return entries;
}

KeyFunction LibraryCall::key_function(const Operand& function) const {
  if (function.type.is(kNoneKind)) return nullptr;
  return [call = invoke, held = out.hold(function)](const Operand& item) {
    return call(held, {item});
  };
}

Expression LibraryCall::whole(const Operand& argument) const {
  return out.whole(argument, fmt::format("`{}` needs a whole number", name));
}

Expression LibraryCall::real(const Operand& argument) const {
  return out.real(argument, fmt::format("`{}` needs a number", name));
}

LibraryFunction find_function(std::string_view name) {
  for (const FunctionTable* table :
       {&builtin_functions(), &math_functions(), &chance_functions()}) {
    if (const auto found = table->find(name); found != table->end()) return found->second;
  }
  return nullptr;
}

std::vector<std::string> function_names(std::string_view prefix) {
  std::vector<std::string> names;
  for (const FunctionTable* table :
       {&builtin_functions(), &math_functions(), &chance_functions()}) {
    for (const auto& [name, function] : *table) {
      if (name.starts_with(prefix) && name.find('.', prefix.size()) == std::string::npos) {
        names.push_back(name.substr(prefix.size()));
      }
    }
  }
  return names;
}

std::optional<Operand> library_constant(std::string_view name) {
  if (name == "math.pi") return floating(real_literal(std::numbers::pi));
  if (name == "math.tau") return floating(real_literal(2 * std::numbers::pi));
  if (name == "math.e") return floating(real_literal(std::numbers::e));
  if (name == "math.inf") return floating(real_literal(std::numeric_limits<double>::infinity()));
  return std::nullopt;
}

Expression real_list(Emitter& out, const Operand& source, std::string_view role,
                     std::string_view needs) {
  const bool is_list = out.types.is_sequence(source.type);
  if (is_list && out.types[source.type].element.is(kFloatKind)) return source.reference();
  const Operand reals{out.types.container_at(role, Shell::kTuple)};
  out.types.grow(out.types[reals.type].element, {kFloatKind});
  if (is_list && source.reference()->operation == Operation::kTable &&
      out.types[source.type].element.is(kWholeKinds)) {
    const auto table = static_cast<std::size_t>(source.reference()->word);
    std::vector<Operand> items;
    for (const program::Word word : out.builder().program().tables[table].words) {
      items.push_back(floating(real_literal(static_cast<double>(word))));
    }
    return sequence_of(out, items, Shell::kTuple, role).reference();
  }
  const Operand list = new_container(out, reals.type);
  iterable(out, source)
      .each([&](const Operand& item) { append(out, list, floating(out.real(item, needs))); },
            false);
  return list.reference();
}

}  // namespace oddsmith::script
